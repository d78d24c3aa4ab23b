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

test('a history has a proposed figure, and a conclusion that was typed in the chat', async () => {
  const named = (index: number) => `Ada Brook: The Heron culvert came up, and culvert drawing ${index} is with Heron.`;
  const talk = Array(8).fill('Cy Dorn: That culvert is older than any of us, and the lane floods every spring.');
  const said = [
    named(3),
    ...talk,
    'Bo Lund: If we raise the culvert to a height of 90 centimetres, the lane stays dry.',
  ];
  const cues = [...said, ...inventMeeting(2, 1500).split('\n').filter(Boolean)].map((text, index) => {
    const time = new Date(index * 10_000).toISOString().slice(11, 19);
    return `${time}.000 --> ${time}.900\n${text}\n`;
  });
  const { archive, run } = await setUp({
    '2025-03-03 Works.txt': [named(1), named(2), inventMeeting(1, 1500)].join('\n'),
    '2025-03-10 Works/transcript.vtt': `WEBVTT\n\n${cues.join('\n')}`,
    '2025-03-10 Works/chat.txt': [
      "00:01:33\tDee Park:\tLet's keep the culvert as it is until the autumn",
      "00:01:34\tDee Park:\tLet's keep the picnic short",
    ].join('\n'),
  });
  await run();
  const { markdown } = await archive.history('Heron');
  expect(['90 centimetres', 'until the autumn', 'picnic'].filter((words) => markdown.includes(words))).toEqual([
    '90 centimetres',
    'until the autumn',
  ]);
});

test('a history of a number ends where another number comes up', async () => {
  const { archive, run } = await setUp({
    '2025-03-03 Works.txt': [
      'Ada Brook: Next is permit 4410, for the culvert.',
      'Bo Lund: Permit 4410 came in on Monday.',
      'Cy Dorn: Is anyone against? No objections, and that brings us to permit 5822.',
      'Dee Park: The cricket club wants a marquee on the village green.',
      'Dee Park: We decided to refuse the cricket club its marquee on the village green.',
      inventMeeting(1, 1500),
    ].join('\n'),
  });
  await run();
  const { markdown } = await archive.history('4410');
  expect([markdown.includes('No objections'), markdown.includes('marquee')]).toEqual([true, false]);
});

test('a page quotes the whole of a sentence that captions cut, and a digest has summaries', async () => {
  const cues = ['Okay, so what I will do is, I will', 'send the culvert drawings to the council by Friday.'];
  const vtt = cues.map((text, index) => `00:00:0${index}.000 --> 00:00:0${index}.900\nAda Brook: ${text}\n`);
  const { archive, run } = await setUp({
    '2025-03-03 Works.vtt': `WEBVTT\n\n${vtt.join('\n')}`,
    '2025-03-04 Works.txt': inventMeeting(1, 1500),
  });
  await run();
  const { markdown, series } = await archive.digest({ from: '2025-03-01', to: '2025-03-09' });
  expect(markdown).toContain(`“${cues.join(' ')}”`);
  expect(markdown).toContain(series[0].meetings[1].summary.split('\n').at(-1).slice(-40));
});

test("a brief has all of the last day's meetings, puts forgotten tasks last, and keeps its budget", async () => {
  const weeks = Array.from({ length: 8 }, (_, index) => [
    `2025-02-1${index} Works.txt`,
    `Bo Lund: Week ${index} was calm.`,
  ]);
  const { archive, run, read } = await setUp({
    '2025-01-06 Works.txt': 'Ada Brook: I will repaint the signpost.\nBo Lund: I will order the gravel by Friday.',
    ...Object.fromEntries(weeks),
    '2025-03-03 Works.txt': `Cy Dorn: I will mend the gate.\nAda Brook: We decided to close the ford.`,
    '2025-03-03 Works breakout.txt': `Dee Park: I will measure the culvert.\n${inventMeeting(3, 300)}`,
  });
  await run({ series: 'works' });
  const brief = await archive.brief('works', { asOf: '2025-03-09' });
  expect([brief.last.title, ...brief.sameDay.map(({ title }) => title)]).toEqual(['Works', 'Works breakout']);
  expect(brief.earlier.map(({ date }) => date)).toEqual(['2025-02-17', '2025-02-16', '2025-02-15']);
  expect(brief.markdown).toMatch(/## Before that\n\n- \[2025-02-17 Works/);
  expect(read('series/works.md')).toContain('## Last time: Works\n');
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
