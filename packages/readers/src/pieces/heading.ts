import { clip, countWords, plural } from '@gistree/core';
import { type Context, type Heading, type Speech, said } from '../format.ts';
import { findDate, timeAt } from './dates.ts';
import { plainMarkdown } from './markdown.ts';
import { titleIn } from './place.ts';

const TITLE_FIELD =
  /^(?:title|subject|topic|meeting(?: title| name| topic)?|titel|titre|título|тема|заглавие|件名|会議名)\s?[:：]\s*(.+)/iu;
const DATE_FIELD =
  /^(?:(?:meeting |start |recording )?date(?: ?(?:\/|&|and) ?time)?|when|recorded(?: on)?|held|datum|fecha|data|дата|日付|日時)\s?[:：,;\t]\s*(.+)/iu;
const TIME_FIELD = /^(?:start )?time\s?:\s*(.+)/i;
const NOT_THE_MEETING =
  /\b(?:(?:export|generat|print|download|updat|edit|creat|modifi|sav)ed|next meeting|due|deadline)\b.{0,30}$/i;

/** What a line says besides a date, if anything. */
function titleOfLine(line: string, context: Context): string | undefined {
  const title = titleIn(line, findDate(line, { ...context, warnings: [] }, true));
  return /\p{L}/u.test(title) && !/^(?:meeting |full |raw )?(?:transcript|notes)$/i.test(title) ? title : undefined;
}

/** The title and date in the lines above the speech. */
export function headingOf(above: readonly string[], context: Context): Heading {
  const raw = above.filter((line) => /[\p{L}\p{N}]/u.test(line)).slice(0, 40);
  const lines = raw.map((line) =>
    plainMarkdown(line.slice(0, 400))
      .trim()
      .replace(/^[-*] /, ''),
  );
  const field = (pattern: RegExp): string | undefined => {
    const value = lines.map((line) => pattern.exec(line)?.[1]).find(Boolean);
    return value?.replace(/^(["'])(.*)\1$/, '$2');
  };
  const isShort = (line: string): boolean => countWords(line) <= 16 && !/[a-z][.?!]$/.test(line);

  let date = findDate(field(DATE_FIELD) ?? '', context, true)?.date;
  for (const line of lines.slice(0, 8)) {
    const found = date || !isShort(line) ? undefined : findDate(line, context);
    if (found && !NOT_THE_MEETING.test(found.before)) date = found.date;
  }
  if (date?.length === 10) date += timeAt(` ${field(TIME_FIELD) ?? ''}`)[0];

  const withoutDate = (line = ''): string | undefined => titleOfLine(line, context);
  const first = lines.slice(0, 3).find((line) => !line.startsWith('[') && withoutDate(line)) ?? '';
  const marked = lines[raw.findIndex((line, index) => line.startsWith('# ') || (index === 0 && line.startsWith('#')))];
  const fallbackTitle = isShort(first) && !/: /.test(first) ? withoutDate(first) : undefined;
  return { title: field(TITLE_FIELD) ?? withoutDate(marked), date, fallbackTitle };
}

const MOST_PREAMBLE_WORDS = 150;

/**
 * Deals with the lines above a tool's own layout. Those that give the title and date are used, and those of the tool's
 * header are expected. A few others are someone's notes, and are quoted in a warning. More may be speech, and are kept.
 */
export function readPreamble(
  above: readonly string[],
  context: Context,
  isHeader?: (line: string, previous: string) => boolean,
): Heading & { speech: Speech[] } {
  const heading = headingOf(above, context);
  if (isHeader && !isHeader(heading.fallbackTitle ?? '', '')) heading.title ??= heading.fallbackTitle;
  const unknown = above
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .filter((line, index, all) => {
      if (index >= 40 || line.length > 2000) return true;
      if (isHeader?.(line, all[index - 1] ?? '') || TITLE_FIELD.test(line) || DATE_FIELD.test(line)) return false;
      const title = titleOfLine(plainMarkdown(line), context);
      return title !== undefined && title !== heading.title;
    });
  const [first] = unknown;
  if (first === undefined) return { ...heading, speech: [] };
  const isKept = countWords(unknown.join(' ').slice(0, 20_000)) > MOST_PREAMBLE_WORDS;
  const fate = isKept ? 'kept without a speaker' : 'left out';
  const text = clip(unknown.slice(0, 40).join(' / '), isKept ? 60 : 1200);
  context.warnings.push(
    `Line ${above.indexOf(first) + 1}: ${plural(unknown.length, 'line')} above the transcript, ${fate}: "${text}"`,
  );
  return { ...heading, speech: isKept ? unknown.map((line) => said(null, line)) : [] };
}
