import type { Context, Heading } from '../format.ts';
import { baseName } from '../names.ts';
import { placeOf } from './place.ts';

const DAY = 86_400_000;
const LOCALES = 'en de fr es it pt nl sv da nb fi pl cs ro tr bg ru uk el ja zh ko'.split(' ');

const dayOf = (date: string): string => date.slice(0, 10);

/** The weekday of a date, as a text writes it, if it does. */
function weekdayIn(text: string, date: string): string | undefined {
  const nameIn = (locale: string, weekday: 'long' | 'short'): string =>
    new Date(dayOf(date)).toLocaleDateString(locale, { weekday, timeZone: 'UTC' });
  const names = [...LOCALES.map((locale) => nameIn(locale, 'long')), `${nameIn('en', 'short')}(?:s|rs?)?`];
  return new RegExp(`(?<![a-zа-я])(?:${names.join('|')})(?![a-zа-я])`, 'iu').exec(text)?.[0];
}

/**
 * The date that the content states, unless the file's name gives another day and a stated weekday fits only that one:
 * notes are often a copy of the last ones, with the year left as it was.
 */
export function settleDate({ date, dateLine }: Heading, context: Context): string | undefined {
  if (!date || dateLine === undefined) return date;
  const name = baseName(context.path);
  const dateIn = (path: string): string | undefined => placeOf({ ...context, path, warnings: [] }).date;
  const inName = dateIn(name);
  const other = inName ?? dateIn(context.path.split('/').slice(-2).join('/'));
  if (!other) return date;
  const days = Math.abs(Date.parse(dayOf(other)) - Date.parse(dayOf(date))) / DAY;
  // One instant can fall on two days, in two time zones.
  if (days <= Number([date, other].some((one) => /T.*[Z+-]/.test(one)))) return date;

  const stated = `${dateLine} ${name}`;
  const [ofContent, ofName] = [weekdayIn(stated, date), weekdayIn(stated, other)];
  const settled = ofName && !ofContent ? dayOf(other) + (other.slice(10) || date.slice(10)) : date;
  const weekday = ofName && ofContent ? undefined : (ofName ?? ofContent);
  // A folder is often dated by its export, so it is no witness against the content by itself.
  if (inName || settled !== date) {
    context.warnings.push(
      `The text is dated ${dayOf(date)} and its ${inName ? 'name' : 'folder'} ${dayOf(other)}. ` +
        `It was taken as ${dayOf(settled)}${weekday ? `, which was a ${weekday}, as stated` : ''}.`,
    );
  }
  return settled;
}
