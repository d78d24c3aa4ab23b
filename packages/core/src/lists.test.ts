import fc from 'fast-check';
import { expect, test } from 'vitest';
import { highest } from './lists.ts';

test('the highest are the first of a stable sort', () => {
  const scores = fc.array(fc.integer({ min: -3, max: 9 }), { maxLength: 80, size: 'max' });
  const agrees = fc.property(scores, fc.nat(60), (all, count) => {
    const list = all.map((score, place) => ({ score, place }));
    expect(highest(list, count, ({ score }) => score)).toEqual(
      list.toSorted((a, b) => b.score - a.score).slice(0, count),
    );
  });
  fc.assert(agrees, { seed: 1 });
});
