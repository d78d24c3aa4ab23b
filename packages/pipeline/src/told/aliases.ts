// What people have said of who is who: one list, only ever added to.

import { Aliases, type Ruling, rulingSchema } from '@gistree/across/people';
import type { Store } from '@gistree/core';
import { z } from 'zod';
import { readJson, updateJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';

const rulingsSchema = z.array(rulingSchema);

export const readAliases = async (store: Store): Promise<Aliases> =>
  new Aliases((await readJson(store, KEYS.people, rulingsSchema)) ?? []);

/** `rule` runs again if another writer came between. */
export const addRuling = async (store: Store, rule: (aliases: Aliases) => Ruling): Promise<Aliases> =>
  new Aliases(
    await updateJson(store, KEYS.people, rulingsSchema, (all) => [...(all ?? []), rule(new Aliases(all ?? []))]),
  );

/** Drops the labels, such as "Speaker 1", that belong to these meetings alone. */
export async function forgetInAliases(store: Store, sessionIds: ReadonlySet<string>): Promise<void> {
  if (!(await store.has(KEYS.people))) return;
  const stays = (label: string): boolean => !sessionIds.has(label.slice(label.lastIndexOf('@') + 1));
  await updateJson(store, KEYS.people, rulingsSchema, (all) =>
    (all ?? []).flatMap((ruling) => {
      const [names, apart] = [ruling.names.filter(stays), ruling.apart.filter(stays)];
      const leaving = ruling.leaving.filter(({ label }) => stays(label));
      return names.length > (ruling.action === 'merge' ? 1 : 0) ? [{ ...ruling, names, apart, leaving }] : [];
    }),
  );
}
