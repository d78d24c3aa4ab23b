import { clip, countWords, headingIn, kindOfSection, outcomeIn, plural } from '@gistree/core';
import type { Context, Heading } from '../format.ts';
import { findDate, timeAt } from './dates.ts';
import { isFieldValue, labelOf } from './labels.ts';
import { plainMarkdown } from './markdown.ts';
import { type Notes, notesOf } from './notes.ts';
import { titleIn } from './place.ts';
import { plainNote, TOOL_NOTICE } from './written.ts';

const TITLE_FIELD =
  /^(?:title|subject|topic|meeting(?: title| name| topic)?|titel|titre|título|тема|заглавие|件名|会議名)\s?[:：]\s*(.+)/iu;
const DATE_FIELD =
  /^(?:(?:meeting |start |recording )?date(?: ?(?:\/|&|and) ?time)?|when|recorded(?: on)?|held|datum|fecha|data|дата|日付|日時)\s?[:：,;\t]\s*(.+)/iu;
const TIME_FIELD = /^(?:start )?time\s?:\s*(.+)/i;
const TITLE_LIKE = /^\p{L}[^.?!:]{0,50}$/u;
const NOT_THE_MEETING =
  /\b(?:(?:export|generat|print|download|updat|edit|creat|modifi|sav)ed|next meeting|due|deadline)\b.{0,30}$/i;

/** What a line says besides a date, if anything. */
function titleOfLine(line: string, context: Context): string | undefined {
  const title = titleIn(line, findDate(line, { ...context, warnings: [] }, true));
  return /\p{L}/u.test(title) && !/^(?:meeting |full |raw )?(?:transcript|notes)$/i.test(title) ? title : undefined;
}

/** The title and date in the lines above the speech. `details` are later lines, of which only the fields count. */
export function headingOf(above: readonly string[], context: Context, details: readonly string[] = []): Heading {
  const raw = above
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .slice(0, 40)
    .map((line) => line.trim());
  const plain = (line: string): string =>
    plainMarkdown(line.slice(0, 400))
      .trim()
      .replace(/^[-*] /, '');
  const lines = raw.map(plain);
  const field = (pattern: RegExp, among = [...lines, ...details.map(plain)]): string | undefined => {
    const value = among.map((line) => pattern.exec(line)?.[1]).find(Boolean);
    return value?.replace(/^(["'])(.*)\1$/, '$2');
  };
  const isShort = (line: string): boolean => countWords(line) <= 16 && !/[a-z][.?!]$/.test(line);

  let dateLine = field(DATE_FIELD);
  let date = findDate(dateLine ?? '', context, true)?.date;
  for (const line of lines.slice(0, 8)) {
    const found = date || !isShort(line) ? undefined : findDate(line, context);
    if (found && !NOT_THE_MEETING.test(found.before)) [date, dateLine] = [found.date, line];
  }
  if (date?.length === 10) date += timeAt(` ${field(TIME_FIELD) ?? ''}`)[0];

  const withoutDate = (line = ''): string | undefined => titleOfLine(line, context);
  const first = lines.slice(0, 3).find((line) => !line.startsWith('[') && withoutDate(line)) ?? '';
  const isTitle = (line: string, index: number): boolean =>
    (line.startsWith('# ') || (index === 0 && line.startsWith('#'))) && !namesSection(lines[index] ?? '');
  const marked = lines[raw.findIndex(isTitle)];
  const fallbackTitle = isShort(first) && !/: /.test(first) && !namesSection(first) ? withoutDate(first) : undefined;
  return { title: field(TITLE_FIELD, lines) ?? withoutDate(marked), date, dateLine, fallbackTitle };
}

const namesSection = (line: string): boolean => !/[-–—:|] /.test(line) && kindOfSection(line) !== 'subject';

/** The same for notes, whose own lines may name other days: only their top and their fields count. */
export function headingOfNotes(written: readonly string[], context: Context): Heading {
  const top = (notesOf(written).speech[0]?.above ?? '').split('\n');
  const lines = written.filter((line) => line.trim());
  return headingOf(top.some((line) => /\p{L}/u.test(line)) ? top : lines.slice(0, 3), context, lines.slice(0, 80));
}

/**
 * Deals with the lines above a tool's own layout. Those that give the title and date are used, and those of the tool's
 * header are expected. A second title and a few other fields are quoted in a warning. Anything else is someone's notes, and is kept.
 */
export function readPreamble(
  above: readonly string[],
  context: Context,
  isHeader?: (line: string, previous: string) => boolean,
): { heading: Heading; notes: Notes } {
  const heading = headingOf(above, context);
  if (isHeader && !isHeader(heading.fallbackTitle ?? '', '')) heading.title ??= heading.fallbackTitle;
  let [previous, seen] = ['', 0];
  const unknown = above.map((raw) => {
    if (!/[\p{L}\p{N}]/u.test(raw)) return '';
    const [line, before] = [plainNote(raw), previous];
    previous = line;
    if (seen++ >= 40 || raw.length > 2000) return raw;
    if (isHeader?.(line, before) || TOOL_NOTICE.test(line) || TITLE_FIELD.test(line) || DATE_FIELD.test(line))
      return '';
    // The day in "15. August" looks like the number of a list's entry.
    const title = titleOfLine(/^\d\d?\. /.test(raw) && findDate(raw, context)?.before === '' ? raw : line, context);
    return headingIn(raw.trim()) || (title !== undefined && title !== heading.title) ? raw : '';
  });
  const isField = (line: string): boolean => isFieldValue(labelOf(line)?.rest ?? '.') && !outcomeIn(line);
  const worded = unknown.filter((line) => line && !headingIn(line.trim())).map(plainNote);
  const opensWithTitle =
    TITLE_LIKE.test(unknown.find(Boolean)?.trim() ?? '') && !headingIn(unknown.find(Boolean) ?? '');
  const notes = notesOf(worded.slice(Number(opensWithTitle)).every(isField) ? [] : unknown);
  if (worded.length && !notes.speech.length) {
    const [place, text] = [unknown.findIndex(Boolean) + 1, clip(worded.slice(0, 40).join(' / '), 1200)];
    context.warnings.push(`Line ${place}: ${plural(worded.length, 'line')} above the transcript, left out: "${text}"`);
  }
  return { heading, notes: notes.speech.length ? notes : notesOf([]) };
}
