import { expect, test } from 'vitest';
import { EXPORTS, remarks } from '../testing/exports.ts';
import { readOneAsync } from '../testing/read.ts';
import { groupFiles } from './group.ts';
import { neighboursAmong } from './neighbours.ts';
import { surveyOf } from './survey.ts';

const meeting = remarks(1500);
const entry = async (name, format, spoken = meeting) => [
  name,
  surveyOf(await readOneAsync(EXPORTS[format](spoken), name), name),
];
const group = (entries) => groupFiles(neighboursAmong(entries.map(([name]) => name)), new Map(entries), true);
const duplicates = (...entries) => {
  const found = group(entries);
  expect(group(entries.toReversed())).toEqual(found);
  return Object.fromEntries([...found].flatMap(([kept, copies]) => copies.map(({ path }) => [path, kept])));
};

test('keeps the export with speakers and times', async () => {
  const others = [
    await entry('a.docx', 'teams'),
    await entry('b.txt', 'zoom-captions'),
    await entry('c.json', 'deepgram'),
  ];
  expect(duplicates(...others, await entry('z.vtt', 'vtt'))).toEqual({
    'a.docx': 'z.vtt',
    'b.txt': 'z.vtt',
    'c.json': 'z.vtt',
  });
});

test('sees through two recognisers that differ on a word in twelve, and through two clocks', async () => {
  const misheard = meeting.map((remark) => ({ ...remark, text: remark.text.replace(/ \w+/, ' um').toLowerCase() }));
  const [cloud, local] = ['GMT20240312-230214_Recording.vtt', '2024-03-13 08.02.00 Roof.txt'];
  expect(duplicates(await entry(cloud, 'vtt'), await entry(local, 'zoom-captions', misheard))).toEqual({
    [local]: cloud,
  });
});

test('captions without names give way to a transcript in the same format', async () => {
  const unnamed = meeting.map((remark) => ({ ...remark, speaker: '' }));
  expect(duplicates(await entry('a.cc.vtt', 'vtt', unnamed), await entry('a.vtt', 'vtt'))).toEqual({
    'a.cc.vtt': 'a.vtt',
  });
});

test.for([
  ['its chat', await entry('2024-05-02 chat.txt', 'zoom-chat')],
  ['the next of a series', await entry('2024-05-03.docx', 'teams')],
  ['a copy', await entry('copy.vtt', 'vtt')],
  ['a revision', await entry('new.vtt', 'vtt', meeting.slice(1))],
  ['another meeting', await entry('b.docx', 'teams', remarks(1500, 2))],
  ['a longer export', await entry('b.docx', 'teams', remarks(2500))],
])('a meeting and %s are both kept', async ([, other]) => {
  expect(duplicates(await entry('2024-05-02.vtt', 'vtt'), other)).toEqual({});
});

test('short meetings must be closer to count as one', async () => {
  const [one, two, three, four] = meeting;
  expect(
    duplicates(await entry('a.vtt', 'vtt', [one, two, three]), await entry('a.docx', 'teams', [one, two, four])),
  ).toEqual({});
  expect(duplicates(await entry('a.vtt', 'vtt', [one, two]), await entry('a.docx', 'teams', [one, two]))).toEqual({
    'a.docx': 'a.vtt',
  });
});
