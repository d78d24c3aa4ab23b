import type { Context } from '../format.ts';
import { EXTENSIONS } from '../names.ts';
import { type FoundDate, findDateInName } from './dates.ts';
import { spreadDate } from './spread-date.ts';

/** The extension, and what a tool puts before it: `.transcript.vtt`, `.wav.json`, `.en.srt`. */
const ENDING = new RegExp(
  String.raw`(?:\.(?:transcript|cc|wav|mp[34]|m4a|webm|[a-z]{2}(?:-[a-z]{2,4})?(?=\.(?:vtt|srt|sbv)$)))*\.(?:${EXTENSIONS.join('|')})$`,
  'i',
);

/** What tools put around the title, once the date is gone. */
const BEFORE_DATE = /^(?:Transcript|Chat messages)_|(?:-transcript-|GMT)$/g;
const AFTER_DATE = /^(?:-\d{1,2}|_\d{3}|-[\da-f]{8,}|-[\dA-Z]{20,})$| \d{9,11}$/;
const SUFFIXES =
  /(?:_otter[_.]ai|-Meeting (?:Recording|Transcript)|[-–] (?:Notes by Gemini|Transcript|Recording|Chat)| \[[\w-]{11}\])(?: ?\(\d+\))?$/i;
/** After its stamp, Teams says 'Meeting Recording' in the user's language. */
const TEAMS_ENDING = /^-\d{8}_\d{6}(?:UTC)?-[\p{L}\p{M}'’ -]+(?: ?\(\d+\)| \d)?$/u;
const VIDEO_ID = /-(?=[\w-]{0,10}(?:\d[A-Za-z]|[a-z][A-Z]))[\w-]{11}(?=\.[a-z]{2}(?:-\w{2,4})?\.(?:vtt|srt)$)/;

const SAYS_NOTHING =
  /^(?:meeting_saved_\w+|closed_caption|recording(?:new)?(?:chat)?(?:_\w+)?|(?:meeting[ _]?)?transcript(?:ion)?s?|(?:new)?chat|captions?|subtitles|conversations?|messages|audio(?:_transcript)?|recordings|downloads|documents|desktop|exports?|zoom|tmp|)(?: ?\(\d+\))?$/i;

const EDGE = /[\s_,.:|•–—-]/;

function trimEdges(text: string): string {
  let [from, to] = [0, text.length];
  while (from < to && EDGE.test(text.charAt(from))) from++;
  while (to > from && EDGE.test(text.charAt(to - 1))) to--;
  return text.slice(from, to);
}

/** A name or a heading without its date and without what the exporting tool added. */
export function titleIn(text: string, found: FoundDate | undefined): string {
  if (!found) return trimEdges(text.slice(0, 400).replace(SUFFIXES, ''));
  if (TEAMS_ENDING.test(found.before.slice(-1) + found.written + found.after)) return trimEdges(found.before);
  const before = found.before
    .replace(BEFORE_DATE, '')
    .replace(/(?:\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? |\b(?:on|of) |[([])$/, '');
  const after = found.after
    .replace(SUFFIXES, '')
    .replace(AFTER_DATE, '')
    .replace(/^[)\]]/, '');
  return [trimEdges(before), trimEdges(after)].filter(Boolean).join(' ');
}

export const stemOf = (name: string): string => name.slice(-300).replace(VIDEO_ID, '').replace(ENDING, '');

export interface Place {
  date?: string;
  /** What the name or, failing that, a dated folder calls the meeting. */
  title?: string;
  /** For when neither they nor the content do. */
  lastResort: string;
  isZoom: boolean;
}

/** What a file's name and its nearest folders say about its meeting. */
export function placeOf(context: Context): Place {
  const parts = context.path.split('/').filter((part) => !/^\.{0,2}$/.test(part));
  const stem = stemOf(parts.pop() ?? '');
  const folders = parts.slice(-3).map((folder) => folder.slice(0, 300).replace(/\.zip$/i, ''));
  const folder = folders.at(-1) ?? '';

  const inName = findDateInName(stem, context);
  const isZoomCloud = inName?.before.endsWith('GMT') && /T[\d:]+$/.test(inName.date);
  const inFolder = findDateInName(folder, inName ? { ...context, warnings: [] } : context);
  const date =
    (isZoomCloud ? `${inName?.date}Z` : inName?.date) ??
    inFolder?.date ??
    spreadDate([...folders, stem]) ??
    folders
      .slice(0, -1)
      .reduceRight<string | undefined>((date, outer) => date ?? findDateInName(outer, context)?.date, undefined);

  const [own, ofFolder] = [titleIn(stem, inName), titleIn(folder, inFolder)].map((title) => {
    return SAYS_NOTHING.test(title) ? undefined : title;
  });
  const isZoom = !!isZoomCloud || /^meeting_saved_/i.test(stem);
  const lastResort = isZoom ? 'Zoom meeting' : /\p{L}/u.test(ofFolder ?? '') ? ofFolder : stem;
  return { date, title: own ?? (inFolder && ofFolder), lastResort: lastResort || 'Untitled', isZoom };
}
