import { clip, formatCount, GistreeError } from '@gistree/core';
import { folded } from '@gistree/search/names';
import type { Scope, WithAliases } from '@gistree/search/schema';
import { meetingListOf } from '../archive/meeting-list.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { readMergePointer } from '../archive/pointers.ts';
import { noSuchMeeting } from '../archive/records.ts';
import { KEYS, SESSION_ID } from '../store/keys.ts';
import { readAliases } from '../told/aliases.ts';

const MOST_NAMED = 12;

/** Folders' names often run words together, so only numbers are kept apart. */
const keyOf = (name: string): string =>
  folded(name.trim())
    .replace(/[\s_-]+/g, '-')
    .replace(/(?<=\p{L})-(?=\p{L})/gu, '');

function someOf(names: string[]): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (rest > 0 ? `, and ${formatCount(rest)} more` : '');
}

/** The names that hold `part`, whatever its letter case, accents and separators. */
function holding(names: string[], part: string): string[] {
  const key = keyOf(part);
  return key ? names.filter((name) => keyOf(name).includes(key)) : [];
}

/**
 * The session id of which `part` is the whole or a unique part. When `isFinal`, because the meeting is to be deleted
 * or replaced, what looks like a whole id must be one: a removal that is done twice would otherwise take a namesake.
 */
export async function resolveMeeting(archive: OpenArchive, part: string, isFinal = false): Promise<string> {
  const looksWhole = SESSION_ID.test(part);
  if (looksWhole && (await archive.store.has(KEYS.state(part)))) return part;
  const taker = await readMergePointer(archive.store, part);
  if (taker && isFinal)
    throw new GistreeError('not_found', `${part} is now a part of ${taker}: give that id to remove it all`);
  if (taker) return resolveMeeting(archive, taker);
  const rows = await archive.keep(meetingListOf).rows();
  const [only, ...others] = holding(
    rows.map(({ listing }) => listing.sessionId),
    part,
  );
  if (!only) throw noSuchMeeting(clip(part, 200));
  if (isFinal && looksWhole)
    throw new GistreeError(
      'not_found',
      `${noSuchMeeting(part).message}. Give all of the id: ${someOf([only, ...others])}`,
    );
  if (others.length)
    throw new GistreeError('usage', `"${part}" is part of several session ids: ${someOf([only, ...others])}`);
  return only;
}

export async function resolveSeries(archive: OpenArchive, part: string): Promise<string> {
  const rows = await archive.keep(meetingListOf).rows();
  const names = [...new Set(rows.flatMap(({ listing }) => listing.series ?? []))];
  if (names.includes(part)) return part;
  const same = names.filter((name) => keyOf(name) === keyOf(part));
  const [only, ...others] = same.length ? same : holding(names, part);
  if (only && !others.length) return only;
  if (only) throw new GistreeError('usage', `"${part}" is part of several series: ${someOf([only, ...others])}`);
  throw new GistreeError('not_found', `The archive has no series "${part}"; it has ${someOf(names) || 'none'}`);
}

export function checkPeriod(from: string | undefined, to: string | undefined): void {
  if (from && to && from > to) throw new GistreeError('usage', `The period ends on ${to}, before it starts on ${from}`);
}

/** The same filter, with whole names for its series and its meeting, and the aliases of its person. */
export async function resolveScope<Filter extends Scope & { speaker?: string; owner?: string }>(
  archive: OpenArchive,
  filter: Filter,
): Promise<Filter & WithAliases> {
  const { series, meeting, speaker, owner = speaker } = filter;
  return {
    ...filter,
    ...(owner && { aliases: (await readAliases(archive.store)).labelsLike(owner) }),
    ...(series && { series: await resolveSeries(archive, series) }),
    ...(meeting && { meeting: await resolveMeeting(archive, meeting) }),
  };
}
