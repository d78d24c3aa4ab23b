import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hrefOf, parseRoute } from './route.ts';

const text = fc.string({ unit: 'grapheme', minLength: 1 });

test('any name and any search survive the address', () => {
  fc.assert(
    fc.property(fc.array(text), text, (path, q) => {
      expect(parseRoute(hrefOf(path, { q, blank: '', absent: undefined }))).toEqual({ path, query: { q } });
    }),
  );
});

test('utterance 0 is a place, and a damaged address is still a route', () => {
  expect(hrefOf(['meetings', 'a'], { u: 0 })).toBe('#/meetings/a?u=0');
  expect(parseRoute('#/meetings/100%')).toEqual({ path: ['meetings', '100%'], query: {} });
});
