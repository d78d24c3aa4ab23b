import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listHierarchies, loadHierarchy, loadPicture } from '@gistree/pipeline/hierarchies';
import { runHierarchy } from '@gistree/pipeline/hierarchies/run';
import { verify } from '@gistree/pipeline/verify';
import { openStore } from '@gistree/storage';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn, ROOT, scratch, snapshot } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { open } from '../support/library.ts';
import { startModel } from '../support/model.ts';
import { openWith } from '../support/model-runs.ts';

const example = (name: string) => join(ROOT, 'examples/hierarchies', name);
const fileOf = (content: string | Uint8Array) => join(scratch({ 'content.txt': content }), 'content.txt');
const stored = (out: string) => filesIn(join(out, 'hierarchies'));
const hierarchyOf = (archive, file: string, answers = {}, options = {}) =>
  runHierarchy(archive, { file, answers: { yes: true, ...answers }, options });
const faultsIn = async (path: string) =>
  (await verify(path)).faults.map(({ path, message }) => `${path}: ${message}`).join('\n');

/** Each entity's level and parent, by name. */
const placesOf = ({ entities }) =>
  Object.fromEntries(
    entities.map(({ name, level, parent_id }) => [
      name,
      [level, entities.find(({ entity_id }) => entity_id === parent_id)?.name],
    ]),
  );

test('the examples give the right levels and parents', async () => {
  const out = scratch();
  const archive = await open(out);
  const describe = (hierarchy) => {
    expect(hierarchy.warnings).toEqual([]);
    return [hierarchy.hierarchy_type, hierarchy.rendering_hints.recommended_layout, placesOf(hierarchy), hierarchy];
  };
  const answers = ['--subject', 'Таксономия на Блум', '--type', 'complexity', '--levels', '6', '--top', 'foundation'];
  const { status, json } = await command(['hierarchy', example('bloom-bg.txt'), '--out', out, '--json', ...answers]);
  expect(status).toBe(0);
  const bloom = describe(json);
  const [maslow, ranking, school, animals, company] = await Promise.all(
    ['maslow.md', 'priorities.txt', 'school.md', 'animals.txt', 'company.csv'].map(async (name) =>
      describe((await hierarchyOf(archive, example(name))).hierarchy),
    ),
  );
  expect(bloom.slice(0, 3)).toMatchObject([
    'complexity',
    'inverted_pyramid',
    { Знание: [1, undefined], Приложение: [3, 'Разбиране'] },
  ]);
  expect(maslow.slice(0, 3)).toMatchObject([
    'developmental',
    'pyramid',
    { 'Self-actualisation': [1, undefined], 'Physiological needs': [5, 'Safety'] },
  ]);
  expect(ranking.slice(0, 3)).toMatchObject([
    'importance',
    'pyramid',
    { Safety: [1, undefined], Cost: [4, 'Punctuality'] },
  ]);
  expect(school.slice(0, 3)).toMatchObject([
    'authority',
    'org_chart',
    { Principal: [1, undefined], Cook: [4, 'Site Manager'] },
  ]);
  expect(animals.slice(0, 3)).toMatchObject([
    'taxonomic',
    'org_chart',
    { Aves: [3, 'Chordata'], Octopoda: [4, 'Cephalopoda'] },
  ]);
  const rows = readFileSync(example('company.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(','));
  expect(rows.map(([name]) => company[2][name][1] ?? '')).toEqual(rows.map(([, , manager]) => manager));
  expect(company[3].hierarchy_stats).toEqual({ total_levels: 4, max_width: 271, total_entities: 300 });

  expect(stored(out)).toHaveLength(12);
  const [store, name] = [await openStore(out), stored(out).at(-1).replace('.svg', '')];
  expect(name).toMatch(/^таксономия-на-блум-[\da-f]{8}$/);
  expect(await loadHierarchy(store, name)).toEqual(bloom[3]);
  expect(await loadPicture(store, name)).toContain('Приложение');
  await expect(loadHierarchy(store, '../.gistree/archive')).rejects.toMatchObject({ code: 'not_found' });
  expect(await faultsIn(out)).toBe('');
});

test('without answers there are three questions, and nothing is made', async () => {
  const out = join(scratch(), 'archive');
  const { status, json } = await command(['hierarchy', example('bloom-bg.txt'), '--out', out, '--subject', 'Блум']);
  expect([status, json]).toEqual([
    3,
    { status: 'needs_input', questions: Array(3).fill(expect.stringMatching(/^[А-Я]/)) },
  ]);
  expect(existsSync(out)).toBe(false);
});

test('a terminal is asked the questions, again if need be, and then which reading is meant', () => {
  const [out, file] = [scratch(), fileOf('Head\n    Deputy\n        Cook\n      Nurse')];
  const words = [process.execPath, join(ROOT, 'bin/gistree.js'), 'hierarchy', file, '--out', out];
  // `script` gives a command a real terminal. BSD's takes the command last.
  const script =
    process.platform === 'linux'
      ? ['-qec', words.map((word) => `'${word}'`).join(' '), '/dev/null']
      : ['-q', '/dev/null', ...words];
  const { status, stdout } = spawnSync('script', script, {
    input: 'Our school\nno idea\nauthority\nthree, the peak\n2\n',
    encoding: 'utf8',
    cwd: out,
    timeout: 120_000,
  });
  expect(stdout.match(/\d\. (?:What|How)/g)).toEqual(['1. What', '2. What', '2. What', '3. How']);
  expect(status).toBe(0);
  expect(stored(out)[0]).toMatch(/^our-school-/);
  expect(placesOf(JSON.parse(readFileSync(join(out, 'hierarchies', stored(out)[0]), 'utf8'))).Nurse).toEqual([
    2,
    'Head',
  ]);
});

test('refusals and wrong answers have their own exit statuses, and store nothing', async () => {
  const out = scratch();
  const cases: [string, string[], number, string][] = [
    [fileOf('name,parent\nA,B\nB,A\nC,A'), [], 1, '"A" → "B" → "A"'],
    [fileOf(''), [], 1, 'empty'],
    [example('school.md'), ['--max-entities', '10'], 1, 'the limit is 10'],
    [example('school.md'), ['--levels', '1'], 2, 'levels'],
    [join(out, 'missing.txt'), [], 2, 'missing.txt'],
  ];
  const results = await Promise.all(
    cases.map(([file, flags]) => command(['hierarchy', file, '--yes', '--out', out, ...flags])),
  );
  expect(results).toMatchObject(
    cases.map(([, , status, message]) => ({ status, stderr: expect.stringContaining(message) })),
  );
  expect(snapshot(out)).toEqual({});
});

test("a spreadsheet's own character sets are read", async () => {
  const table = 'Име;Ръководител\r\nДиректор;\r\nУчител по химия;Директор\r\nДомакин;Директор\r\n';
  const windows1251 = Uint8Array.from(table, (letter) =>
    letter > 'z' ? letter.charCodeAt(0) - 0x350 : letter.charCodeAt(0),
  );
  for (const bytes of [windows1251, Buffer.from(`\uFEFF${table.replaceAll(';', '\t')}`, 'utf16le')]) {
    const { hierarchy } = await hierarchyOf(await open(), fileOf(bytes));
    expect(placesOf(hierarchy)).toEqual({
      Директор: [1, undefined],
      'Учител по химия': [2, 'Директор'],
      Домакин: [2, 'Директор'],
    });
  }
});

test('an outline of headings alone is read, and is listed even if its subject looks like a session id', async () => {
  const [out, file] = [scratch(), fileOf('# Company\n## Sales\n### Export\n## Product\n')];
  const { hierarchy } = await hierarchyOf(await open(out), file, { subject: '2026-03-10 09:30 plan' });
  expect(placesOf(hierarchy)).toMatchObject({ Export: [3, 'Sales'], Product: [2, 'Company'] });
  expect(await listHierarchies(await openStore(out))).toEqual([expect.stringMatching(/^2026-03-10-09-30-plan-/)]);
});

test("a meeting has its topics' hierarchy for as long as it has topics enough, and verify checks it", async () => {
  const talk = (words: string, turns: number) => {
    return Array.from(
      { length: turns },
      (_, index) =>
        `${index % 2 ? 'Ann' : 'Bob'}: I think the ${words} need more work before week ${index}, so we looked at the ${words} again.`,
    ).join('\n');
  };
  const opening = talk('roof tiles and gutters', 60);
  const sources = scratch({
    '2025-01-06 site.txt': `${opening}\nAnn: Let's move on to the budget invoices.\n${talk('budget invoices and taxes', 50)}`,
  });
  const out = scratch();
  const archive = await open(out);
  const [{ sessionId }] = (await archive.run(sources)).items;
  const [json, svg] = ['json', 'svg'].map((extension) => join(out, `hierarchies/${sessionId}.${extension}`));
  const { topics } = JSON.parse(readFileSync(join(out, `records/${sessionId}.json`), 'utf8'));
  const hierarchy = JSON.parse(readFileSync(json, 'utf8'));
  expect(hierarchy.entities.filter(({ level }) => level === 2).map(({ name }) => name)).toEqual(
    topics.map(({ title }) => title),
  );
  expect(await listHierarchies(await openStore(out))).toEqual([]);
  expect(await verify(json)).toMatchObject({ faults: [], kind: 'hierarchy' });

  writeFileSync(json, JSON.stringify({ ...hierarchy, parent_child_relationships: [] }));
  writeFileSync(svg, '<svg ');
  expect(await faultsIn(out)).toMatch(/json: the relationships leave out.*svg: it is not a whole/s);
  expect(await faultsIn(json)).toContain('the relationships leave out');
  rmSync(json);
  expect(await faultsIn(join(out, `packets/${sessionId}-transcript-output`))).toContain('json: it is missing');

  writeFileSync(join(sources, '2025-01-06 site.txt'), talk('roof tiles and gutters', 12));
  expect((await archive.run(sources)).items).toMatchObject([{ sessionId, status: 'completed' }]);
  expect([existsSync(json), existsSync(svg)]).toEqual([false, false]);
});

const PROSE =
  'Nothing happens in the kitchen without the chef, whose right hand is the sous-chef. Both the baker and the porter take their orders from that right hand.';
const entity = (name: string, ...parents: string[]) => ({ name, quote: `the ${name}`, parents, level: null });
const KITCHEN = [
  entity('Chef'),
  entity('Sous-chef', 'Chef'),
  entity('Baker', 'Sous-chef'),
  entity('Porter', 'Sous-chef'),
];
const structure = (...readings: object[][]) => ({
  ...{ finding: 'hierarchy', type: 'authority' },
  readings: readings.map((entities) => ({ difference: 'It differs.', shape: 'tree', entities })),
});

async function withModel(found: object = structure(KITCHEN)) {
  const model = await startModel({
    answers: {
      hierarchy_structure: () => found,
      hierarchy_levels: ({ input }) => ({
        ...{ type: 'authority', ranking: 'absolute', layout: 'radial_tree', palette: 'ember' },
        levels: JSON.parse(input).levels.map(({ level }) => ({ level, name: `Tier ${level}`, description: 'A tier.' })),
      }),
      hierarchy_entities: ({ input }) => ({
        entities: JSON.parse(input).entities.map(({ id, name }) => ({
          id,
          description: `About ${name}.`,
          importance: 'secondary',
        })),
      }),
    },
  });
  onTestFinished(() => model.close());
  const out = scratch();
  const archive = await openWith(model, out);
  const run = (file: string, answers = {}, options = {}) =>
    hierarchyOf(archive, file, answers, { engine: 'openai', ...options });
  const asCommand = (file: string) =>
    command(['hierarchy', file, '--engine', 'openai', '--yes', '--json', '--out', out], { env: model.env });
  return { model, out, run, asCommand };
}

test('a model reads prose, code drops what it invents, and nothing is paid for twice', async () => {
  const { model, run } = await withModel(structure([...KITCHEN, entity('Sommelier', 'Chef')]));
  const { status, hierarchy } = await run(fileOf(PROSE));
  expect([status, placesOf(hierarchy)]).toEqual([
    'completed',
    { Chef: [1, undefined], 'Sous-chef': [2, 'Chef'], Baker: [3, 'Sous-chef'], Porter: [3, 'Sous-chef'] },
  ]);
  expect(hierarchy.warnings).toEqual([expect.stringContaining('"Sommelier"')]);
  expect([hierarchy.orientation, hierarchy.level_map[1].level_name, hierarchy.entities[0].description]).toEqual([
    'radial',
    'Tier 2',
    'About Chef.',
  ]);
  expect((await run(fileOf(PROSE))).hierarchy).toEqual(hierarchy);
  expect(model.calls).toHaveLength(3);
  // The owner's answers beat the model's choices.
  const answered = await run(fileOf(PROSE), { top: 'peak', type: 'importance' });
  expect(answered.hierarchy).toMatchObject({
    hierarchy_type: 'importance',
    orientation: 'peak_at_top',
    rendering_hints: { recommended_layout: 'pyramid' },
  });
});

test("a table's structure is never left to a model, which describes it in calls that fit", async () => {
  const { model, run } = await withModel();
  const { hierarchy } = await run(example('company.csv'), {}, { contextTokens: 8192 });
  expect(hierarchy.entities.filter(({ name, description }) => description === `About ${name}.`)).toHaveLength(300);
  expect(model.calls.map(({ name }) => name)).not.toContain('hierarchy_structure');
  for (const { promptTokens, completionTokens } of model.calls)
    expect(promptTokens + completionTokens).toBeLessThan(8192);
});

test.each([
  ['a cycle', structure([entity('Chef', 'Baker'), ...KITCHEN.slice(1)]), /cycle/],
  ['a sequence', { ...structure(), finding: 'sequence' }, /sequence of steps/],
  ['only inventions', structure([entity('King'), entity('Duke', 'King'), entity('Earl', 'Duke')]), /^model_failed/],
  ['two readings', structure(KITCHEN, KITCHEN.with(3, entity('Porter', 'Chef'))), /"needs_input".*"interpretation":2/],
])('a model that finds %s stores nothing', async (_, found, words) => {
  const { out, run } = await withModel(found);
  expect(await run(fileOf(PROSE)).then(JSON.stringify, ({ code, message }) => `${code}: ${message}`)).toMatch(words);
  expect(snapshot(out)).toEqual({});
});

test('when the model fails, the offline result says so, and the next run replaces it', async () => {
  const { model, out, run, asCommand } = await withModel();
  model.misbehave = () => ({ refusal: 'No.' });
  const first = await asCommand(example('school-bg.txt'));
  expect([first.status, first.json.warnings]).toEqual([1, [expect.stringContaining('The offline engine stood in')]]);
  expect(placesOf(first.json).Касиер).toEqual([3, 'Главен счетоводител']);
  model.misbehave = undefined;
  model.answers.hierarchy_structure = () =>
    structure([entity('Директор'), entity('Касиер', 'Директор'), entity('Домакин', 'Директор')]);
  const second = await run(example('school-bg.txt'));
  expect([second.status, second.hierarchy.warnings]).toEqual(['completed', []]);
  expect(stored(out)).toHaveLength(2);
});
