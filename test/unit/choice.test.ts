import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { withModel } from '../support/model-runs.ts';

const DAYS = { '2026-03-02': 'Garden club', '2026-03-09': 'Garden club', '2026-03-16': 'Board' };

async function archived() {
  const { server, archive } = await withModel({});
  for (const [day, series] of Object.entries(DAYS)) {
    const sources = scratch({ [`${day} Talk.txt`]: `Ann: It is ${day}.\nBob: I will repaint the shed by Friday.\n` });
    await archive.run(sources, { series });
    rmSync(sources, { recursive: true });
  }
  const records = () => Promise.all(Object.keys(DAYS).map((day) => archive.meeting(`${day}-00-00-talk`)));
  return { archive, records, calls: server.calls };
}

test.each([
  [{ meeting: '2026-03-09-00-00-talk' }, [false, true, false], 1],
  [{ meeting: '03-16' }, [false, false, true], 1],
  // One more call judges what the second says of the first.
  [{ series: 'garden' }, [true, true, false], 3],
  [{ from: '2026-03-09', to: '2026-03-16' }, [false, true, true], 2],
  [{ series: 'Garden club', from: '2026-03-03' }, [false, true, false], 1],
])('%j is upgraded from the archive alone, once, and keeps its series', async (choice, expected, needed) => {
  const { archive, records, calls } = await archived();
  const count = expected.filter(Boolean).length;
  expect((await archive.run([], { ...choice, engine: 'openai', dryRun: true })).usage.calls).toBe(needed);
  expect((await archive.run([], { ...choice, engine: 'openai' })).counts.completed).toBe(count);
  expect((await archive.run([], { ...choice, engine: 'openai' })).counts.unchanged).toBe(count);
  expect((await records()).map(({ engine }) => engine === 'openai')).toEqual(expected);
  expect((await records()).map(({ series }) => series)).toEqual(Object.values(DAYS));
  expect(calls).toHaveLength(needed);
});

test('a choice that is empty, ambiguous or beside a source is refused', async () => {
  const { archive } = await archived();
  await archive.remove('2026-03-16-00-00-talk');
  await expect(archive.run([], { meeting: '2026-03-16-00-00-talk' })).rejects.toMatchObject({ code: 'not_found' });
  await expect(archive.run([], { meeting: 'talk' })).rejects.toThrow(/several session ids/);
  await expect(archive.run([], { series: 'chess' })).rejects.toThrow(/no series "chess"/);
  await expect(archive.run([], { from: '2027-01-01' })).rejects.toThrow(/No meeting/);
  await expect(archive.run(scratch(), { to: '2027-01-01' })).rejects.toThrow(/take no source/);
});
