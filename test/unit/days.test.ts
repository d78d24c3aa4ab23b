import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUp } from '../support/library.ts';

const TASKS =
  'Ira Voss: The sink leaks.\nPell Ander: I will fix the sink by tomorrow.\nIra Voss: I will buy a bucket by Friday.\n';

async function meetingOf(text, options) {
  const { archive, run } = await setUp({ 'sink.txt': text });
  const [{ sessionId }] = (await run(options)).items;
  const deadlines = async () => (await archive.meeting(sessionId)).actionItems.map(({ due }) => due);
  return { archive, deadlines };
}

test.for([
  ['2026-09-10T17:30:00-07:00', {}],
  ['2026-09-10T06:30:00+10:00', {}],
  ['2026-09-10T17:30:00-07:00', { timezone: 'Asia/Tokyo' }],
  ['2026-09-11T00:30:00Z', { timezone: 'America/Los_Angeles' }],
])('deadlines count from the local day of %s, with %j', async ([date, options]) => {
  const { archive, deadlines } = await meetingOf(`Date: ${date}\n\n${TASKS}`, options);
  expect(await deadlines()).toEqual(['2026-09-11', '2026-09-11']);
  // From the archive alone.
  expect((await archive.run([], { force: true })).counts.completed).toBe(1);
  expect(await deadlines()).toEqual(['2026-09-11', '2026-09-11']);
});

test('in a chat of many days, a deadline counts from the day of its message', async () => {
  const { deadlines } = await meetingOf(
    [
      '17/03/2026, 21:00 - Ira Voss: The kiln is cold again.',
      '17/03/2026, 21:03 - Pell Ander: I will call the engineer by Friday.',
      '14/04/2026, 09:00 - Ira Voss: I will buy a bucket by tomorrow.',
    ].join('\n'),
  );
  expect(await deadlines()).toEqual(['2026-03-20', '2026-04-15']);
});

test.for(['', '2026/March', '2026/March/17', '2026/March/17/sink.txt'])(
  'folders for the year, month and day date a meeting when "%s" is named',
  async (named) => {
    const { archive, sources } = await setUp({ '2026/March/17/sink.txt': TASKS });
    expect((await archive.run(join(sources, named))).items[0].sessionId).toMatch(/^2026-03-17-/);
  },
);
