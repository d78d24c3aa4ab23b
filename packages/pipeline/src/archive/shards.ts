// The summary as it is stored: its entries in the order of their places, cut into shards.
import { at, compareText, type Store } from '@gistree/core';
import { z } from 'zod';
import { listKeys, readReplaceable, writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { keptSurveySchema, ledgerSchema } from './ledger.ts';
import { briefStateSchema } from './state.ts';

/** A shard that has grown to twice this is cut. */
const ENTRIES_PER_SHARD = 2000;

/** A `mark` is that of the object's stamp when it was copied. The copy counts only while the store lists that stamp. */
const entrySchema = z.object({
  place: z.string(),
  ledger: z.object({ mark: z.number(), value: ledgerSchema }).optional(),
  states: z.array(z.object({ mark: z.number(), value: briefStateSchema })).optional(),
  survey: keptSurveySchema.optional(),
});
const shardSchema = z.array(entrySchema);
/** The first place of each shard but the first, in order. */
const boundsSchema = z.array(z.string());

export type SummaryEntry = z.infer<typeof entrySchema>;

interface Shard {
  version: string | null;
  entries: Map<string, SummaryEntry>;
  isChanged: boolean;
}

/** Shards are read when first needed. Writers need no lease: whoever loses a race loses only copies. */
export class Shards {
  private bounds: Promise<string[]> | undefined;
  private readonly open = new Map<string, Promise<Shard>>();

  constructor(private readonly store: Store) {}

  async read(place: string): Promise<SummaryEntry | undefined> {
    return (await this.shardOf(place)).entries.get(place);
  }

  async change(place: string, facts: Partial<SummaryEntry>): Promise<void> {
    const shard = await this.shardOf(place);
    shard.entries.set(place, { ...shard.entries.get(place), ...facts, place });
    shard.isChanged = true;
  }

  async save(): Promise<void> {
    const cuts: string[] = [];
    for (const [bound, opening] of this.open) {
      const { version, entries, isChanged } = await opening;
      if (!isChanged) continue;
      const kept = [...entries.values()].sort((a, b) => compareText(a.place, b.place));
      while (kept.length >= 2 * ENTRIES_PER_SHARD) {
        const last = kept.splice(-ENTRIES_PER_SHARD);
        cuts.push(at(last, 0).place);
        await writeJson(this.store, KEYS.shard(at(last, 0).place), last);
      }
      // Conditional, so that it brings back nothing that a removal has just taken out.
      await this.store.putIf(KEYS.shard(bound), JSON.stringify(kept), version);
    }
    if (cuts.length)
      await writeJson(this.store, KEYS.shardBounds, [...(await this.readBounds()), ...cuts].sort(compareText));
  }

  private async readBounds(): Promise<string[]> {
    return (await readReplaceable(this.store, KEYS.shardBounds, boundsSchema))?.value ?? [];
  }

  private async shardOf(place: string): Promise<Shard> {
    this.bounds ??= this.readBounds();
    const bound = (await this.bounds).findLast((first) => compareText(first, place) <= 0) ?? '';
    const shard = this.open.get(bound) ?? this.readShard(bound);
    this.open.set(bound, shard);
    return shard;
  }

  private async readShard(bound: string): Promise<Shard> {
    const found = await readReplaceable(this.store, KEYS.shard(bound), shardSchema);
    const entries = new Map(found?.value?.map((entry) => [entry.place, entry]));
    return { version: found?.version ?? null, entries, isChanged: false };
  }
}

/** Takes some entries out of the summary, a shard at a time, and gives the others. */
export async function* siftShards(store: Store, isOut: (entry: SummaryEntry) => boolean): AsyncIterable<SummaryEntry> {
  for (const key of await listKeys(store, KEYS.shards)) {
    const found = await readReplaceable(store, key, shardSchema);
    if (!found) continue;
    const kept = found.value?.filter((entry) => !isOut(entry)) ?? [];
    const isClean =
      kept.length === found.value?.length || (await store.putIf(key, JSON.stringify(kept), found.version));
    if (!isClean) await store.delete([key]);
    yield* kept;
  }
}
