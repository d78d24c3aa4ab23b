import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forget } from './memoised.ts';
import { speechOf } from './speech.ts';
import { rewritten, wordTest } from './word.ts';

const said = (...texts) => texts.map((text) => ({ speaker: null, start: null, end: null, text }));

test.each([
  ['en', 'Ship it Friday.'],
  ['en', 'ok thanks'],
  ['en', 'Kubernetes ingress is down, rolling back nginx.'],
  ['bg', 'Ще изпратя офертата до петък.'],
  [null, 'Я отправлю это предложение в пятницу, и мы всё обсудим.'],
  [null, 'Ќе ја испратам понудата до петок, и тоа е сè.'],
  [null, 'Ich schicke das Angebot bis Freitag, und dann reden wir.'],
  [null, 'We hebben het over de begroting in de vergadering van vrijdag.'],
  [null, 'Voy a enviar el presupuesto el viernes, no hay problema.'],
  [null, '金曜日までに見積もりを送ります。'],
  [null, '🎉 🎉 👍'],
])('finds the language %s in "%s"', (code, text) => expect(speechOf(said(text)).lexicon.code).toBe(code));

test('the forms of a word share a term, and function words have none', () => {
  const [[the, plan, is, planning, our, plans]] = speechOf(said('The plan is planning our plans.')).words;
  expect([planning.term, plans.term]).toEqual([plan.term, plan.term]);
  expect(plan.term).toBeGreaterThanOrEqual(0);
  expect([the.term, is.term, our.term]).toEqual([-1, -1, -1]);
});

test('the words of any text join to it', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(' ', '\n', '—', 'a - b', '会議です。', 'x'.repeat(200)),
  );
  const joins = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join('');
    expect(
      speechOf(said(text))
        .words[0].map((word) => word.text)
        .join('')
        .trim(),
    ).toBe(text.trim());
  });
  fc.assert(joins, { seed: 1, numRuns: 300 });
});

test('one list of utterances is analysed once', () => {
  const utterances = said('Hello there.');
  expect(speechOf(utterances)).toBe(speechOf(utterances));
});

test('a list that was forgotten is analysed again, with the same result', () => {
  const utterances = said('Hello there.');
  const first = speechOf(utterances);
  forget(utterances);
  expect(speechOf(utterances)).not.toBe(first);
  expect(speechOf(utterances)).toEqual(first);
});

test('a test that remembers its answers tells a word from its rewritten copy', () => {
  const [[word]] = speechOf(said('Budget, then.')).words;
  const pauses = wordTest(({ mark }) => mark === ',');
  const copy = rewritten(word, { bare: 'budget', mark: '' });
  expect([word, copy, word].map(pauses)).toEqual([true, false, true]);
  expect([word.isCased, copy.isCased]).toEqual([true, false]);
});

test('equal words share one object, even in a meeting with more distinct words than are remembered', () => {
  const others = Array.from({ length: 61_000 }, (_, index) => `w${index}`).join(' ');
  const [[first], , [last]] = speechOf(said('Budget', others, 'Budget')).words;
  expect(last).toBe(first);
});
