import { type Aliases, peopleOf, type Ruling, rulingFor, suggestionsFor } from '@gistree/across/people';
import type { People, PeopleFilter, Person } from '@gistree/across/schema';
import { nameKeyOf } from '@gistree/search/names';
import type { OpenArchive } from '../archive/open-archive.ts';
import { addRuling, readAliases } from '../told/aliases.ts';
import { finderOf } from './finder.ts';
import { resolveScope } from './resolve.ts';

function pageOf(everyone: Person[], aliases: Aliases, isWanted: (person: Person) => boolean): People {
  const items = everyone.filter(isWanted);
  const wanted = new Set(items.map(({ name }) => name));
  return {
    items,
    suggestions: suggestionsFor(everyone, aliases).filter(({ names }) => names.some((name) => wanted.has(name))),
    changes: aliases.rulings.map(({ action, names, at, by }) => ({ action, names, at, by })),
  };
}

export async function listPeople(archive: OpenArchive, filter: PeopleFilter): Promise<People> {
  const uses = await archive.keep(finderOf).index.labels(await resolveScope(archive, filter));
  const [aliases, { q }] = [await readAliases(archive.store), filter];
  const isWanted = ({ labels }: Person): boolean => !q || labels.some((one) => nameKeyOf(one).includes(nameKeyOf(q)));
  return pageOf(peopleOf(uses, aliases), aliases, isWanted);
}

export async function ruleOnPeople(
  archive: OpenArchive,
  action: Ruling['action'],
  names: string[],
  by: string,
): Promise<People> {
  const uses = await archive.keep(finderOf).index.labels({});
  const [labels, at] = [uses.map(({ label }) => label), new Date().toISOString()];
  const aliases = await addRuling(archive.store, (before) => ({ ...rulingFor(action, names, labels, before), at, by }));
  const concerned = [...names, ...(aliases.rulings.at(-1)?.apart ?? [])].map((name) => aliases.idOf(name));
  return pageOf(peopleOf(uses, aliases), aliases, (person) =>
    person.labels.some((label) => concerned.includes(aliases.idOf(label))),
  );
}
