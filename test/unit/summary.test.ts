import { KEYS } from '@gistree/pipeline';
import { openStore } from '@gistree/storage';
import { expect, test } from 'vitest';
import { Shards, siftShards } from '../../packages/pipeline/src/archive/shards.ts';
import { portionsOf } from '../../packages/pipeline/src/sources/portions.ts';
import { listKeys } from '../../packages/pipeline/src/store/json.ts';
import { scratch } from '../support/cli.ts';

test('a long listing is planned in portions, which are cut between the highest folders', async () => {
  const files = ['2023', '2024', '2025'].flatMap((year) =>
    ['a', 'b', 'c'].flatMap((day) => ['chat', 'talk'].map((name) => ({ place: `/calls/${year}/${day}/${name}.txt` }))),
  );
  const sizesOf = async (most: number) => {
    const portions = [];
    for await (const portion of portionsOf(files, most)) portions.push(portion);
    expect(portions.flat()).toEqual(files);
    return portions.map(({ length }) => length);
  };
  expect([await sizesOf(18), await sizesOf(9), await sizesOf(3)]).toEqual([[18], [6, 6, 6], Array(9).fill(2)]);
});

test('a shard that has grown is cut, and every entry is still found', async () => {
  const store = await openStore(scratch());
  const places = Array.from({ length: 6500 }, (_, index) => `/raw/${(index * 7919) % 6500}.txt`);
  for (const some of [places.slice(0, 4100), places.slice(4100)]) {
    const shards = new Shards(store);
    for (const place of some) await shards.change(place, { survey: { stamp: place, survey: null } });
    await shards.save();
  }
  const shards = new Shards(store);
  const stamps = await Promise.all(places.map(async (place) => (await shards.read(place))?.survey.stamp));
  expect([stamps, (await listKeys(store, KEYS.shards)).length]).toEqual([places, 2]);

  let kept = 0;
  for await (const _ of siftShards(store, ({ place }) => place === places[9])) kept++;
  expect([kept, await new Shards(store).read(places[9])]).toEqual([6499, undefined]);
});
