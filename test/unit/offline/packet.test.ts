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

test('a promise with a date that is typed in the chat is a task, and the asides around it are not', async () => {
  const talk = Array.from({ length: 6 }, (_, minute) => {
    return `00:0${minute}:00.000 --> 00:0${minute}:50.000\nAna Ruiz: The roof of shed ${minute} has leaked since the storm.\n`;
  });
  const chat = [
    "I'll post the link",
    'I will renew the fire certificate by Friday.',
    'Should we meet tomorrow?',
    'I will make it public tomorrow',
  ];
  const archive = await open();
  await archive.run(
    scratch({
      'ops/2026-02-02_068/transcript.vtt': `WEBVTT\n\n${talk.join('\n')}`,
      'ops/2026-02-02_068/chat.txt': chat.map((text, minute) => `00:0${minute}:55\tBen Cole:\t${text}\n`).join(''),
    }),
  );
  expect((await archive.items({ unsure: true })).items).toMatchObject([
    { text: 'Renew the fire certificate', owner: 'Ben Cole', due: '2026-02-06', channel: 'chat' },
  ]);
});
