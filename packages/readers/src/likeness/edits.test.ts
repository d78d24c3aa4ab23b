import { expect, test } from 'vitest';
import { remarks } from '../testing/exports.ts';
import { readOne } from '../testing/read.ts';
import { sharesSpeech } from './edits.ts';

const meeting = remarks(1500);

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
