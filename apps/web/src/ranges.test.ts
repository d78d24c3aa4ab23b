import { expect, test } from 'vitest';
import { rangesAcross } from './ranges.ts';

const marked = (texts, phrases) =>
  rangesAcross(texts, phrases).map((ranges, index) => ranges.map((range) => texts[index].slice(...range)));

test('phrases are found as whole words, across cues, and in scripts without spaces', () => {
  expect(marked(['A planet. The Plan', 'b is (c++)'], ['plan b', '(c++)', ''])).toEqual([['Plan'], ['b', '(c++)']]);
  expect(marked(['A planet, a plan'], ['plan'])).toEqual([['plan']]);
  expect(marked(['A receipt for EIP8037'], ['eip', '8037'])).toEqual([['EIP', '8037']]);
  expect(marked(['来年の予算を決めます'], ['予算'])).toEqual([['予算']]);
});
