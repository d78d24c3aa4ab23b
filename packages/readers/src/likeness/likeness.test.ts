import { expect, test } from 'vitest';
import { EXPORTS, remarks } from '../testing/exports.ts';
import { readOne, readOneAsync } from '../testing/read.ts';
import { findDuplicates, likenessOf, likenessSchema } from './duplicates.ts';
import { sharesSpeech } from './edits.ts';

const meeting = remarks(1500);
const entry = async (name, format, spoken = meeting) => ({
  name,
  likeness: likenessSchema.parse(
    JSON.parse(JSON.stringify(likenessOf(await readOneAsync(EXPORTS[format](spoken), name)))),
  ),
});
const duplicates = (...entries) => {
  const found = findDuplicates(entries);
  expect(findDuplicates(entries.toReversed())).toEqual(found);
  return Object.fromEntries(found);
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

test('an edit or growth shares speech, and the same greetings do not', () => {
  const chat = (text) => readOne(text).utterances;
  const short =
    'Ana: Can you send the roof quote by Friday please?\nBo: Yes, I will send it tomorrow morning after the call.';
  expect(
    sharesSpeech(
      chat(short),
      chat(short.replace('Friday', 'Monday').replace('morning', 'evening').replace('roof', 'new')),
    ),
  ).toBe(true);
  expect(sharesSpeech(chat(short), [...chat(short), ...meeting])).toBe(true);
  expect(
    sharesSpeech(
      chat(short),
      chat('Ana: The van is booked for the whole of next week.\nBo: Good, I will tell the crew about it.'),
    ),
  ).toBe(false);
  const greeting = chat('Ana: Good morning everyone, can you all hear me? Let us get started with the weekly meeting.');
  for (const words of [100, 1500]) {
    expect(sharesSpeech([...greeting, ...remarks(words, 2)], [...greeting, ...remarks(words, 3)])).toBe(false);
  }
});
