import { memoised } from '@gistree/core/language';
import type { DateCues } from '../cues/cues.ts';
import { matchesOf } from './matches.ts';

const DAY = 86_400_000;
const FRIDAY = 4;

const everywhere = memoised((pattern: RegExp) => new RegExp(pattern, 'gi'));

const indexIn = (names: string[], spoken: string): number =>
  names.findIndex((name) => new RegExp(`^${name}$`, 'i').test(spoken));

/** The day that the groups of a `deadline` match name, seen from `today`; null if they name no one day. */
function resolve(groups: Record<string, string | undefined>, today: Date, dates: DateCues): number | null {
  const [now, year, month] = [today.getTime(), today.getUTCFullYear(), today.getUTCMonth()];
  const weekday = (today.getUTCDay() + 6) % 7;
  const numberOf = (spoken: string): number =>
    dates.numbers.get(spoken.toLowerCase().replace(' ', '-')) ?? Number.parseInt(spoken, 10);
  /** The first of these months that has such a day still to come. */
  const firstAhead = (day: number, ...months: number[]): number | null =>
    months
      .map((one) => Date.UTC(year, one, day))
      .find((time) => time >= now && (!day || new Date(time).getUTCDate() === day)) ?? null;

  const named = groups.month ?? groups.monthLast ?? groups.endOf;
  const day = groups.day ?? groups.dayFirst;
  if (named) {
    // Day 0 of the next month is the last of this one.
    const index = indexIn(dates.months, named) + (day ? 0 : 1);
    const months = groups.year ? [index + 12 * (Number(groups.year) - year)] : [index, index + 12];
    return firstAhead(day ? numberOf(day) : 0, ...months);
  }
  if (groups.dayAlone) return firstAhead(numberOf(groups.dayAlone), month, month + 1);
  if (groups.weekday) {
    const ahead = indexIn(dates.weekdays, groups.weekday) - weekday;
    return now + DAY * (groups.next || groups.nextAfter || ahead <= 0 ? ahead + 7 : ahead);
  }
  if (groups.weekEnd) return now + DAY * (groups.endOfNext ? FRIDAY - weekday + 7 : Math.max(0, FRIDAY - weekday));
  if (groups.monthEnd) return Date.UTC(year, month + (groups.endOfNext ? 2 : 1), 0);
  if (groups.count) return now + DAY * numberOf(groups.count) * (groups.days ? 1 : 7);
  if (groups.afterTomorrow) return now + 2 * DAY;
  if (groups.tomorrow) return now + DAY;
  return groups.today ? now : null;
}

/** The deadline in some words. Of several, the last that has a word such as "by" before it wins. */
export function deadlineIn(text: string, { deadline }: DateCues): RegExpExecArray | null {
  const matches = matchesOf(everywhere(deadline), text);
  return matches.findLast(({ groups }) => groups?.lead) ?? matches[0] ?? null;
}

/** An ISO date where the words and the meeting's day give one, and otherwise the words. */
export function dueOf({ 0: spoken, groups = {} }: RegExpExecArray, day: string | null, dates: DateCues): string {
  const time = day ? resolve(groups, new Date(`${day}T00:00Z`), dates) : null;
  return groups.iso ?? (time === null || Number.isNaN(time) ? spoken : new Date(time).toISOString().slice(0, 10));
}
