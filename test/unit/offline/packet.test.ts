import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../support/cli.ts';
import { CASES, open } from '../../support/library.ts';

test.for(['negated-decision', 'in-call-chores'])('%s has no decision and no task', async (name) => {
  const archive = await open();
  const { items } = await archive.run(join(CASES, name));
  const records = await Promise.all(items.map(({ sessionId }) => archive.meeting(sessionId)));
  expect(records).not.toEqual([]);
  expect(records.flatMap(({ decisions, actionItems }) => [...decisions, ...actionItems])).toEqual([]);
});

test('the summary says that it is extracted, and shows an unsure decision with its link', async () => {
  const out = scratch();
  const talk = "Ines Varga: The vans are old.\nPavel Okoro: We'll go with Norvan, unless the second quote is lower.\n";
  const { items } = await (await open(out)).run(scratch({ 'fleet.txt': talk }));
  const summary = readFileSync(
    join(out, 'packets', `${items[0].sessionId}-transcript-output`, '01-summary.md'),
    'utf8',
  );
  expect(summary).toMatch(/These notes are extracted .* `--engine openai`/);
  expect(summary).toMatch(/Unsure, but worth checking:\n\n- .*go with Norvan, unless .*\]\(.+\)/);
});
