// Items as people and later meetings leave them. Nothing here needs the index.
import { SURE } from '@gistree/core';
import type { FollowUp, TrackedItem } from './schema.ts';

export { itemsOf, type MeetingFiles, viewerLink } from './entries.ts';

/** An item before later meetings are heard. */
export type MarkedItem = Omit<TrackedItem, 'followUps' | 'suggested'>;

/** What a meeting says of the item that an earlier one has under an id. */
export interface Sequel {
  sessionId: string;
  id: string;
  followUp: FollowUp;
}

/** The engine is sure of it, or a person has taken it up. */
export const isClear = ({ confidence, changes }: MarkedItem): boolean => confidence >= SURE || changes.length > 0;

export const settles = ({ relation }: FollowUp): boolean => relation === 'done' || relation === 'reversed';

/** `all` is in order of date. What comes after a task's end is about the next such task. */
export function followedUp(item: MarkedItem, all: readonly FollowUp[]): TrackedItem {
  const end = all.findIndex(settles);
  const [followUps, last] = [all.slice(0, end < 0 ? undefined : end + 1), all[end]];
  const isAnswered = item.status !== 'open' || item.changes.some(({ overrules }) => overrules === last?.sessionId);
  const suggested = !last || isAnswered ? null : last.relation === 'done' ? 'done' : 'reversed';
  return { ...item, suggested, followUps };
}

export const SEEMS: Record<FollowUp['relation'], string> = {
  done: 'Seems done',
  reversed: 'Seems reversed',
  repeated: 'Said again',
  mentioned: 'Came up again',
};

/** The one follow-up to show with an open item. */
export function latestOn({ status, followUps, suggested }: TrackedItem): FollowUp | undefined {
  if (status !== 'open') return undefined;
  return (
    followUps.findLast(({ relation }) => relation === 'repeated' || relation === suggested) ??
    followUps.findLast(({ relation }) => relation === 'mentioned')
  );
}

/** What a reader must know beside an item's words, as plain text. */
export const remarksOn = (item: MarkedItem): string[] =>
  [
    item.due && `due ${item.due}`,
    item.status !== 'open' && `marked ${item.status}`,
    !isClear(item) && 'unsure',
    !item.isFound && 'no longer found in its meeting',
    item.note && `note: ${item.note}`,
  ].flatMap((remark) => remark || []);
