import fc from 'fast-check';
import { expect, test } from 'vitest';
import { finderOf } from './table.ts';

test('finds the place of every key, and of no other number', () => {
  const key = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 2 ** 31 - 1 }));
  const agrees = fc.property(fc.uniqueArray(key, { size: 'medium' }), fc.array(key), (keys, others) => {
    const sought = [0, ...keys, ...others];
    expect(sought.map(finderOf(keys))).toEqual(sought.map((one) => keys.indexOf(one)));
  });
  fc.assert(agrees, { seed: 1 });
});
