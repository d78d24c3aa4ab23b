import { clip, type Transcript } from '@gistree/core';
import type { Context, Draft } from '../format.ts';
import { placeOf } from './place.ts';
import { type Naming, namingOf, seriesInTitle } from './series.ts';
import { settleDate } from './settle-date.ts';
import { tidyLine } from './utterances.ts';

const LONGEST_TITLE = 200;
const DOCUMENT_NAME = /\s*[-–—:|] transcript$/i;

const holdsNumber = (title: string, number: string): boolean =>
  title.match(/\d+/g)?.some((digits) => Number(digits) === Number(number)) ?? false;

/** What a conversation is called, what it is one of, and when it was. Its content counts before its path. */
export function nameAndDate(draft: Draft, context: Context): Pick<Transcript, 'title' | 'series' | 'date'> {
  // A doubt about a date in the path matters only if that date is used.
  const place = placeOf(draft.date ? { ...context, warnings: [] } : context);
  // The path can add the time of day, or the zone, to what the content says.
  const date = (place.date?.startsWith(draft.date ?? '') ? place.date : settleDate(draft, context)) ?? null;
  const isGrouped = context.options.group !== false;
  const naming: Partial<Naming> = isGrouped ? namingOf(context.path, date) : {};
  const stated = isGrouped ? draft.title?.replace(DOCUMENT_NAME, '') : draft.title;
  const titles = [
    stated,
    naming.title,
    place.title,
    draft.fallbackTitle,
    place.isZoom ? '' : naming.lastResort,
    place.lastResort,
  ];
  const title = titles.map((title) => tidyLine(title?.slice(0, 1000) ?? '')).find(Boolean) ?? 'Untitled';
  const missing = naming.number && !holdsNumber(title, naming.number) && naming.number;
  const number = !missing ? '' : /\d$/.test(title) ? ` (${missing})` : ` ${missing}`;
  const suffix = number + (draft.isMeetingChat && !/\bchat$/i.test(title) ? ' chat' : '');
  const series = isGrouped && (naming.series ?? context.series ?? seriesInTitle(title));
  return {
    title: clip(title, LONGEST_TITLE - suffix.length) + suffix,
    date,
    ...(series && { series: clip(tidyLine(series), LONGEST_TITLE) }),
  };
}
