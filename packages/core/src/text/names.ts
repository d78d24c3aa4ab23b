import { groupBy } from '../lists.ts';

/** What people put after their name in a call: "Jay || Acme Labs", "Ann (she/her)", "Chris - Base", "ivo @ ambire". */
const AFTER_NAME = /(?<=\S) *(?:[|｜(（[]| [-–—@/·] ).*/s;

/** The person's name in a speaker's label. */
export function nameIn(label: string): string {
  const name = label.replace(AFTER_NAME, '');
  return /\p{L}.*\p{L}/u.test(name) ? name : label;
}

/** What prose calls each label. Where two people would have one name, they keep their labels. */
export function namesOf(labels: readonly string[]): Map<string, string> {
  const bearers = groupBy(labels, (label) => nameIn(label).toLowerCase());
  const isShared = (label: string): boolean => (bearers.get(nameIn(label).toLowerCase())?.length ?? 0) > 1;
  return new Map(labels.map((label) => [label, isShared(label) ? label : nameIn(label)]));
}
