import { namesOf } from '@gistree/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deadlineOf } from './due.ts';
import { personOf } from './people.ts';
import { Quotes } from './quotes.ts';

const SAID = [
  ['Ann Lee', "So, um, we we can't pay more than 12.50 for the"],
  ['Bob', 'Mm-hmm.'],
  ['Ann Lee', 'the case. Agreed? Ask José about the budget.'],
  ['Bob', "Yes. I'll do it."],
  ['Ann Roy', "Yes. I'll do it."],
  ['田中', '資料は金曜日までに準備します。'],
];
const quotes = new Quotes(SAID.map(([speaker, text], utterance) => ({ speaker, text, utterance, leaf: 0 })));
const locate = (quote, hint?) =>
  quotes.locate(quote, hint)?.evidence.map(({ utterance, quote }) => `${utterance} ${quote}`);

test.each([
  ['so we can’t PAY', ["0 So, um, we we can't pay"]],
  ['12.50 for the case', ['0 12.50 for the', '2 the case.']],
  ["we can't pay … about the budget", ["0 we we can't pay", '2 about the budget.']],
  ['Ann Lee: ask Jose\u0301 about', ['2 Ask José about']],
  ['Agreed', ['2 Agreed?']],
  ['金曜日までに準備', ['5 金曜日までに準備']],
])('%s is found, in the spelling of the transcript', (quote, expected) => {
  expect(locate(quote)).toEqual(expected);
});

test.each([
  'we can pay more',
  'more than 1250',
  'more than 12',
  'the budget',
  "the budget Yes I'll",
  '',
  '…',
  "about the budget … we can't pay",
])('%j is not', (quote) => expect(locate(quote)).toBeUndefined());

test('of two places, the hint picks one', () => {
  expect(locate("I'll do it")).toEqual(["3 I'll do it."]);
  expect(locate("I'll do it", { speaker: 'Ann Roy' })).toEqual(["4 I'll do it."]);
  expect(locate('Yes', { after: 4 })).toEqual(['4 Yes.']);
});

test('any utterance with a word is found, as an exact part of itself', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (before, after) => {
      const text = `${before} word ${after}`;
      const found = new Quotes([{ speaker: null, text, utterance: 0, leaf: 0 }]).locate(text);
      expect(text).toContain(found.evidence[0].quote);
    }),
  );
});

test.each([
  ['bob', 'Bob'],
  ['Lee', 'Ann Lee'],
  ['josé', 'José'],
  ['Ann', null],
  ['budget', null],
  ['we', null],
  ['Zed', null],
])('the owner %s is %s', (claimed, expected) => {
  expect(personOf(claimed, namesOf(['Ann Lee', 'Bob', 'Ann Roy']), quotes)).toBe(expected);
});

test.each([
  ['by friday', '2026-03-10', '2026-03-13'],
  ['by friday', null, 'by Friday'],
  ['the Monday after the launch', '2026-03-10', 'the Monday after the launch'],
  ['by Thursday', '2026-03-10', null],
])('the deadline %j, said on %s, is %s', (claimed, day, expected) => {
  const text = 'Send it by Friday, or on the Monday after the launch.';
  expect(deadlineOf(claimed, day, new Quotes([{ speaker: null, text, utterance: 0, leaf: 0 }]))).toBe(expected);
});
