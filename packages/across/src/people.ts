// Which labels are one person: by their spelling, and then by what people have told us.
import { at, compareText, GistreeError, groupBy } from '@gistree/core';
import type { LabelUse } from '@gistree/search';
import { bareNameOf, folded, isNear, isUnnamed, nameKeyOf, personKeyOf } from '@gistree/search/names';
import { z } from 'zod';
import type { People, Person } from './schema.ts';

const LATEST_MEETINGS = 20;

export const rulingSchema = z.object({
  action: z.enum(['merge', 'split']),
  names: z.array(z.string()),
  /** For a split: the labels that leave their person. `alone` if other spellings of the same name stay behind. */
  leaving: z.array(z.object({ label: z.string(), alone: z.boolean() })).default([]),
  /** For a split: labels of people who are not to be suggested as one. */
  apart: z.array(z.string()).default([]),
  at: z.string(),
  by: z.string(),
});

export type Ruling = z.infer<typeof rulingSchema>;

/** The rulings, played in order. */
export class Aliases {
  /** From a name's key, or from `=` and one exact label, to a person's id. A key that is not here is its own id. */
  private readonly ids = new Map<string, string>();

  constructor(readonly rulings: readonly Ruling[]) {
    for (const [index, { action, names, leaving }] of rulings.entries()) {
      for (const { label, alone } of leaving)
        this.ids.set(alone ? `=${label}` : personKeyOf(label), `${index}:${label}`);
      if (action === 'split') continue;
      const [target, joined] = [this.idOf(at(names, 0)), names.map((name) => this.idOf(name))];
      for (const [unit, id] of this.ids) if (joined.includes(id)) this.ids.set(unit, target);
      for (const id of joined) if (!this.ids.has(id)) this.ids.set(id, target);
    }
  }

  idOf(label: string): string {
    const key = personKeyOf(label);
    return this.ids.get(`=${label}`) ?? this.ids.get(key) ?? key;
  }

  /** The name that the latest merge gave to this label's person, if any did. */
  chosenNameOf(label: string): string | undefined {
    const id = this.idOf(label);
    return this.rulings.findLast(({ action, names }) => action === 'merge' && this.idOf(at(names, 0)) === id)?.names[0];
  }

  /** The merged labels of everyone who has `part` in one of them. */
  labelsLike(part: string): string[] {
    const merged = this.rulings.flatMap(({ action, names }) => (action === 'merge' ? names : []));
    const fits = (label: string): boolean =>
      personKeyOf(label) === personKeyOf(part) || (!isUnnamed(label) && nameKeyOf(label).includes(nameKeyOf(part)));
    const ids = new Set(merged.filter(fits).map((label) => this.idOf(label)));
    return [...new Set(merged.filter((label) => ids.has(this.idOf(label))))];
  }

  /** What to call the person who has these labels, of which the first is the most used. */
  nameOf(labels: readonly string[]): string {
    const label = this.chosenNameOf(at(labels, 0)) ?? at(labels, 0);
    const bare = bareNameOf(label);
    // Two people who were split keep what tells them apart.
    const isTold = this.rulings.some(
      ({ apart }) => apart.includes(label) && apart.some((other) => other !== label && bareNameOf(other) === bare),
    );
    return this.idOf(bare) === this.idOf(label) && !isTold ? bare : label;
  }
}

/** Of two labels that are used as often, the one with both cases and its accents makes the better name. */
const careOf = (label: string): number =>
  2 * Number(/\p{Lu}\p{Ll}/u.test(label)) + Number(folded(label) !== label.toLowerCase());

export function peopleOf(uses: readonly LabelUse[], aliases: Aliases): Person[] {
  const ordered = uses.toSorted(
    (a, b) =>
      b.sessionIds.length - a.sessionIds.length || careOf(b.label) - careOf(a.label) || compareText(a.label, b.label),
  );
  const people = [...groupBy(ordered, ({ label }) => aliases.idOf(label)).values()].map((own): Person => {
    const labels = own.map(({ label }) => label);
    const sessionIds = [...new Set(own.flatMap((use) => use.sessionIds))].sort().reverse();
    return {
      ...{ name: aliases.nameOf(labels), labels, isUnnamed: labels.every(isUnnamed), meetings: sessionIds.length },
      sessionIds: sessionIds.slice(0, LATEST_MEETINGS),
      openItems: own.reduce((count, { openItems }) => count + openItems, 0),
    };
  });
  return people.sort(
    (a, b) => Number(a.isUnnamed) - Number(b.isUnnamed) || b.meetings - a.meetings || compareText(a.name, b.name),
  );
}

/** Why two names, as lists of words with the shorter first, may be one person's. */
function likenessOf(short: string[], long: string[]): string | null {
  const [first, last] = [at(long, 0), at(long, long.length - 1)];
  const joined = short.join('');
  if (joined === long.join('')) return 'the same letters';
  if (short.length === long.length && short.toSorted().join() === long.toSorted().join()) return 'the same words';
  if (short.length < long.length && short.every((word) => long.includes(word)))
    return short[0] === first || short.length > 1 || joined === last ? 'one name is a part of the other' : null;
  if (long.length < 2) return null;
  if (last.length > 3 && joined === first.charAt(0) + last) return 'an initial and the surname';
  if (short.length !== long.length) return null;
  const isAlike = (word: string, index: number): boolean => {
    const other = at(long, index);
    return isNear(word, other) || word.startsWith(other) || other.startsWith(word);
  };
  return short.every(isAlike) && short.some((word) => word.length > 2 && long.includes(word))
    ? 'nearly the same spelling'
    : null;
}

export function suggestionsFor(people: readonly Person[], aliases: Aliases): People['suggestions'] {
  const settled = aliases.rulings.map(({ apart }) => new Set(apart.map((label) => aliases.idOf(label))));
  const names = people.flatMap((person, rank) =>
    [...new Set(person.labels.filter((label) => !isUnnamed(label)).map(personKeyOf))].map((key) => {
      return { person, rank, id: aliases.idOf(at(person.labels, 0)), words: key.split(' ') };
    }),
  );
  // Only names that share a word or their last letters are compared, so that thousands of people are quick.
  const hooks = names.flatMap((name) => [...name.words, name.words.join('').slice(-4)].map((hook) => ({ hook, name })));
  const found = new Map<string, People['suggestions'][number] & { rank: number }>();
  for (const group of groupBy(hooks, ({ hook }) => hook).values()) {
    for (const [index, { name: a }] of group.entries()) {
      for (const { name: b } of group.slice(index + 1)) {
        const [short, long] = a.words.length < b.words.length ? [a, b] : [b, a];
        const reason = a.id !== b.id && likenessOf(short.words, long.words);
        if (!reason || settled.some((ids) => ids.has(a.id) && ids.has(b.id))) continue;
        found.set(`${a.rank} ${b.rank}`, { names: [long.person.name, short.person.name], reason, rank: a.rank });
      }
    }
  }
  return [...found.values()].sort((a, b) => a.rank - b.rank).map(({ names, reason }) => ({ names, reason }));
}

function checkKnown(name: string, labels: readonly string[]): void {
  if (labels.some((label) => personKeyOf(label) === personKeyOf(name))) return;
  const like = labels.filter((label) => nameKeyOf(label).includes(nameKeyOf(name))).slice(0, 5);
  const hint = like.length
    ? `give a whole label, such as "${like.join('" or "')}"`
    : '`gistree people` lists the labels';
  throw new GistreeError('not_found', `Nobody is labelled "${name}": ${hint}`);
}

/** A name that is typed in another letter case stands for the label, or the bare name, that the archive has. */
function spellingOf(name: string, labels: readonly string[]): string {
  const known = [...labels, ...labels.map(bareNameOf)];
  return known.includes(name) ? name : (known.find((label) => folded(label) === folded(name)) ?? name);
}

/** What to store for a merge or a split of the `typed` names, among all the archive's `labels`. */
export function rulingFor(
  action: Ruling['action'],
  typed: string[],
  labels: readonly string[],
  aliases: Aliases,
): Omit<Ruling, 'at' | 'by'> {
  for (const name of typed) checkKnown(name, labels);
  // A merge may give its person a better spelling.
  const names = typed.map((name) => {
    const spelling = spellingOf(name, labels);
    return action === 'merge' && careOf(name) > careOf(spelling) ? name : spelling;
  });
  if (action === 'merge') return { action, names, leaving: [], apart: [] };
  const fellowsOf = (name: string): string[] => labels.filter((label) => aliases.idOf(label) === aliases.idOf(name));
  const isSameName = (a: string, b: string): boolean => personKeyOf(a) === personKeyOf(b);
  if (names.length > 1) {
    const leaving = names.flatMap((label, index) => {
      const earlier = names.slice(0, index).filter((other) => aliases.idOf(other) === aliases.idOf(label));
      return earlier.length ? [{ label, alone: earlier.some((other) => isSameName(other, label)) }] : [];
    });
    const stray = leaving.find(({ label, alone }) => alone && !labels.includes(label))?.label;
    if (stray)
      throw new GistreeError('not_found', `Nobody is labelled "${stray}": give "${fellowsOf(stray).join('" or "')}"`);
    return { action, names, leaving, apart: names };
  }
  const label = at(names, 0);
  const others = fellowsOf(label).filter((other) => other !== label);
  const stranger = others.find((other) => !isSameName(other, label));
  if (!stranger && (!others.length || !labels.includes(label)))
    throw new GistreeError(
      'usage',
      `"${label}" is not one of several labels of a person, so there is nothing to split`,
    );
  return { action, names, leaving: [{ label, alone: !stranger }], apart: [label, stranger ?? at(others, 0)] };
}
