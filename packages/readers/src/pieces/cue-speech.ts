import { decodeHTMLStrict } from 'entities/decode';
import { type Speech, said } from '../format.ts';
import { type Label, labelOf, speakersAmong } from './labels.ts';

export interface Cue {
  id: string;
  start: number | null;
  end: number | null;
  lines: string[];
}

/** Only the tags that captions use, so that `x < y` and `<name>` in speech survive. */
const TAGS =
  /<\/?(?:[cibuv]|br\/?|lang|ruby|rt|font|span|em|strong)(?:[.\s][^<>]{0,200})?>|<\d[\d:.]{4,14}>|\{\\[^{}]{1,60}\}/gi;
const VOICE = /<v(?:\.[^\s<>]{1,100})?\s([^<>]{0,300})>/;
const WEBEX_ID = /^\d+ "(.*)"(?: \(\d+\))?$/;
const NAME_LINE = /^\((.{1,100})\)$/;
const NUMBERED = /^[[(](speaker[ _]?\w{1,3})[\])] /i;
const CHANGE = /^(?:>>+\s*|[-–](?:\s+|$|(?=\p{Lu})))/u;

function plain(markup: string): string {
  const text = /[<{]/.test(markup) ? markup.replace(TAGS, (tag) => (/^<br/i.test(tag) ? ' ' : '')) : markup;
  return (text.includes('&') ? decodeHTMLStrict(text) : text).trim();
}

/** Rolling captions show each line again above the next. Only whole lines carried over are dropped. */
function unroll(cues: Cue[]): Cue[] {
  const shown = cues.map(({ lines }) => lines.map(plain).filter(Boolean));
  const carried = shown.map((lines, index) => {
    const previous = shown[index - 1] ?? [];
    const repeats = (count: number): boolean =>
      count <= Math.min(lines.length, previous.length) &&
      previous.slice(-count).every((line, row) => line === lines[row]);
    // A line with word times is being spoken now, even if it was also said just before.
    const timed = cues[index]?.lines.filter(plain).findIndex((line) => /<\d\d:/.test(line)) ?? -1;
    return [3, 2, 1].find((count) => (timed < 0 || count <= timed) && repeats(count)) ?? 0;
  });
  const rolls = carried.filter((count, index) => count > 0 && count < (shown[index]?.length ?? 0)).length;
  const isBrief = ({ start, end }: Cue): boolean => start !== null && end !== null && end - start < 0.05;
  const flashes = cues.filter((cue, index) => carried[index] && isBrief(cue)).length;
  if (rolls + flashes < cues.length * 0.3) return cues;
  return cues.map((cue, index) => ({
    ...cue,
    lines: shown[index]?.length ? cue.lines.filter(plain).slice(carried[index]) : [],
  }));
}

function byVoice(cues: Cue[]): Speech[] {
  const speech: Speech[] = [];
  for (const { lines, start, end } of cues) {
    // Speech without a voice, and then a name and its speech by turns.
    const parts = lines.join(' ').split(VOICE);
    for (let index = parts[0] ? 0 : 2; index < parts.length; index += 2) {
      speech.push(said(index ? plain(parts[index - 1] ?? '') : null, plain(parts[index] ?? ''), start, end));
    }
  }
  return speech;
}

function byId({ id, lines, start, end }: Cue): Speech {
  return said(WEBEX_ID.exec(id)?.[1] ?? null, plain(lines.join(' ')), start, end);
}

/** `(Name)` stands on a line of its own, and a dash stands before a second speaker. */
function byNameLine({ lines, start, end }: Cue): Speech[] {
  const speech = [said(null, '', start, end)];
  lines.forEach((line, row) => {
    const name = row === 0 || lines[row - 1] === '-' ? NAME_LINE.exec(line)?.[1] : undefined;
    if (name) speech.push(said(plain(name), '', start, end));
    else if (line !== '-') (speech.at(-1) as Speech).text += ` ${plain(line)}`;
  });
  return speech;
}

interface Row {
  cue: Cue;
  text: string;
  label: Label | undefined;
  opensCue: boolean;
  changes: boolean;
}

function rowOf(cue: Cue, line: string, opensCue: boolean): Row {
  const marked = plain(line);
  const text = marked.replace(CHANGE, '');
  return { cue, text, label: labelOf(text.replace(NUMBERED, '[$1]: ')), opensCue, changes: text !== marked };
}

/** `Name:` or `[Name]:` starts a speaker; `-` or `>>` starts an unnamed one. */
function byLabel(cues: Cue[]): Speech[] {
  const rows: Row[] = [];
  for (const cue of cues) for (const [index, line] of cue.lines.entries()) rows.push(rowOf(cue, line, index === 0));
  const openings = rows.filter(
    ({ opensCue, changes, label }) => opensCue || changes || /^\p{Lu}/u.test(label?.name ?? ''),
  );
  const speakers = speakersAmong(openings.map(({ label }) => label));
  const names = rows.flatMap(({ label }) => (label && speakers.has(label.name) ? [label.name] : []));
  // Where a name is repeated on each of a speaker's cues, a cue without one is someone unknown.
  const namesEveryCue = names.length > cues.length / 2 && names.some((name, index) => name === names[index - 1]);

  const speech: Speech[] = [];
  for (const { cue, text, label, opensCue, changes } of rows) {
    const last = speech.at(-1);
    if (label && speakers.has(label.name)) speech.push(said(label.name, label.rest, cue.start, cue.end));
    else if (changes) speech.push({ ...said(null, text, cue.start, cue.end), opensTurn: true });
    else if (last && !opensCue) last.text += ` ${text}`;
    else
      speech.push(
        said(namesEveryCue && !/^\p{Ll}/u.test(text) ? null : (last?.speaker ?? null), text, cue.start, cue.end),
      );
  }
  return speech;
}

/** Who says what. A file has one way of naming speakers, so a `Note:` inside a voice tag stays speech. */
export function speechOfCues(cues: Cue[]): Speech[] {
  if (cues.some(({ lines }) => lines.some((line) => VOICE.test(line)))) return byVoice(cues);
  if (cues.some(({ id }) => WEBEX_ID.test(id))) return cues.map(byId);
  const named = cues.filter(
    ({ lines }) => lines.length > 1 && /^\((?!(?:music|applause|laugh\w*)\)).+\)$/i.test(lines[0] ?? ''),
  );
  return named.length > cues.length / 2
    ? cues.flatMap(byNameLine)
    : byLabel(cues.some(({ lines }) => lines.length > 1) ? unroll(cues) : cues);
}
