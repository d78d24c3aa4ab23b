import { expect, test } from 'vitest';
import { brief, readOne } from '../testing/read.ts';
import { withoutZoomQuotes } from './zoom-quotes.ts';

const EARLIER = ['Shall we order the tiles this week?', 'Ship it', 'She said "no"\n\nand left'];
const typedIn = (...messages) => withoutZoomQuotes([...EARLIER, ...messages]).slice(EARLIER.length);
const QUOTES = ['Shall we order the t...', 'Shall we order the t…', ...EARLIER];

test.for([
  ...['Reacted to "Q" with 👍🏼', 'Reacted to Q with "❤️"', 'Removed a 2️⃣ reaction from "Q"', '已使用👍回应"Q"'],
  ...['Heeft gereageerd op "Q" met 🇳🇱', 'Hat auf „Q“ mit 👩‍💻 reagiert', 'Se ha reaccionado a "Q" con ☝️'],
  ...[
    'A réagi à «Q» avec 👍',
    'Ha reagito a "Q" con 👍',
    'Ha reagito a Q con "👍"',
    'Отреагировал(а) на "Q" с помощью 👍',
  ],
  ...['「Q」に👍で反応しました', '"Q"에 👍 로 반응함'],
])('%s is a reaction', (wording) => {
  for (const quote of QUOTES) expect(typedIn(wording.replace('Q', quote)), quote).toEqual([undefined]);
});

test.for([
  ...['Replying to "Q"\n\n', 'Replying to "Q" \n\n ', 'Replying to "Q"\n', 'Antwoord verzenden naar "Q"\n\n'],
  ...['正在回复 "Q"\n\n', 'Risposta a "Q"\n\n', 'Ответ на «Q»\n\n', '「Q」に返信しています\n\n'],
])('%j opens a reply', (wording) => {
  const reply = 'Yes, the "red ones"\nand soon';
  for (const quote of QUOTES) expect(typedIn(wording.replace('Q', quote) + reply), quote).toEqual([reply]);
});

test('a wording in any language is known once it cuts off an earlier message', () => {
  const messages = ['Jibu kwa "Ship it"\n\nSawa', 'Jibu kwa "Shall we order the t..."\n\nNdiyo'];
  expect(typedIn(...messages, 'Ameitikia "Shall we order the t..." kwa 👍')).toEqual(['Sawa', 'Ndiyo', undefined]);
});

test.for([
  ...['Does "Ship it" mean today 🤔', 'I disagree with "Ship it" 😅', 'My reaction to "the plan" is 😅', '👍'],
  ...['"Ship it"\nis brave', 'About "Ship it"\n\nnot yet', 'Ana: “Measure twice”\n\nwise', 'Replying to Bo: yes'],
  ...['Reply with "yes"\nif you can come', 'He said "well, I am not so sure..." and left 😂'],
])('%j is what someone typed', (message) => {
  expect(typedIn(message)).toEqual([message]);
});

test('a chat keeps the times of its messages, and counts its reactions', () => {
  const transcript = readOne(
    '00:01:05\tAna:\tTea?\r\n00:01:09\tBo:\tReagiu a "Tea?" com 👍\r\n00:01:10\tBo:\tRespondendo a "Tea?"\n\nSim\r\n',
  );
  expect([brief(transcript), transcript.warnings]).toEqual([
    ['Ana@65|Tea?', 'Bo@70|Sim'],
    ['Left out 1 emoji reaction.'],
  ]);
});

test("a saved chat and captions are timed from the start that their folder's name gives", () => {
  const saved = (text) => brief(readOne(text, '2024-05-02 23.30.00 Roof/a.txt'));
  expect(saved('23:31:00 From Ana to Everyone:\n\tHi\n00:01:00 From Bo to Everyone:\n\tBye')).toEqual([
    'Ana@60|Hi',
    'Bo@1860|Bye',
  ]);
  expect(saved('2024-05-02 11:31:00 PM From Ana to Everyone:\n\tHi')).toEqual(['Ana@60|Hi']);
  expect(saved('[Ana] 23:30:05\nHi\n\n[Bo] 23:29:00\nEarly')).toEqual(['Ana@5|Hi', 'Bo|Early']);
});
