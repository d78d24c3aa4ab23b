import fc from 'fast-check';
import { expect, test } from 'vitest';
import { branchesOf, frontierOf, lineTo } from './branches.ts';
import { axisOf, lanesOf, SLICES } from './lanes.ts';
import { paragraphsOf } from './reading.ts';

const time = fc.option(fc.nat(5000), { freq: 20 });
const speech = fc.array(
  fc.record({ speaker: fc.constantFrom('A', 'B', null), start: time, end: time, text: fc.string({ minLength: 1 }) }),
  { minLength: 1, maxLength: 200, size: 'max' },
);

test('a branch knows its utterances, even where a cut falls inside one', () => {
  const leaf = (body) => ({ headline: '', summary: '', body });
  const over = (...subnodes) => ({ headline: '', summary: '', subnodes });
  const root = branchesOf(over(leaf('A: a\n\n'), over(leaf('B: b '), leaf('b\n\nA: c'))), [0, 6, 14]);
  expect(root).toMatchObject({ path: '', first: 0, last: 2 });
  expect(root.children[0]).toMatchObject({ path: '1', first: 0, last: 0 });
  expect(root.children[1].children).toMatchObject([
    { path: '2.1', from: 6, first: 1, last: 1 },
    { path: '2.2', from: 11, first: 1, last: 2 },
  ]);
  expect(frontierOf(root, new Set(lineTo('2.1')))).toEqual(['1', '2.2']);
});

test('paragraphs hold every utterance once, under its own speaker, and a topic starts one', () => {
  fc.assert(
    fc.property(speech, fc.nat(), (utterances, choice) => {
      const topic = { first: choice % utterances.length };
      const paragraphs = paragraphsOf({ utterances, topics: [topic] });
      const groups = paragraphs.map(({ first, last }) => utterances.slice(first, last + 1));
      expect(groups.flat()).toEqual(utterances);
      expect(groups.every((group) => group.every(({ speaker }) => speaker === group[0].speaker))).toBe(true);
      expect(paragraphs).toContainEqual(expect.objectContaining({ ...topic, isOpening: true }));
    }),
  );
});

test('the timeline runs forwards from 0 to 1, whatever the times say', () => {
  fc.assert(
    fc.property(speech, (utterances) => {
      const axis = axisOf(utterances);
      expect([axis.edges[0], axis.edges.at(-1)]).toEqual([0, 1]);
      expect(axis.edges).toEqual(axis.edges.toSorted((a, b) => a - b));
      const lanes = lanesOf(utterances, axis, 2, (speaker) => Number(speaker === 'A'));
      expect(lanes.flat().filter((share) => share >= 0 && share <= 1)).toHaveLength(2 * SLICES);
    }),
  );
});
