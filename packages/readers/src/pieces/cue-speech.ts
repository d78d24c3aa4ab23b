import { groupBy } from '@gistree/core';
import { decodeHTMLStrict } from 'entities/decode';
import { type Speech, said } from '../format.ts';
import { isField, type Label, labelOf, shapeOf, speakersAmong } from './labels.ts';
import { withPlainSpaces } from './utterances.ts';

export interface Cue {
  id: string;
  start: number | null;
  end: number | null;
  lines: string[];
}

/** Only the tags that captions use, so that `x < y` and `<name>` in speech survive. */
const TAGS =
  /<\/?(?:[cibuv]|br\/?|lang|ruby|r[btp]|font|span|em|strong)(?:[.\s][^<>]{0,200})?>|<\d[\d:.]{4,14}>|\{\\[^{}]{1,60}\}/gi;
/** Ruby text spells out the word before it. Its end tag may be left out. */
const RUBY = /<r[tp](?:[.\s][^<>]{0,200})?>(?:[^<]|<(?!\/?r)){0,200}/gi;
const VOICE = /<v(?:\.[^\s<>]{1,100})?\s([^<>]{0,300})>/;
const VOICE_END = '</v>';
const WEBEX_ID = /^\d+ "(.*)"(?: \(\d+\))?$/;
const NAME_LINE = /^\((.{1,100})\)$/;
const NUMBERED = /^[[(](speaker[ _]?\w{1,3})[\])] /i;
const OPENS_WITH_TIME = /^(?:(?:\p{L}{1,5} )?\d\d?:\d\d|\d\d?(?:[.h]\d\d| ?[ap]\.?m\b))/iu;
const CHANGE = /^(?:>>+\s*|[-–](?:\s+|$|(?=\p{Lu})))/u;

function plain(markup: string): string {
  const text = /[<{]/.test(markup)
    ? markup.replace(RUBY, '').replace(TAGS, (tag) => (/^<br/i.test(tag) ? ' ' : ''))
    : markup;
  return withPlainSpaces(text.includes('&') ? decodeHTMLStrict(text) : text).trim();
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
      const part = parts[index] ?? '';
      const close = part.indexOf(VOICE_END);
      const spoken = close < 0 ? part : part.slice(0, close);
      const after = part.slice(spoken.length + VOICE_END.length);
      // Words after the end tag are not that voice's, but a stray full stop is.
      const other = after && plain(after.replaceAll(VOICE_END, ' '));
      const hasWords = /[\p{L}\p{N}]/u.test(other);
      speech.push(
        said(index ? plain(parts[index - 1] ?? '') : null, plain(spoken) + (hasWords ? '' : other), start, end),
      );
      if (hasWords) speech.push(said(null, other, start, end));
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
  const label = labelOf(text.replace(NUMBERED, '[$1]: '));
  const isTime = label !== undefined && OPENS_WITH_TIME.test(label.name);
  return { cue, text, label: isTime ? undefined : label, opensCue, changes: text !== marked };
}

const isCapitals = (name: string): boolean => /\p{Lu}{2}/u.test(name) && !/\p{Ll}/u.test(name.replace(/\(.*/, ''));

/** The labels that are speakers. Captions keep to one habit, which settles labels that prose would leave in doubt. */
function speakersIn(rows: Row[]): Set<string> {
  const labels = rows.flatMap(({ opensCue, changes, label }, index) => {
    if (!opensCue && !changes && !/^\p{Lu}/u.test(label?.name ?? '')) return [];
    // A label can stand alone above its speech.
    const next = rows[index + 1];
    return [label?.rest === '' && next && !next.label ? { ...label, rest: next.text } : label];
  });
  const speakers = speakersAmong(labels);
  const found = labels.filter((label) => label !== undefined);
  const areInCapitals = speakers.size > 0 && [...speakers].every(isCapitals);
  const areEverywhere = speakers.size > 0 && found.length >= labels.length * 0.9;
  for (const [name, uses] of groupBy(found, ({ name }) => name)) {
    const fitsHabit = areInCapitals ? isCapitals(name) && shapeOf(name) === 'name' : areEverywhere && uses.length > 1;
    if (fitsHabit && !isField(name)) speakers.add(name);
  }
  return speakers;
}

/** `Name:` or `[Name]:` starts a speaker; `-` or `>>` starts an unnamed one. */
function byLabel(cues: Cue[]): Speech[] {
  const rows: Row[] = [];
  for (const cue of cues) for (const [index, line] of cue.lines.entries()) rows.push(rowOf(cue, line, index === 0));
  const speakers = speakersIn(rows);
  const names = rows.flatMap(({ label }) => (label && speakers.has(label.name) ? [label.name] : []));
  // Where a name is repeated on each of a speaker's cues, a cue without one is someone unknown.
  const namesEveryCue = names.length > cues.length / 2 && names.some((name, index) => name === names[index - 1]);

  const speech: Speech[] = [];
  for (const { cue, text, label, opensCue, changes } of rows) {
    const last = speech.at(-1);
    if (label && speakers.has(label.name)) speech.push(said(label.name, label.rest, cue.start, cue.end));
    else if (changes) speech.push({ ...said(null, text, cue.start, cue.end), opensTurn: true });
    else if (last && !opensCue) last.text += ` ${text}`;
    else if (last?.speaker && !last.text) speech.push(said(last.speaker, text, cue.start, cue.end));
    else
      speech.push(
        said(namesEveryCue && !/^\p{Ll}/u.test(text) ? null : (last?.speaker ?? null), text, cue.start, cue.end),
      );
  }
  return speech;
}

/** An id is meant to be unique, so words that come back there are names. */
function idsAreNames(cues: Cue[]): boolean {
  const ids = cues.flatMap(({ id }) => (/\p{L}/u.test(id) && !/^[\da-f]{8}-/i.test(id) ? id : []));
  const names = [...new Set(ids)];
  const recur = names.length < ids.length && (names.length > 1 || / \p{Lu}/u.test(names.join()));
  const areNumbered = names.every((name) => /^(?:speaker|spk)[ _]?\w{1,3}$/i.test(name));
  const labelled = cues.filter(({ lines }) => labelOf(lines[0] ?? '')).length;
  return (
    ids.length > cues.length / 2 && labelled <= cues.length / 2 && (areNumbered || (recur && !names.some(isField)))
  );
}

/** Who says what. A file has one way of naming speakers, so a `Note:` inside a voice tag stays speech. */
export function speechOfCues(cues: Cue[]): Speech[] {
  if (cues.some(({ lines }) => lines.some((line) => VOICE.test(line)))) return byVoice(cues);
  if (cues.some(({ id }) => WEBEX_ID.test(id))) return cues.map(byId);
  const named = cues.filter(
    ({ lines }) => lines.length > 1 && /^\((?!(?:music|applause|laugh\w*)\)).+\)$/i.test(lines[0] ?? ''),
  );
  if (named.length > cues.length / 2) return cues.flatMap(byNameLine);
  if (!idsAreNames(cues)) return byLabel(cues.some(({ lines }) => lines.length > 1) ? unroll(cues) : cues);
  return cues.map(({ id, lines, start, end }) =>
    said(/\p{L}/u.test(id) ? plain(id).replace(/:$/, '') : null, plain(lines.join(' ')), start, end),
  );
}
