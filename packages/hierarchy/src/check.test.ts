import { GistreeError } from '@gistree/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildHierarchy, checkHierarchy, drawChart, LAYOUTS, TOPS } from './index.ts';

const SEEDED = { seed: 7, numRuns: 100 };

/** For each entity, the index of its parent, which comes before it; -1 for the first. */
const trees = fc
  .array(fc.nat(), { minLength: 2, maxLength: 40 })
  .map((picks) => [-1, ...picks.map((pick, index) => pick % (index + 1))]);

const tableOf = (parents: number[]) =>
  ['name,parent', ...parents.map((parent, index) => `n${index},${parent < 0 ? '' : `n${parent}`}`).reverse()].join(
    '\n',
  );

const outlineOf = (parents: number[], index = 0, indent = ''): string =>
  `${indent}- n${index}\n${parents.map((parent, child) => (parent === index ? outlineOf(parents, child, `${indent}  `) : '')).join('')}`;

const sentencesOf = (parents: number[]) =>
  parents.map((parent, index) => (parent < 0 ? '' : `N${index} reports to N${parent}.`)).join(' ');

const hierarchyOf = async (content: string) => (await buildHierarchy({ content, yes: true }, 5000)).chart.hierarchy;

test.each([tableOf, outlineOf, sentencesOf])('any tree comes back from %o, and is valid', async (write) => {
  const property = fc.asyncProperty(trees, async (parents) => {
    const hierarchy = await hierarchyOf(write(parents));
    const numbers = new Map(hierarchy.entities.map(({ entity_id, name }) => [entity_id, Number(name.slice(1))]));
    const found = [];
    for (const { entity_id, parent_id } of hierarchy.entities)
      found[numbers.get(entity_id)] = numbers.get(parent_id) ?? -1;
    expect(found).toEqual(parents);
    expect([...checkHierarchy(hierarchy), ...hierarchy.warnings]).toEqual([]);
  });
  await fc.assert(property, SEEDED);
});

test('a cycle is refused by the names of its members, and of no others', async () => {
  const property = fc.asyncProperty(trees, fc.nat(), async (parents, pick) => {
    const members = [pick % parents.length];
    while (members[0] > 0) members.unshift(parents[members[0]]);
    const error = await hierarchyOf(tableOf([pick % parents.length, ...parents.slice(1)])).catch((error) => error);
    expect(new Set(error.message.match(/n\d+/g))).toEqual(new Set(members.map((index) => `n${index}`)));
  });
  await fc.assert(property, SEEDED);
});

// biome-ignore lint/suspicious/noExplicitAny: each damages a hierarchy in a way that its type forbids
test.each<[string, (hierarchy: any, entity: any) => unknown]>([
  ['2 roots', (_, entity) => (entity.parent_id = null)],
  ['orphan', (_, entity) => (entity.parent_id = 'nobody')],
  ['cycle', ({ entities }, entity) => (entities[0].parent_id = entity.entity_id)],
  ['not on a lower level', (_, entity) => (entity.level = 1)],
  ['used twice', ({ entities }, entity) => entities.push({ ...entity })],
  ['lacks a name', (_, entity) => (entity.name = ' ')],
  ['importance', (_, entity) => (entity.importance = 'high')],
  ['is empty', ({ level_map }, entity) => (level_map[entity.level - 1].entities = [])],
  ['listed 2 times', ({ level_map }, entity) => level_map[0].entities.push(entity.entity_id)],
  ['has the number', ({ level_map }, entity) => level_map[entity.level - 1].level_number++],
  ['fewer than 2 levels', ({ level_map }) => level_map.splice(1)],
  ['fewer than 3 entities', ({ entities }) => entities.splice(2)],
  ['leave out', (hierarchy) => hierarchy.parent_child_relationships.pop()],
  ['disagrees', (hierarchy, entity) => (hierarchy.parent_child_relationships[0].parent_id = `${entity.entity_id}x`)],
  ['max_width', ({ hierarchy_stats }) => hierarchy_stats.max_width++],
  ['total_levels', ({ hierarchy_stats }) => hierarchy_stats.total_levels--],
  ['total_entities', ({ hierarchy_stats }) => hierarchy_stats.total_entities++],
  ['one colour for each', ({ rendering_hints }) => rendering_hints.level_colors.pop()],
  ['not a hex colour', ({ rendering_hints }) => (rendering_hints.level_colors[0] = 'red')],
])('the validator says "%s" wherever the damage is', async (fault, damage) => {
  const property = fc.asyncProperty(trees, fc.nat(), async (parents, pick) => {
    const hierarchy = await hierarchyOf(tableOf(parents));
    damage(hierarchy, hierarchy.entities[1 + (pick % (parents.length - 1))]);
    expect([...checkHierarchy(hierarchy)]).toContainEqual(expect.stringContaining(fault));
  });
  await fc.assert(property, { ...SEEDED, numRuns: 30 });
});

test('any text is refused with a reason, or gives a valid hierarchy that can be drawn', async () => {
  const starts = [
    '',
    '  ',
    '\t\t',
    '- ',
    '  - ',
    '# ',
    '## ',
    '1. ',
    '2. ',
    '1.1 ',
    'Level 2: ',
    'Class: ',
    '| ',
    'name,parent\n',
  ];
  const words = fc.oneof(
    fc.constantFrom(
      'A',
      'B',
      ', ',
      ': ',
      ' reports to ',
      ' включва ',
      ' and ',
      '.',
      ' > ',
      '"',
      ';',
      '(',
      'Levels',
      'W'.repeat(300),
    ),
    fc.string({ unit: 'binary', maxLength: 6 }),
  );
  const line = fc
    .tuple(fc.constantFrom(...starts), fc.array(words, { maxLength: 5 }))
    .map((parts) => parts.flat().join(''));
  const answers = fc.record({
    layout: fc.constantFrom(...LAYOUTS),
    top: fc.constantFrom(...TOPS),
    type: fc.constantFrom('auto', 'importance'),
  });
  let made = 0;
  const property = fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 9 }), answers, async (lines, given) => {
    const built = await buildHierarchy(
      { content: lines.join('\n'), yes: true, interpretation: 1, ...given },
      5000,
    ).catch((error) => error);
    if (built instanceof GistreeError) return void expect(built.code, built.message).toBe('malformed');
    if (built instanceof Error) throw built;
    expect([...checkHierarchy(built.chart.hierarchy)]).toEqual([]);
    expect(drawChart(built.chart)).not.toMatch(/NaN|Infinity|undefined/);
    made++;
  });
  await fc.assert(property, { ...SEEDED, numRuns: 600 });
  expect(made).toBeGreaterThan(100);
});
