import { formatDay, monthNamed } from './dates.ts';

const YEAR = /^(?:19|20)\d\d$/;
const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?$/i;

/** The numbers and the month's name that a folder or a file starts with, and whether it has nothing else. */
function fieldsOf(part: string): { year?: number; named?: number; numbers: number[]; isBare: boolean } {
  const fields: ReturnType<typeof fieldsOf> = { numbers: [], isBare: true };
  for (const token of part.match(/\d+(?:(?:st|nd|rd|th)\b)?|\p{L}+/gu) ?? []) {
    const month = /^\p{L}{3}/u.test(token) && !fields.named ? monthNamed(token) : 0;
    if (YEAR.test(token) && !fields.year) fields.year = Number(token);
    else if (/^\d\d?(?!\d)/.test(token)) fields.numbers.push(Number.parseInt(token, 10));
    else if (month) fields.named = month;
    else if (!WEEKDAY.test(token) && !/^[年月日]$/.test(token)) return { ...fields, isBare: false };
  }
  return fields;
}

/** The date that starts with the year in `parts[0]`. The last part is the file's name. */
function dateFrom([first = '', ...parts]: string[]): string | null {
  const { year, named, numbers, isBare } = fieldsOf(first);
  if (!year || !isBare || numbers.length > 1) return null;
  let month = named ?? numbers[0];
  for (const [index, part] of parts.entries()) {
    const { named, numbers, isBare } = fieldsOf(part);
    const [number, second] = numbers;
    const isFolder = index < parts.length - 1;
    // '04-April' is a month that sorts well, and not the fourth of it.
    const isMonth = named ? number === undefined || (number === named && second === undefined) : numbers.length === 1;
    if (!month && isFolder && isBare && isMonth) month = named ?? number;
    else if (number === undefined) return null;
    else if (second !== undefined && number === (named ?? month ?? (isBare && part.length === 5 ? number : 0)))
      return formatDay([year, number, second]);
    else return (named ?? month) ? formatDay([year, named ?? month ?? 0, number]) : null;
  }
  return null;
}

/** A date that is spread over folders: `2024/04/08/notes`, `2024/04-April/8 notes`, `2024-04/april-08`. */
export function spreadDate(parts: string[]): string | undefined {
  if (!parts.some((part) => /\d{4}/.test(part))) return undefined;
  return parts.map((_, index) => dateFrom(parts.slice(index))).findLast(Boolean) ?? undefined;
}
