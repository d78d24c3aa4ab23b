import { countWords, sum } from '@gistree/core';
import { type Context, type Draft, said } from '../format.ts';
import { checkWordsAhead } from '../limits.ts';
import { isTimeOfDay, parseClock, warnIfReversed } from './clock.ts';
import { instantOf } from './dates.ts';
import { joinWords } from './words.ts';

/** The names of each column, best first, in lower case and without spaces or punctuation. */
const NAMES = {
  text: 'text sentence transcript transcription utterance speech content message dialogue dialog caption subtitle statement punctuatedword word words value texte texto testo tekst текст',
  speaker:
    'speakername speaker speakerlabel participant participantname displayname name author sender from who person user username role character speakerid speakertag spk sprecher locuteur orateur hablante spreker говорител спикер',
  start:
    'start starttime starttimestamp begin begintime timestamp time timecode offset from in datetime zeit beginn début inicio время начало',
  end: 'end endtime endtimestamp stop stoptime finish to out ende fin край конец',
  duration: 'duration dur',
  date: 'date meetingdate datum дата',
};

type Role = keyof typeof NAMES;
export type Columns = Partial<Record<Role, number>> & {
  text: number;
  isWords?: boolean;
  speakerId?: number;
  unit?: 's' | 'ms';
};
/** The cells of a table's row, or the values of a JSON object. `place` is as a warning names it. */
export type Row = { place: string; cells: string[] };

const UNIT =
  /(?<=start|end|time|stamp|begin|offset|duration)(?:in)?(ms|msec|millis|milliseconds|s|secs?|seconds|h?hmmss|mmss)$/;

/** Which column holds what, by a header's names in any order and letter case. */
export function columnsOf(header: readonly string[]): Columns | undefined {
  const full = header.map((name) =>
    name
      .slice(0, 60)
      .toLowerCase()
      .replace(/[^\p{L}]/gu, ''),
  );
  const names = full.map((name) => name.replace(UNIT, ''));
  // Beside `to`, `from` is a time, unless another column is.
  const isFromTime = names.includes('to') && !names.some((name) => /^(?:start|time|date)/.test(name));
  const find = (role: Role): number | undefined =>
    NAMES[role]
      .split(' ')
      .filter((name) => name !== 'from' || isFromTime === (role === 'start'))
      .map((name) => names.indexOf(name))
      .find((index) => index >= 0);
  const [text, speaker, start] = [find('text'), find('speaker'), find('start')];
  if (text === undefined || (speaker ?? start) === undefined) return undefined;
  const unit = UNIT.exec(full[start ?? -1] ?? '')?.[1];
  return {
    ...{ text, speaker, start, end: find('end'), duration: find('duration'), date: find('date') },
    speakerId: names.indexOf('speakerid'),
    isWords: /word$/.test(names[text] ?? ''),
    unit: unit === undefined ? undefined : /^m[si]/.test(unit) ? 'ms' : 's',
  };
}

const NUMBER = /^\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$/i;
const GROUPED = /^\d{1,3}(?:[.,]\d{3}){2,}$|^\d{1,3}(?:,\d{3})+\.\d+$|^\d{1,3}(?:\.\d{3})+,\d+$/;
const bare = (cell = ''): string =>
  /^[\d:.]{0,20}$/.test(cell)
    ? cell
    : cell
        .slice(0, 60)
        .normalize('NFKC')
        .replace(/^[[(']|[\])]$|(?<=\d) ?s$|(?<=\d)[\s'’](?=\d{3})/g, '')
        .trim();

function numberIn(cell: string, isGrouped: boolean): number | null {
  const digits = isGrouped || GROUPED.test(cell) ? cell.replace(/[.,](?=\d{3}(?!\d))/g, '') : cell;
  return NUMBER.test(digits) ? Number(digits.replace(',', '.')) : null;
}

/** People say a word in about half a second, so a table that gives each over 20 of its units counts milliseconds. */
function guessUnit(times: number[], rows: readonly Row[], columns: Columns, { warnings }: Context): 's' | 'ms' {
  const words = sum(rows.map(({ cells }) => countWords(cells[columns.text] ?? '')));
  const span = times.reduce((a, b) => Math.max(a, b)) - times.reduce((a, b) => Math.min(a, b));
  const unit = span / words > 20 ? 'ms' : 's';
  if (unit === 'ms' || times.every(Number.isInteger)) {
    const name = unit === 'ms' ? 'milliseconds' : 'seconds';
    warnings.push(
      `The times have no unit, and were taken as ${name} from the pace of speech. Set --time-unit to s or ms.`,
    );
  }
  return unit;
}

export const isTime = (cell: string | undefined): boolean => NUMBER.test(bare(cell)) || parseClock(bare(cell)) !== null;

/** An absolute time gives a date, but no place in a recording. */
const isInstant = (cell: string): boolean =>
  /^\d{10,13}(?:\.\d+)?$|\d[-/.]\d\d?[-/.]\d|\d ?[ap]\.?m\b|\p{L} \d/iu.test(cell) && !GROUPED.test(cell);

export function readRows(rows: readonly Row[], columns: Columns, context: Context): Draft {
  checkWordsAhead(rows, ({ cells }) => cells[columns.text], context.limits);
  const column = (role: Role): string[] => {
    const index = columns[role];
    return index === undefined ? [] : rows.map(({ cells }) => bare(cells[index]));
  };
  const [starts, ends, durations] = [column('start'), column('end'), column('duration')];
  const offsets = [...starts, ...ends].filter((cell) => !isInstant(cell));
  const isGrouped = offsets.some((cell) => /^\d{1,3}(?:[.,]\d{3}){2,}$/.test(cell));
  const numbers = offsets.flatMap((cell) => numberIn(cell, isGrouped) ?? []);
  const unit =
    context.options.timeUnit ?? columns.unit ?? (numbers.length ? guessUnit(numbers, rows, columns, context) : 's');
  const secondsIn = (cell = ''): number | null => {
    if (!cell || isInstant(cell)) return null;
    const number = numberIn(cell, isGrouped || unit === 'ms');
    return number === null ? parseClock(cell) : number / (unit === 'ms' ? 1000 : 1);
  };

  const first = starts.find(Boolean) ?? '';
  const hasOffsets = !isTimeOfDay(parseClock(first));
  const speech = rows.map(({ place, cells }, index) => {
    const cell = starts[index] ?? '';
    const [speaker, text = ''] = [
      cells[columns.speaker ?? -1]?.trim() || cells[columns.speakerId ?? -1] || null,
      cells[columns.text],
    ];
    const [start, length] = [secondsIn(cell), secondsIn(durations[index])];
    if (cell && start === null && !isInstant(cell))
      context.warnings.push(`${place}: "${cell}" is not a time; the speech is kept.`);
    const end = secondsIn(ends[index]) ?? (start === null || length === null ? null : start + length);
    warnIfReversed({ start, end }, place, context);
    return hasOffsets ? said(speaker, text, start, end) : said(speaker, text);
  });
  const day = column('date').find(Boolean);
  const date = day ? instantOf(day, context) : isInstant(first) ? instantOf(first, context) : undefined;
  return { speech: columns.isWords ? joinWords(speech) : speech, date };
}
