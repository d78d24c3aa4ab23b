// What work costs in requests to a bucket. The benchmark counts the same at 1,000 and 10,000 meetings.
import { KEYS } from '@gistree/pipeline';
import { acceptJob, itemsOf } from '@gistree/pipeline/jobs';
import { expect, onTestFinished, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { carryOut } from '../support/jobs.ts';
import { open, useEnvironment } from '../support/library.ts';
import { startProxy } from '../support/proxy.ts';
import { minio } from '../support/shared.ts';
import { contentsOf, putAll } from '../support/stores.ts';

const MEETINGS = 30;
const nameOf = (index: number) => `2024-0${1 + (index % 3)}-${10 + Math.floor(index / 3)} subject ${100 + index}`;
const idOf = (index: number) => nameOf(index).replace(' ', '-00-00-').replace(' ', '-');
const chatOf = (index: number) => `00:00:20\tBo Lindgren:\tThe link for room ${index}.\n00:01:10\tDana Wu:\tThanks.\n`;

test('the cost of a batch follows its work, and not the archive', async () => {
  useEnvironment(minio.env);
  const proxy = await startProxy(minio.port);
  onTestFinished(proxy.close);
  const [source, out] = [minio.newLocation(), minio.newLocation()];
  const indexes = [...Array(MEETINGS).keys()];
  await putAll(source, [
    ...indexes.map((index): [string, string] => [`plain/${nameOf(index)}.txt`, inventMeeting(index, 150)]),
    ...Array.from({ length: 100 }, (_, index): [string, string] => [`pictures/${index}.png`, 'x']),
  ]);
  /** Each time in a process that has just started. */
  const count = async (work) => {
    // Leases are renewed by the clock, which would make the count depend on the machine's speed.
    const archive = await open(out, { s3: { endpoint: proxy.url }, leaseMilliseconds: 600_000 });
    return proxy.count(() => work(archive));
  };
  const job = (from = source) =>
    count(async (archive) =>
      carryOut(archive, await acceptJob(archive.store, { kind: 'meetings', options: {}, source: from })),
    );
  const archive = await open(out);
  await archive.prepare();

  const first = await job();
  expect(first.value.counts).toMatchObject({ completed: MEETINGS, skipped: 100 });
  // What was removed is listed once a second.
  expect(first.total - first.kinds['LIST removed']).toBeLessThanOrEqual(60 + 32 * MEETINGS);

  const night = await job();
  expect(night.value.counts).toMatchObject({ unchanged: MEETINGS, total: MEETINGS + 100 });
  expect(night.total).toBeLessThanOrEqual(30);
  expect((await count((one) => one.run(source))).total).toBeLessThanOrEqual(30);

  // A file of another kind makes neighbours of all in its folder, and none is fetched for that.
  await putAll(source, [['plain/2024-01-31 other.md', inventMeeting(99, 150)]]);
  const withOne = await job();
  expect([withOne.value.counts.completed, withOne.kinds['GET plain']]).toEqual([1, 2]);
  expect(withOne.total).toBeLessThanOrEqual(night.total + 60);

  const calls = indexes.slice(0, 8).flatMap((index): [string, string][] => [
    [`calls/2024-03-0${index + 1}/transcript.txt`, inventMeeting(200 + index, 150)],
    [`calls/2024-03-0${index + 1}/chat.txt`, chatOf(index)],
  ]);
  await archive.run(await putAll(source, calls));
  await archive.run(source);
  const grouped = await job();
  expect(grouped.value.counts).toMatchObject({ unchanged: MEETINGS + 9, skipped: 108 });
  expect(grouped.total).toBeLessThanOrEqual(30);

  const single = await job(`${source}/plain/${nameOf(0)}.txt`);
  expect(
    Object.entries(single.kinds).filter(([kind]) => /^LIST (meetings|sources|packets)|summary/.test(kind)),
  ).toEqual([['LIST meetings', 1]]);

  const page = await count((one) => one.list({ limit: 3 }));
  expect([page.value.total, page.value.items, page.kinds['GET catalogue']]).toEqual([
    MEETINGS + 9,
    (await archive.list()).items.slice(0, 3),
    2,
  ]);

  const removal = await count((one) => one.remove(idOf(4)));
  expect(removal.kinds['GET sources']).toBe(1);
  expect(removal.total).toBeLessThanOrEqual(100);
  expect([...(await contentsOf(out))].filter((entry) => entry.join().includes(idOf(4))).map(([key]) => key)).toEqual(
    [],
  );

  // The summary is never believed over the store, and may be damaged.
  await archive.store.delete([KEYS.packetIndex(idOf(7))]);
  expect((await archive.run(source)).counts).toMatchObject({ completed: 1, unchanged: MEETINGS + 7 });
  await archive.store.put(KEYS.shard(''), '{');
  expect((await job()).value.counts).toMatchObject({ completed: 0, unchanged: MEETINGS + 8 });
  const last = await job();
  expect(last.total).toBeLessThanOrEqual(30);

  const items = [];
  for await (const item of itemsOf(archive, first.value, 95)) items.push(item.status);
  expect(items).toEqual([...Array(5).fill('skipped'), ...Array(MEETINGS).fill('completed')]);
});
