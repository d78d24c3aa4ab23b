import { clip, GistreeError, plural, type Transcript, type Utterance } from '@gistree/core';
import type { Context, Draft } from './format.ts';
import { checkWords } from './limits.ts';
import { placeOf } from './pieces/place.ts';
import { tidyLine, tidyMessage, utterancesOf } from './pieces/utterances.ts';

const MOST_LINE_WARNINGS = 20;
const LONGEST_TITLE = 200;

type Layout = Pick<Transcript, 'text' | 'offsets' | 'utterances'>;

const trim = (text: string): string => text.trim();

/** The turns as `Speaker: speech`, with a blank line between them. */
function layOut({ speech: found, isWritten }: Draft, { limits }: Context): Layout {
  checkWords(
    found.map(({ text }) => text),
    limits,
  );
  const tidy = isWritten ? tidyMessage : tidyLine;
  const [utterances, offsets, parts]: [Utterance[], number[], string[]] = [[], [], []];
  let length = 0;
  for (const one of found) {
    one.text = tidy(one.text);
    for (const { speaker, start, end, text, opensTurn, offset } of utterancesOf(one, trim)) {
      const continues = utterances.at(-1)?.speaker === speaker && !(opensTurn && speaker === null);
      const gap = !utterances.length ? '' : !continues ? '\n\n' : isWritten && offset === 0 ? '\n' : ' ';
      const part = continues || speaker === null ? gap + text : `${gap}${speaker}: ${text}`;
      utterances.push({ speaker, start, end, text, ...(one.day && { day: one.day }) });
      offsets.push(length + gap.length);
      parts.push(part);
      length += part.length;
    }
  }
  return { utterances, text: parts.join(''), offsets };
}

function titleAndDate(draft: Draft, context: Context): Pick<Transcript, 'title' | 'date'> {
  // A doubt about a date in the path matters only if that date is used.
  const place = placeOf(draft.date ? { ...context, warnings: [] } : context);
  const titles = [draft.title, place.title, draft.fallbackTitle, place.lastResort];
  const title = titles.map((title) => tidyLine(title?.slice(0, 1000) ?? '')).find(Boolean) ?? 'Untitled';
  const suffix = draft.isMeetingChat && !/\bchat$/i.test(title) ? ' chat' : '';
  // The path can add the time of day, or the zone, to what the content says.
  const date = place.date?.startsWith(draft.date ?? '') ? place.date : draft.date;
  return { title: clip(title, LONGEST_TITLE - suffix.length) + suffix, date: date ?? null };
}

function shortList(warnings: string[]): string[] {
  let aboutLines = 0;
  const kept = [...new Set(warnings)].filter(
    (warning) => !/^(?:Line|Entry) \d/.test(warning) || ++aboutLines <= MOST_LINE_WARNINGS,
  );
  if (aboutLines > MOST_LINE_WARNINGS)
    kept.push(`The same goes for ${plural(aboutLines - MOST_LINE_WARNINGS, 'more place')}.`);
  return kept.map((warning) => warning.toWellFormed());
}

export function transcriptOf(draft: Draft, source: Transcript['source'], context: Context): Transcript {
  const { utterances, text, offsets } = draft.verbatim
    ? {
        ...draft.verbatim,
        utterances: draft.speech.map(({ speaker, start, end, text }) => ({ speaker, start, end, text })),
      }
    : layOut(draft, context);
  if (!utterances.length) {
    const remedy = context.options.format ? 'check --format' : 'check the export, or choose another --format';
    const causes = shortList(context.warnings)
      .slice(0, 2)
      .map((warning) => ` ${warning}`);
    throw new GistreeError('no_speech', `read as ${source.format}, it holds no speech: ${remedy}.${causes.join('')}`);
  }
  const heading = titleAndDate(draft, context);
  const faults = { warnings: shortList(context.warnings), ...(draft.cutShort && { cutShort: true }) };
  return { ...heading, source, utterances, ...faults, text, offsets };
}
