import { at } from '@gistree/core';
import type { Context } from '../format.ts';

export interface FoundDate {
  /** ISO 8601: a day, a time as written, or a time with a zone. */
  date: string;
  /** The date as it was written, and the text around it. */
  written: string;
  before: string;
  after: string;
}

type Day = [year: number, month: number, day: number];
type DateContext = Pick<Context, 'options' | 'warnings'>;

const ENGLISH_MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const LOCALES = 'de fr es it pt nl sv da nb fi pl cs ro tr bg ru uk el'.split(' ');

/** Hours ahead of UTC. Abbreviations that several zones share (CST, IST, BST) are left out. */
const ZONES: Record<string, number> = {
  ...{ WET: 0, WEST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, MSK: 3, SAST: 2, SGT: 8, HKT: 8, JST: 9, KST: 9 },
  ...{ AEST: 10, AEDT: 11, NZST: 12, NZDT: 13, EST: -5, EDT: -4, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 },
};

const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er)?`;
const MONTH_NAME = String.raw`(?<name>\p{L}{3,12})\.?`;

const SPELLINGS = [
  String.raw`${YEAR}(?<mark>\. |[-_/. ])(?<month>\d\d?)\k<mark>(?<day>\d\d?)`,
  String.raw`${YEAR} ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日일]`,
  String.raw`${DAY}\.?[-_ /]?(?:of |de )?${MONTH_NAME},?[-_ /]?(?:de )?${YEAR}(?: г\.)?`,
  String.raw`(?<!\p{L})${MONTH_NAME}[-_ ]?${DAY}(?:, ?|[-_ ])(?:\d\d:\d\d:\d\d (?:[A-Z]{3,4} |[+-]\d{4} )?)?${YEAR}`,
  `${YEAR}[-_ /]${MONTH_NAME}[-_ /]${DAY}`,
  String.raw`(?<first>\d\d?)(?<mark>[-_/.]|\. )(?<second>\d\d?)\k<mark>${YEAR}`,
  String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)(?=(?:\d{4}|\d{6})?(?!\d))`,
].map((pattern, index, all) => new RegExp(`(?<!\\d)${pattern}${index < all.length - 1 ? '(?!\\d)' : ''}`, 'giu'));

/** These could be anything, unless the text is known to be a date. */
const SHORT_YEARS = [
  /(?<!\d)(?<first>\d\d?)(?<mark>[-/.])(?<second>\d\d?)\k<mark>(?<year>\d\d)(?!\d)/g,
  /(?<!\d)(?<day>\d\d?)[- ](?<name>\p{L}{3,12})[- ](?<year>\d\d)(?![\d:])/gu,
];

const TIMES = [
  /^(?:T|,? (?:at |um |à |[-–•] )?|[-_])(?<hour>\d\d?)(?<mark>[:._h-])(?<minute>\d\d)(?:\k<mark>(?<second>\d\d)(?:\.\d+)?)?(?!\d)/,
  /^[T _-]?(?<hour>\d\d)(?<minute>\d\d)(?<second>\d\d)?(?!\d)/,
  /^,? (?:at )?(?<hour>\d\d?)(?= ?[ap]\.?m\b)/i,
];
const HALF_DAY = /^\s?([ap])\.?m\b\.?/i;
const OFFSET = /^(?:[ _]?\(?(?:GMT|UTC) ?([+-])(\d\d?)(?:[:_]?(\d\d))?\)?|Z(?![a-z])|[ _]?\(?(?:GMT|UTC)\b\)?)/;
const BARE_OFFSET = /^ ?([+-])([01]\d)(?::?(00|30|45))?(?![^\W_]|:\d)/;

const pad = (number: number): string => String(number).padStart(2, '0');

let foreignMonths: string[][] | undefined;

/** From 1 to 12, or 0. */
export function monthNamed(word: string): number {
  const name = word.toLowerCase();
  const english = ENGLISH_MONTHS.findIndex((month) => month === name || month.slice(0, 3) === name);
  if (english >= 0 || name === 'sept') return english + 1 || 9;
  foreignMonths ??= ENGLISH_MONTHS.map((_, month) => monthInEveryLocale(month));
  return foreignMonths.findIndex((names) => names.includes(name)) + 1;
}

let monthFormats: Intl.DateTimeFormat[] | undefined;

function monthInEveryLocale(month: number): string[] {
  monthFormats ??= LOCALES.flatMap((locale) =>
    (['long', 'short'] as const).map(
      (month) => new Intl.DateTimeFormat(locale, { month, day: 'numeric', timeZone: 'UTC' }),
    ),
  );
  const parts = monthFormats.flatMap((format) => format.formatToParts(Date.UTC(2001, month, 15)));
  return parts.filter(({ type }) => type === 'month').map(({ value }) => value.toLowerCase().replace('.', ''));
}

export function formatDay([year, month, day]: Day): string | null {
  const text = `${year}-${pad(month)}-${pad(day)}`;
  return new Date(Date.UTC(year, month - 1, day)).toISOString().startsWith(text) ? text : null;
}

const doubtAbout = (written: string, guess: string): string =>
  `The date ${written} can be read two ways, and was taken as ${guess}. Set --date-order to dmy or mdy.`;

function dayOf(match: RegExpMatchArray, after: string, { options, warnings }: DateContext): string | null {
  const { year: written, month, name, day, first, second } = match.groups ?? {};
  const year = Number(written) + (written?.length === 4 ? 0 : Number(written) < 70 ? 2000 : 1900);
  if (first === undefined) return formatDay([year, name ? monthNamed(name) : Number(month), Number(day)]);
  const dmy = formatDay([year, Number(second), Number(first)]);
  const mdy = formatDay([year, Number(first), Number(second)]);
  if (!dmy || !mdy || dmy === mdy) return dmy ?? mdy;
  if (options.dateOrder) return { dmy, mdy }[options.dateOrder];
  const guess = /^[^a-z]{0,12}[ap]m\b/i.test(after) ? mdy : dmy;
  warnings.push(doubtAbout(match[0], guess));
  return guess;
}

/** `clock` is the time before the text. A minus is an offset only after a program's clock: `10:00-11:00` is a range. */
function zoneAt(text: string, clock: string): [zone: string, length: number] {
  const bare = BARE_OFFSET.exec(text);
  const isExact = /:\d\d:\d\d/.test(clock) || (/^T[\d:]+$/.test(clock) && bare?.[3] !== undefined);
  const offset = OFFSET.exec(text) ?? (isExact || (bare?.[1] === '+' && bare[3]) ? bare : null);
  if (offset) {
    const [sign, hours, minutes = '00'] = offset.slice(1).filter(Boolean);
    if (Number(hours) > 14 || Number(minutes) > 59) return ['', 0];
    return [sign ? `${sign}${pad(Number(hours))}:${minutes}` : 'Z', offset[0].length];
  }
  const [whole = '', name = ''] = /^[ _]([A-Z]{2,4}T|MSK)\b/.exec(text) ?? [];
  const hours = ZONES[name];
  if (hours === undefined) return ['', /^(?:CST|IST|BST)$/.test(name) ? whole.length : 0];
  return [`${hours < 0 ? '-' : '+'}${pad(Math.abs(hours))}:00`, whole.length];
}

/** The time of day that the text starts with, as the end of an ISO date. */
export function timeAt(text: string): [time: string, length: number] {
  const match = TIMES.map((pattern) => pattern.exec(text)).find(Boolean);
  if (!match) return ['', 0];
  const [hour = 0, minute = 0, second = 0] = ['hour', 'minute', 'second'].map((part) =>
    Number(match.groups?.[part] ?? 0),
  );
  if (hour > 23 || minute > 59 || second > 59) return ['', 0];
  const [suffix = '', half] = HALF_DAY.exec(text.slice(match[0].length)) ?? [];
  const hours = half && hour <= 12 ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
  const [zone, zoneLength] = zoneAt(text.slice(match[0].length + suffix.length), match[0]);
  return [`T${pad(hours)}:${pad(minute)}:${pad(second)}${zone}`, match[0].length + suffix.length + zoneLength];
}

/**
 * A date in a name or a short line, however it is spelt, with its time of day if one follows. Of several, one with a
 * time wins: that is the stamp that a tool adds to a title.
 */
export function findDate(
  whole: string,
  { options, warnings }: DateContext,
  isKnownDate = false,
): FoundDate | undefined {
  if (!/\d/.test(whole)) return undefined;
  const text = whole.slice(0, 400).replace(/\s/g, ' ').replaceAll('−', '-');
  const matches = (isKnownDate ? [...SPELLINGS, ...SHORT_YEARS] : SPELLINGS).flatMap((spelling) => [
    ...text.matchAll(spelling),
  ]);
  const dates = matches.flatMap((match) => {
    const doubts: string[] = [];
    const rest = text.slice(match.index + match[0].length);
    const day = dayOf(match, rest, { options, warnings: doubts });
    const [time, length] = timeAt(rest);
    const [innerTime] = timeAt(/ \d\d:\d\d:\d\d(?: \D\S*)?/.exec(match[0])?.[0].concat(rest) ?? '');
    return day
      ? {
          date: day + (innerTime || time),
          written: match[0] + rest.slice(0, length),
          before: text.slice(0, match.index),
          after: rest.slice(length),
          doubts,
        }
      : [];
  });
  const found = dates.find(({ date }) => date.includes('T')) ?? dates[0];
  warnings.push(...(found?.doubts ?? []));
  return found;
}

/** A voice recorder names its files yymmdd_hhmm, or yymmdd and a count. */
const RECORDER_STAMP =
  /(?<![\d.])(?:[0-3]\d)(?:0[1-9]|1[0-2])[0-3]\d(?:[-_ T](?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?|_0\d\d)(?!\d)/;

/** The same for the name of a file or a folder. */
export const findDateInName = (name: string, context: DateContext): FoundDate | undefined =>
  findDate(name, context) ?? findDate(name.replace(RECORDER_STAMP, '20$&'), context);

/**
 * The days that a log's stamps stand for. All are written in one order, so a day after the 12th settles it, and so does
 * time that would run backwards. Failing that, the order in which the log is shorter is a guess.
 */
export function daysOf(stamps: readonly string[], isTwelveHour: boolean, context: DateContext): Map<string, string> {
  const written = [...new Set(stamps)];
  const orders = isTwelveHour ? (['mdy', 'dmy'] as const) : (['dmy', 'mdy'] as const);
  const readings = orders.map((order) => {
    const dated = written.flatMap((stamp): [string, string][] => {
      const day = findDate(stamp, { options: { dateOrder: order }, warnings: [] }, true)?.date;
      return day ? [[stamp, day]] : [];
    });
    const times = dated.map(([, day]) => Date.parse(day));
    // `findDate` takes the other order where only that one is possible.
    const month = order === 'dmy' ? /^\d\d?\D+(\d+)/ : /^(\d\d?)\D/;
    const impossible = written.filter((stamp) => Number(month.exec(stamp)?.[1]) > 12).length;
    const backwards = times.filter((time, index) => time < (times[index - 1] ?? 0)).length;
    return { order, dated, impossible, backwards, span: (times.at(-1) ?? 0) - (times[0] ?? 0) };
  });
  const [usual, other] = [at(readings, 0), at(readings, 1)];
  // Nobody writes the month first with full stops.
  const asked = context.options.dateOrder ?? (written.some((stamp) => stamp.includes('.')) ? 'dmy' : undefined);
  const evidence =
    other.impossible - usual.impossible ||
    (asked ? (asked === usual.order ? 1 : -1) : other.backwards - usual.backwards);
  const { dated } = (evidence || other.span - usual.span) >= 0 ? usual : other;
  const doubt = dated.find((_, index) => usual.dated[index]?.[1] !== other.dated[index]?.[1]);
  if (!evidence && doubt) context.warnings.push(doubtAbout(...doubt));
  return new Map(dated);
}

/** An instant from a JSON field: seconds or milliseconds since 1970, or a date in words. */
export function instantOf(value: unknown, context: DateContext): string | undefined {
  if (typeof value === 'string' && !/^\d{9,}(?:\.\d+)?$/.test(value)) return findDate(value, context, true)?.date;
  const number = typeof value === 'string' || typeof value === 'number' ? Number(value) : 0;
  const milliseconds = number < 1e11 ? number * 1000 : number;
  if (!(milliseconds > 1e11 && milliseconds < 1e13)) return undefined;
  return `${new Date(milliseconds).toISOString().slice(0, 19)}Z`;
}
