import { expect, test } from 'vitest';
import { findTopics } from './index.ts';

/** Sixty sentences on each subject, in a frame that gives no hint of a change. */
function talkAbout(frame, ...subjects) {
  return subjects.flatMap((words) =>
    Array.from({ length: 60 }, (_, index) => {
      const pick = (step) => words.split(' ')[(index * step + step) % 7];
      return { speaker: `Speaker ${index % 3}`, start: null, end: null, text: frame(pick(1), pick(2), pick(3)) };
    }),
  );
}

const startsOf = (utterances) => findTopics(utterances).spans.map(({ first }) => first);

test('cuts where the vocabulary changes, in a language that has no table', () => {
  const starts = startsOf(
    talkAbout(
      (a, b, c) => `Wir haben mit dem ${a} und der ${b} noch nicht über das ${c} gesprochen.`,
      'Haushalt Rechnung Steuer Umsatz Kredit Zinsen Gewinn',
      'Garten Blume Gemüse Wasser Schaufel Hecke Rasen',
      'Server Datenbank Netzwerk Speicher Kabel Drucker Passwort',
    ),
  );
  expect(starts.map((first) => Math.round(first / 10) * 10)).toEqual([0, 60, 120]);
});

test('takes a short meeting at its word', () => {
  const utterances = talkAbout(
    (a, b) => `The ${a} is fine, and so is the ${b}.`,
    'roof wall door window floor gutter porch',
  );
  utterances[25].text = "Okay, let's move on to the windows.";
  expect(startsOf(utterances)).toContain(25);
});

test.each([[['']], [['…', '🎉', '']], [['Hello.']]])('gives %j one topic', (texts) => {
  const { spans, changes } = findTopics(texts.map((text) => ({ speaker: null, start: null, end: null, text })));
  expect(spans).toEqual([{ first: 0, last: texts.length - 1 }]);
  expect(Array.from(changes).filter((chance) => chance >= 0 && chance <= 1)).toHaveLength(texts.length);
});
