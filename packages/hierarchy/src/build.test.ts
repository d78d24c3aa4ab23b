import { expect, test } from 'vitest';
import { answersIn, buildHierarchy } from './index.ts';

const build = (content: string, answers = {}, limit = 5000) =>
  buildHierarchy({ content, yes: true, ...answers }, limit);
const hierarchyOf = async (content: string, answers = {}) => (await build(content, answers)).chart.hierarchy;

/** The whole tree on one line: `parent[child|child]`. */
function sketch({ entities }, entity = entities[0]) {
  const children = entities.filter(({ parent_id }) => parent_id === entity.entity_id);
  return entity.name + (children.length ? `[${children.map((child) => sketch({ entities }, child)).join('|')}]` : '');
}

test.each([
  ['CEO\n\tCTO\n\t\tDev\n\tCFO', 'authority', 'CEO[CTO[Dev]|CFO]'],
  ['CEO\r├── CTO\r│   └── Dev\r└── CFO', 'authority', 'CEO[CTO[Dev]|CFO]'],
  ['1. CEO\n1.1 CTO\n1.1.1 Dev\n1.2 CFO', 'authority', 'CEO[CTO[Dev]|CFO]'],
  ['CEO > CTO > Dev\nCEO > CFO', 'authority', 'CEO[CTO[Dev]|CFO]'],
  ['Staff\n\nPrincipal\n  Deputy\n  Bursar', 'authority', 'Principal[Deputy|Bursar]'],
  [
    'Staff:\n* **Principal**: Maria\n  * Deputy - Ivan\n  * Bursar (part time)',
    'authority',
    'Principal[Deputy|Bursar (part time)]',
  ],
  [
    '# Car\n## Engine\nIt makes the whole thing move.\n### Piston\n## Body\n- Door',
    'inclusion',
    'Car[Engine[Piston]|Body[Door]]',
  ],
  ['Структура\nДиректор\n  Учител\n  Касиер', 'authority', 'Директор[Учител|Касиер]'],
  [
    'Ranking of risks\nReviewed in May\n1. Fire\n2. Flood\n3. Theft\nAsk Ann for more',
    'importance',
    'Fire[Flood[Theft]]',
  ],
  ['Dogs and cats are mammals. A mammal is an animal.', 'taxonomic', 'Animal[Mammals[Dogs|Cats]]'],
  ['Engineering has two teams, Platform and Mobile.', 'inclusion', 'Engineering[Platform|Mobile]'],
  ['Animals include:\n- Cats\n- Dogs\n- Owls', 'taxonomic', 'Animals[Cats|Dogs|Owls]'],
  [
    'Kingdom: Animalia\nPhylum: Chordata\nClass: Aves\nPhylum: Mollusca',
    'taxonomic',
    'Animalia[Chordata[Aves]|Mollusca]',
  ],
  ['Царство Животни\n  Тип Хордови\n    Клас Птици\n  Тип Мекотели', 'taxonomic', 'Животни[Хордови[Птици]|Мекотели]'],

  ['name, parent\nCar,\nEngine, Car\n"Door, left", Car', 'inclusion', 'Car[Engine|Door, left]'],
  ['CTO, CEO\nCFO, CEO', 'authority', 'CEO[CTO|CFO]'],
  ['parent,child\nA,B\nA,C\nB,D', 'inclusion', 'A[B[D]|C]'],
  [
    '\uFEFFsep=;\r\nИме;Длъжност;Ръководител\r\nИван;Директор;\r\nМария;Учител;иван\r\nАна;Учител;Иван\r\n;;\r\n',
    'authority',
    'Иван[Мария|Ана]',
  ],
  [
    'Employee ID\tFirst Name\tLast Name\tManager ID\n1\tAnn\tLee\t\n2\tBob\tRay\t1\n3\tCy\tFox\t2',
    'authority',
    'Ann Lee[Bob Ray[Cy Fox]]',
  ],
  ['| Name | Parent |\n|---|---|\n| A | - |\n| B | A |\n| C | A |', 'inclusion', 'A[B|C]'],
  [
    'Kingdom,Phylum,Class\nAnimalia,Chordata,Aves\n,,Mammalia\n,Mollusca,',
    'taxonomic',
    'Animalia[Chordata[Aves|Mammalia]|Mollusca]',
  ],

  ['Our values, ranked:\n1) Honesty\n2) Craft\n3) Speed', 'importance', 'Honesty[Craft[Speed]]'],
  ['Priorities, least important first\n1. Speed\n2. Craft\n3. Honesty', 'importance', 'Honesty[Craft[Speed]]'],
  ['Most important: safety\nImportant: time\nLeast important: cost, style', 'importance', 'Safety[Time[Cost|Style]]'],
  ['Level 1 (base): Tactics\nLevel 2: Strategy\nLevel 3 (top): Vision', 'importance', 'Vision[Strategy[Tactics]]'],
  ['Level 1: Principal\nLevel 2: Deputy\nLevel 3: Teachers, Cooks', 'authority', 'Principal[Deputy[Teachers|Cooks]]'],
  ['1. Remember\nRecall facts\n2. Understand\n3. Apply\nUse it', 'complexity', 'Apply[Understand[Remember]]'],
  ['Ниво 3: Приложение\nНиво 2: Разбиране\nНиво 1: Знание', 'complexity', 'Приложение[Разбиране[Знание]]'],
  ['Нива на Блум: знание, разбиране, приложение и анализ.', 'complexity', 'Анализ[Приложение[Разбиране[Знание]]]'],
  [
    'Маслоу\n- Физиологични нужди\n  - храна\n- Сигурност\n- Уважение',
    'developmental',
    'Уважение[Сигурност[Физиологични нужди]]',
  ],
  ['Етапи на развитие\n1. Бебе\n2. Дете\n3. Юноша', 'developmental', 'Юноша[Дете[Бебе]]'],

  ['A reports to B. B reports to C. D and E report to C.', 'authority', 'C[B[A]|D|E]'],
  ['A includes B and C. B includes D, E and F.', 'inclusion', 'A[B[D|E|F]|C]'],
  ['- Dr. Lee reports to Mr. Fox\n- J. Smith reports to Mr. Fox', 'authority', 'Mr. Fox[Dr. Lee|J. Smith]'],
  [
    'The teachers report to the department heads, who report to the principal. The principal answers to the board and also oversees the bursar.',
    'authority',
    'Board[Principal[Department heads[Teachers]|Bursar]]',
  ],
  [
    'The CEO manages Research and Development and Sales. Research and Development manages the lab.',
    'authority',
    'CEO[Research and Development[Lab]|Sales]',
  ],
  [
    'The board oversees three teams: Sales, Support and Design. Sales is led by Oda Brandt.',
    'authority',
    'Board[Sales[Oda Brandt]|Support|Design]',
  ],
  ['Oda heads Sales. Oda manages Bo. Sales reports to the board.', 'authority', 'Board[Sales[Oda[Bo]]]'],
  ['The club is led by Oda. The club oversees Sales and Design.', 'authority', 'Oda[Club[Sales|Design]]'],
  ['Ann reports to Cy. Bob reports to Cy. Cy does not report to Ann.', 'authority', 'Cy[Ann|Bob]'],
  [
    'Vertebrates are divided into fish, birds, and mammals. A dog is a kind of mammal.',
    'taxonomic',
    'Vertebrates[Fish|Birds|Mammals[Dog]]',
  ],
  [
    'Safety is more important than quality. Quality is more important than cost.',
    'importance',
    'Safety[Quality[Cost]]',
  ],
  [
    'Директорът ръководи главния счетоводител. Касиерът е подчинен на главния счетоводител. Учителите се отчитат на директора.',
    'authority',
    'Директор[Главен счетоводител[Касиер]|Учители]',
  ],
  ['Петров докладва на Петрова. Иван докладва на Петрова.', 'authority', 'Петрова[Петров|Иван]'],
  [
    'Животните включват гръбначни и безгръбначни. Гръбначните се делят на риби и птици.',
    'taxonomic',
    'Животни[Гръбначни[Риби|Птици]|Безгръбначни]',
  ],
])('reads %j', async (content, type, tree) => {
  const hierarchy = await hierarchyOf(content);
  expect([hierarchy.hierarchy_type, sketch(hierarchy)]).toEqual([type, tree]);
});

test.each([
  ['apples\npears\nplums', 'flat list'],
  ['apples, pears, plums', 'flat list'],
  ['Shopping list:\n- milk\n- eggs', 'flat list'],
  ['# Colours\n- red\n- green\n- blue', 'flat list'],
  ['name,parent\nA,\nB,\nC,', 'flat list'],
  ['Name,City\nAnn,Rome\nBob,Oslo\nCy,Rome', 'flat list'],
  ['1. Safety\n2. Quality\n3. Cost', '--type'],
  ['How to make tea\n1. Boil the water\n   - in a kettle\n2. Add the tea\n3. Wait', 'sequence of steps'],
  ['Step 1: Plan\nStep 2: Do\nStep 3: Check', 'sequence of steps'],
  ['1. Сварете водата\n2. Добавете чая\n3. Изчакайте', 'sequence of steps'],
  ['First, boil the water. Then add the tea. Finally, wait.', 'sequence of steps'],
  ['Plan -> Build -> Ship', 'sequence of steps'],
  ['name,parent\nA,\nB,A\nC,"A', 'The table cannot be read'],
  ['A\n  B', 'at least 3 entities'],
  [' \n', 'empty'],
  ['The weather was nice and we all went to the seaside.', '--engine openai'],
  ['name,parent\nA,C\nB,A\nC,B\nD,A', 'each is under the next: "A" → "C" → "B" → "A".'],
  ['name,parent\nTop,\nA,Top\nA,B\nB,A', '"A" → "B" → "A"'],
  ['name,parent\nA,A\nB,A\nC,A', '"A" → "A"'],
  ['Иван докладва на Мария. Мария докладва на Иван. Ана докладва на Иван.', '"Мария" → "Иван" → "Мария"'],
])('refuses %j', async (content, reason) => {
  await expect(build(content)).rejects.toMatchObject({ code: 'malformed', message: expect.stringContaining(reason) });
});

const ORG = 'CEO\n  CTO\n  CFO';

test.each([
  ['Mammals: cat, dog\nBirds: owl, crow', { subject: 'Zoo' }, 'Zoo[Mammals[Cat|Dog]|Birds[Owl|Crow]]', '2 tops'],
  ['name,parent\nA,\nB,A\nC,A\nC,B', {}, 'A[B|C]', '"C" has more than one parent ("A", "B")'],
  ['A\n  B\n    C\n  C', {}, 'A[B[C]|C]', '"C" appears on more than one level (2, 3)'],
  ['id,name,parent_id\n1,A,\n2,B,1\n3,C,9', { subject: 'S' }, 'S[A[B]|C]', '"C" has the parent "9"'],
  ['A includes B and C. It was founded in 1990.', {}, 'A[B|C]', 'Left out 1 sentence'],
  [ORG, { levels: 4 }, 'CEO[CTO|CFO]', 'says 4 levels, but the content has 2'],
  [ORG, { type: 'complexity' }, 'CEO[CTO|CFO]', 'reads as authority'],
  [ORG, { top: 'foundation' }, 'CEO[CTO|CFO]', 'cannot be turned over'],
])('warns about %j with %j', async (content, answers, tree, warning) => {
  const hierarchy = await hierarchyOf(content, answers);
  expect(sketch(hierarchy)).toBe(tree);
  expect(hierarchy.warnings).toContainEqual(expect.stringContaining(warning));
});

test.each([
  [{ type: 'importance' }, 'A[B[C]]', 'peak_at_top', 'pyramid', 'relative'],
  [{ type: 'complexity' }, 'C[B[A]]', 'peak_at_top', 'pyramid', 'absolute'],
  [{ type: 'complexity', top: 'foundation' }, 'A[B[C]]', 'foundation_at_top', 'inverted_pyramid', 'absolute'],
  [{ type: 'importance', top: 'radial' }, 'A[B[C]]', 'radial', 'sunburst', 'relative'],
  [{ type: 'importance', layout: 'org_chart' }, 'A[B[C]]', 'peak_at_top', 'org_chart', 'relative'],
])('the answers %j shape a numbered list', async (answers, ...expected) => {
  const hierarchy = await hierarchyOf('1. A\n2. B\n3. C', answers);
  const { orientation, rendering_hints, ranking, warnings } = hierarchy;
  expect([sketch(hierarchy), orientation, rendering_hints.recommended_layout, ranking]).toEqual(expected);
  expect(warnings).toEqual([]);
});

test('a rank that is skipped leaves its entity on its own level', async () => {
  const { level_map, entities } = await hierarchyOf(
    'Kingdom: Animalia\n  Phylum: Chordata\n    Class: Aves\n  Class: Insecta',
  );
  expect(level_map.map(({ level_name }) => level_name)).toEqual(['Kingdom', 'Phylum', 'Class']);
  expect(entities.find(({ name }) => name === 'Insecta')).toMatchObject({ level: 3, parent_id: 'ent_001' });
});

test('all three questions come first, in the language of the content, until each has its answer', async () => {
  const all = { subject: 'S', type: 'auto', levels: 2, top: 'peak' };
  for (const missing of Object.keys(all)) {
    const asked = await buildHierarchy({ content: ORG, ...all, [missing]: undefined }, 5000);
    expect(asked).toEqual({ status: 'needs_input', questions: Array(3).fill(expect.stringMatching(/^[^а-я]+\?$/)) });
  }
  expect((await buildHierarchy({ content: ORG, ...all }, 5000)).status).toBe('completed');
  const { questions } = await buildHierarchy({ content: 'Директор\n  Учител\n  IT' }, 5000);
  expect(questions).toEqual(Array(3).fill(expect.stringMatching(/^[А-Я].*\?$/)));
});

test.each([
  ['CEO\n    CTO\n        Dev\n      QA', ['CEO[CTO[Dev|QA]]', 'CEO[CTO[Dev]|QA]']],
  ['Priorities\n1. A\n  - x\n2. B\n  - y\n3. C\n  - z\n4. D', ['A[B[C[D]]]', 'Priorities[A[x]|B[y]|C[z]|D]']],
])('%j is unclear, and either reading can be chosen', async (content, trees) => {
  const { status, interpretations } = await build(content);
  expect([status, interpretations.length]).toEqual(['needs_input', 2]);
  expect(interpretations[0].levels).not.toEqual(interpretations[1].levels);
  for (const interpretation of [1, 2])
    expect(sketch(await hierarchyOf(content, { interpretation }))).toBe(trees[interpretation - 1]);
});

test('the limit on entities holds exactly, even for one long chain', async () => {
  const chain = (count: number) =>
    `name,parent\n${Array.from({ length: count }, (_, index) => `n${index},${index ? `n${index - 1}` : ''}`).join('\n')}`;
  expect((await hierarchyOf(chain(5000))).hierarchy_stats).toEqual({
    total_levels: 5000,
    max_width: 1,
    total_entities: 5000,
  });
  await expect(build(chain(5001))).rejects.toMatchObject({ code: 'limit_exceeded' });
  await expect(build(ORG, {}, 2)).rejects.toThrow('--max-entities');
});

test.each([
  [0, '', { subject: 'auto' }],
  [1, 'по сложност', { type: 'complexity' }],
  [1, 'whatever', undefined],
  [2, 'six, with the foundation on top', { levels: 6, top: 'foundation' }],
  [2, '5 нива, върхът', { levels: 5, top: 'peak' }],
  [2, '', { levels: 'auto', top: 'auto' }],
])('question %i can be answered with %j', (question, reply, answers) =>
  expect(answersIn(question, reply)).toEqual(answers),
);
