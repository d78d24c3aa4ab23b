import {
  enterSection,
  groupBy,
  headingIn,
  headsAttendees,
  kindOfSection,
  LIST_MARK,
  type SectionHeading,
} from '@gistree/core';
import { CLOCK, parseClock } from './clock.ts';
import { isField, type Label, labelOf, shapeOf } from './labels.ts';

/** A line of plain text that is not blank. */
export interface Line {
  /** Where the line starts and ends in the file, and where it goes on after any time. */
  from: number;
  to: number;
  body: number;
  text: string;
  followsBlank: boolean;
  /** `structure` is a heading, a rule or a time alone. */
  kind: 'words' | 'structure' | 'code';
  label?: Label;
  heading?: SectionHeading;
  /** The sections that it is in, outermost first. */
  sections: readonly SectionHeading[];
  /** It was written, not said. */
  isNote?: boolean;
  /** It is a row of a table of attendees. */
  isRoster?: boolean;
  start: number | null;
  end: number | null;
}

const TIME = `(?<start>${CLOCK})(?<half> ?[AaPp][Mm])?(?: ?(?:-|–|-->) ?(?<end>${CLOCK}))?`;
const DAY = String.raw`(?<day>\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?`;
const LEADING_TIME = new RegExp(
  String.raw`^(?:#{1,6} |[-*] )?(?:\*\*)?(?<open>[[(])?${DAY}${TIME}[\])]?(?:\*\*)?(?:\s+[-–|]\s+|:?\s+|$|(?<=\]))`,
);
const TIME_AFTER_NAME = new RegExp(String.raw`(?:\*\*)?(?: ?[[(]| [-–] | )${TIME}[\])]?$`);
const NAME_AND_TIME = new RegExp(
  String.raw`^(?:#{1,6} )?(?:\*\*)?(?<name>[^:*]{1,100}?)(?:\*\*)?(?: ?[[(]|(?<=\*) | [-–|] )${TIME}(?:[\])]|(?<![[(].{0,30}))(?:\*\*)?(?:$|(?<=\]) )`,
);
const SPACED_NAME = /^(\S(?:\S| (?! )){0,79})(?: {2,}|\t+)(?=\S)/;
const HABITS = [/^[-*+•] ([^:*]{1,100}): +(.*)$/, /^\[(\p{Lu}[^[\]]{0,60})\] +(.*)$/u];
const LONE_NAME = /^(?:#{1,6} )?(?:\*\*)?(\p{L}[^*:?!]*?(?<![.,]))(?::?\*\*)?:?$/u;
const STRUCTURE = /^(?:#{1,6}(?:\s|$)|(?:[-*_=] ?){3,200}$|<!--.*-->$|\|(?: ?:?-+:? ?\|){1,50}$|={3,200}$)/;

/** A time of day is not a place in a recording. */
function setTimes(line: Line, { start, end, half, day }: Record<string, string | undefined> = {}): void {
  if (half || day) return;
  line.start = parseClock(start);
  line.end = parseClock(end);
}

function findLabel(line: Line, words: string, isTimed: boolean): Label | undefined {
  const headed = !isTimed && /\d:\d\d/.test(words.slice(0, 120)) ? NAME_AND_TIME.exec(words) : null;
  if (headed) {
    setTimes(line, headed.groups);
    return { name: headed.groups?.name?.trim() ?? '', rest: words.slice(headed[0].length), isMarked: true };
  }
  const label = labelOf(words.replace(/^(?:[-*] (?=\*\*)|>>? )/, ''));
  const spaced = isTimed ? SPACED_NAME.exec(words) : null;
  if (spaced?.[1] && !/[:.?!]$|: /.test(spaced[1]))
    return { name: spaced[1], rest: words.slice(spaced[0].length), isMarked: true };
  if (!label) return undefined;
  const time = label.name.includes(':') ? TIME_AFTER_NAME.exec(label.name) : null;
  if (time) {
    setTimes(line, time.groups);
    return {
      name: label.name
        .slice(0, time.index)
        .replace(/^\*\*|,$/g, '')
        .trim(),
      rest: label.rest,
      isMarked: true,
    };
  }
  const after = /^[[(]\d|^[\d:]{4,8}$/.test(label.rest) ? LEADING_TIME.exec(label.rest) : null;
  if (after) setTimes(line, after.groups);
  return { ...label, rest: label.rest.slice(after?.[0].length), isMarked: label.isMarked || isTimed || after !== null };
}

function describe(line: Line): void {
  const time = LEADING_TIME.exec(line.text);
  const words = line.text.slice(time?.[0].length);
  const isInBold = time?.[0].split('**').length === 2;
  line.label = findLabel(line, isInBold ? `**${words}` : words, time !== null);
  // '10:30 works for me' starts with a time that was spoken.
  if (time && (!words || line.label || time.groups?.open || /:.*:| - $/.test(time[0]))) {
    setTimes(line, time.groups);
    line.body = line.to - words.length;
  }
  if (!words || (STRUCTURE.test(words) && !line.label?.isMarked)) {
    line.kind = 'structure';
    line.label = undefined;
  }
}

const wordsOf = ({ text, body, to }: Line): string => text.slice(text.length - (to - body));

/** A fence around most of the file holds the transcript itself, not code that someone quoted. */
function openFence(lines: Line[]): void {
  const code = lines.filter(({ kind }) => kind === 'code');
  if (code.length <= lines.length * 0.8) return;
  for (const line of code) {
    line.kind = line.text.startsWith('```') ? 'structure' : 'words';
    describe(line);
  }
}

/** `- Name:` and `[Name]` name a speaker only where most of the file is written so. */
function labelByHabit(lines: Line[], pattern: RegExp): void {
  const matches = lines.map((line) => (line.kind === 'words' ? pattern.exec(wordsOf(line)) : null));
  if (matches.filter(Boolean).length < Math.max(2, lines.length * 0.7)) return;
  for (const [index, line] of lines.entries()) {
    const [, name, rest = ''] = matches[index] ?? [];
    if (name) line.label = { name: name.trim(), rest, isMarked: false };
  }
}

/** What has a list or someone's turn right below it is a heading, however like a name it is. */
function headsSection(lines: Line[], index: number): boolean {
  const [line, next] = [lines[index], lines[index + 1]];
  if (!line || !next || !/^(?:#|\*\*)/.test(line.text)) return false;
  const opensTurn = next.label?.rest && !isField(next.label.name) && shapeOf(next.label.name) === 'name';
  return LIST_MARK.test(next.text) || (line.text.startsWith('#') && Boolean(opensTurn));
}

function findSections(lines: Line[]): void {
  let sections: readonly SectionHeading[] = [];
  lines.forEach((line, index) => {
    const next = lines[index + 1];
    const heading = line.kind === 'code' ? undefined : headingIn(line.text, next?.followsBlank ? '' : next?.text);
    const isLabel = line.label && !isField(line.label.name) && !headsSection(lines, index);
    if (heading && (heading.kind !== 'subject' || !isLabel)) {
      sections = enterSection(sections, heading, lines[index - 1]?.heading !== undefined);
      Object.assign(line, { kind: 'structure', heading, label: undefined, start: null, end: null });
    }
    line.sections = sections;
    if (line.text.startsWith('|')) line.isRoster = lines[index - 1]?.isRoster ?? headsAttendees(line.text);
  });
}

/** A name alone on its line is a label where the file keeps returning to such names, or gives each a time. */
function labelLoneNames(lines: Line[]): void {
  if (lines.filter(({ label }) => label?.rest).length > lines.length * 0.3) return;
  const lone = lines.flatMap((line, index) => {
    const words = wordsOf(line);
    const name = words.length < 80 && lines[index + 1]?.kind === 'words' ? LONE_NAME.exec(words)?.[1] : undefined;
    const isName = name && shapeOf(name) === 'name' && kindOfSection(name) === 'subject' && !headsSection(lines, index);
    return isName ? { line, name, index, isMarked: name !== line.text } : [];
  });
  const groups = [...groupBy(lone, ({ name }) => name).values()];
  const recurring = groups.filter((uses) => uses.length > 1);
  const timed = lone.filter(({ line, index }) => line.start !== null && lines[index + 1]?.start === null);
  const alternates = timed.length > 1 && timed.length >= lines.length * 0.3;
  if (!alternates && (recurring.length < 2 || recurring.flat().length < lines.length * 0.15)) return;
  for (const uses of groups) {
    for (const { line, name, isMarked } of uses) {
      const isName = uses.length > 1 || (line.kind === 'words' && (isMarked || name.includes(' ')));
      if (isName) Object.assign(line, { kind: 'words', label: { name, rest: '', isMarked: true } });
    }
  }
}

/** Each line's times and possible speaker, in any of the styles that people and tools use. */
export function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let isInCode = false;
  for (const { 0: raw, index: from } of text.matchAll(/[^\r\n]+/g)) {
    const trimmed = raw.trim();
    if (!trimmed) continue;
    const to = from + raw.trimEnd().length;
    const followsBlank = !/^[^\r\n]*(?:\r{0,2}\n|\r)$/.test(text.slice(lines.at(-1)?.to ?? 0, from));
    const line: Line = {
      from,
      to,
      body: to - trimmed.length,
      text: trimmed,
      followsBlank,
      kind: 'words',
      sections: [],
      start: null,
      end: null,
    };
    const isFence = trimmed.startsWith('```') && !trimmed.includes('```', 3) && (isInCode || text.includes('```', to));
    if (isFence) isInCode = !isInCode;
    if (isFence || isInCode) line.kind = 'code';
    else describe(line);
    lines.push(line);
  }
  openFence(lines);
  for (const pattern of HABITS) labelByHabit(lines, pattern);
  labelLoneNames(lines);
  findSections(lines);
  return lines;
}
