import { countTokens } from '@gistree/core';
import { expect, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { setUp } from '../support/library.ts';

test('a history follows a discussion that has stopped naming its subject, and no further', async () => {
  const named = (index: number) =>
    `Ada Brook: The Heron culvert came up, and culvert drawing ${index} is with the Heron people.`;
  const aside =
    'Bo Lund: The water rose over the lane twice in the spring, and the neighbours had to walk around by the church.';
  const talk = Array.from({ length: 8 }, () => `${aside}\nCy Dorn: That culvert is older than any of us.`);
  const { archive, run } = await setUp({
    '2025-03-03 Works.txt': [named(1), named(2), inventMeeting(1, 1500)].join('\n'),
    '2025-03-10 Works.txt': [
      ...[named(3), ...talk, 'Ada Brook: I would prefer a wider culvert, made of stone.'],
      ...[inventMeeting(2, 1500), 'Ada Brook: No objections to the picnic, then.'],
    ].join('\n'),
  });
  await run();
  const { entries, markdown } = await archive.history('Heron');
  expect(entries.map(({ date }) => date)).toEqual(['2025-03-03', '2025-03-10']);
  expect([markdown.includes('made of stone'), markdown.includes('picnic')]).toEqual([true, false]);
});

test("a brief has all of the last day's meetings, puts forgotten tasks last, and keeps its budget", async () => {
  const weeks = Array.from({ length: 8 }, (_, index) => [
    `2025-02-1${index} Works.txt`,
    `Bo Lund: Week ${index} was calm.`,
  ]);
  const { archive, run } = await setUp({
    '2025-01-06 Works.txt': 'Ada Brook: I will repaint the signpost.\nBo Lund: I will order the gravel by Friday.',
    ...Object.fromEntries(weeks),
    '2025-03-03 Works.txt': `Cy Dorn: I will mend the gate.\nAda Brook: We decided to close the ford.\n${inventMeeting(3, 300)}`,
    '2025-03-03 Works breakout.txt': 'Dee Park: I will measure the culvert.',
  });
  await run({ series: 'works' });
  const brief = await archive.brief('works', { asOf: '2025-03-09' });
  expect([brief.last.title, ...brief.sameDay.map(({ title }) => title)]).toEqual(['Works', 'Works breakout']);
  expect(brief.markdown).toMatch(
    /Open action[\s\S]*Overdue.*gravel[\s\S]*gate[\s\S]*decisions[\s\S]*ford[\s\S]*Older action.*\n\n.*signpost/,
  );

  const gate = brief.people.flatMap(({ items }) => items).find(({ text }) => text.includes('gate'));
  await archive.mark(gate.key, { status: 'dismissed' });
  const pages = [await archive.brief('works'), await archive.digest({ from: '2025-03-01', to: '2025-03-09' })];
  expect(pages.map(({ markdown }) => [markdown.includes(gate.key), markdown.includes('measure the')])).toEqual([
    [false, true],
    [false, true],
  ]);
  const short = await archive.brief('works', { maxTokens: 300 });
  expect([countTokens(short.markdown) <= 300, short.markdown]).toEqual([
    true,
    expect.stringContaining(`${short.omitted} entries`),
  ]);
});
