// Files as people have reported them to other transcript tools, through the whole pipeline.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { speakersOf } from '@gistree/core';
import { expect, test } from 'vitest';
import { CASES, open } from '../support/library.ts';

const FOLDER = join(CASES, 'reported');
const EXPECTED = JSON.parse(readFileSync(join(FOLDER, 'expected.json'), 'utf8'));

const duesOf = ({ actionItems }) => actionItems.map(({ due }) => due);

/** What the `should` sentences ask for. */
const SHOULD = {
  'due-local-day.md': (record) => expect(duesOf(record)).toEqual(['2026-09-11', '2026-09-11']),
  'chat-date.txt': (record) => expect(duesOf(record)).toEqual(['2026-03-20']),
  'month-folder/2026/March/17/kiln.txt': ({ sessionId }) => expect(sessionId).toMatch(/^2026-03-17/),
  'local-title/Ofenplan-20260714_100012-Besprechungsaufzeichnung.docx': ({ title }) => expect(title).toBe('Ofenplan'),
  'reversed-cue.srt': ({ warnings }) => expect(warnings).toEqual([expect.stringMatching(/^Line 6/)]),
  'offset-no-colon.md': ({ date }) => expect(date).toBe('2026-04-03T06:30:00Z'),
  'silence-filler.vtt': ({ summary, actionItems, decisions, ideas, questions }) =>
    expect(JSON.stringify([summary, actionItems, decisions, ideas, questions])).not.toMatch(/watching|subscribe/i),
};

test.for(Object.entries(EXPECTED))('reads %s', async ([name, expected]) => {
  const archive = await open();
  const { items } = await archive.run(join(FOLDER, name));
  expect(items).toMatchObject([{ status: 'completed' }]);
  const record = await archive.meeting(items[0].sessionId);
  const speech = record.utterances.map(({ text }) => text).join(' ');
  expect(speakersOf(record.utterances)).toEqual(expected.speakers);
  expect(record.utterances[0].start).toBe(expected.firstStartSeconds);
  expect(record.date?.slice(0, 10) ?? null).toBe(expected.date);
  for (const words of expected.mustContain) expect(speech).toContain(words);
  for (const words of expected.mustNotContain) expect(speech).not.toContain(words);
  if (expected.should) SHOULD[name](record);
});
