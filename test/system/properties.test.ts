import { countWords, leavesOf, nodesOf } from '@gistree/core';
import { offlineEngine } from '@gistree/engines/offline';
import { checkPacket, renderPacket } from '@gistree/packet';
import { checkTree, outlineOf, reconstruct } from '@gistree/tree';
import fc from 'fast-check';
import mermaid from 'mermaid';
import { get_encoding } from 'tiktoken';
import { expect, test } from 'vitest';
import { inventMeeting, randomOf } from '../../bench/meetings.ts';
import { chunk, combine, summarize } from '../../packages/pipeline/src/meetings/analyse.ts';
import { assemble } from '../../packages/pipeline/src/meetings/assemble.ts';
import { checkRecord } from '../../packages/pipeline/src/verify/record.ts';
import { readOne } from '../../packages/readers/src/testing/read.ts';

const encoding = get_encoding('o200k_base');
const RUNS = Number(process.env.PROPERTY_RUNS ?? 40);

const read = (text: string, path = '2024-05-06 talk.txt') => readOne(text, path, { format: 'text' });

async function analyse(transcript) {
  const context = { timezone: 'UTC', options: {}, archive: { settings: {} } };
  const task = { sessionId: '2024-05-06-00-00-talk', options: { engine: 'offline' }, transcript, identity: '' };
  const outline = await chunk(context, task);
  const windows = await Promise.all(outline.windows.map((_, index) => summarize(context, task, outline, index)));
  return assemble(task, await combine(context, task, outline, windows), 'UTC');
}

/** Every promise about a packet, with its token counts taken straight from tiktoken. */
async function expectSoundPacket(record, tree) {
  const { files, index } = renderPacket(record, tree, new Date(0));
  for (const { path, text, tokens, file } of [index, ...files]) {
    expect([path, tokens]).toEqual([path, encoding.encode_ordinary(text).length]);
    expect(tokens).toBeLessThanOrEqual(file.limit);
  }
  const texts = new Map([index, ...files].map(({ path, text }) => [path, text]));
  expect(checkPacket(texts, record)).toEqual([]);
  expect(await mermaid.parse(texts.get('07-mindmap/mindmap.mmd'))).toMatchObject({ diagramType: 'mindmap' });
  return texts;
}

async function expectSound(text: string, path?: string) {
  const { record, tree } = await analyse(read(text, path));
  expect(reconstruct(tree) === text).toBe(true);
  expect(checkTree(tree)).toEqual({ faults: [], warnings: [] });
  expect([...checkRecord(record, text)]).toEqual([]);
  return { record, tree, files: await expectSoundPacket(record, tree) };
}

const HOSTILE = [
  '<script>alert(1)</script>',
  '<|endoftext|>',
  '[x](../../y)',
  '```',
  '%%{init: {}}%%',
  '"]',
  '\\',
  '# ',
  '| a | PARTIAL |',
  '<a id="u1"></a>',
  'mindmap',
  '((x))',
];
const VOCABULARIES = [
  [
    'the',
    'budget',
    'is',
    'late.',
    'We',
    'decided to',
    "I'll send",
    'why?',
    'Mr.',
    'e.g.',
    'um,',
    '\n\nAnn:',
    '\nBo Lee:',
  ],
  ['会場', 'は', '予約しました。', '来月の展示会', 'ポスター', 'ภาษาไทย', '\n田中：'],
  ['Покривът', 'тече.', 'Решихме да', 'ще изпратя', 'кой?', '\r\nНевена:'],
  ['word', 'another', 'more'],
  [...HOSTILE, '🙂', '—', '…', '\n\n', '\u00a0', 'x'.repeat(900), "\nAnn: I'll fix"],
];

const texts = fc
  .record({
    seed: fc.nat(),
    size: fc.oneof(
      fc.integer({ min: 1, max: 60 }),
      fc.integer({ min: 380, max: 620 }),
      fc.integer({ min: 600, max: 7000 }),
    ),
    vocabularies: fc.subarray(VOCABULARIES, { minLength: 1, maxLength: 2 }),
    space: fc.constantFrom(' ', ' ', '  ', '\t', '\r\n'),
    extra: fc.string({ unit: 'grapheme', maxLength: 8 }),
  })
  .map(({ seed, size, vocabularies, space, extra }) => {
    const [random, words] = [randomOf(seed), [...vocabularies.flat(), extra]];
    const glue = vocabularies.length === 1 && vocabularies[0] === VOCABULARIES[1] ? '' : space;
    return `Hello, we said. ${Array.from({ length: size }, () => words[Math.floor(random() * words.length)]).join(glue)}`;
  });

test('for any text, the bodies join to it, and every tree rule and token budget holds', async () => {
  await fc.assert(
    fc.asyncProperty(texts, async (text) => void (await expectSound(text))),
    { seed: Number(process.env.PROPERTY_SEED ?? 3), numRuns: RUNS, endOnFailure: true },
  );
}, 3_600_000);

test('windows tile the utterances and the leaves, whatever their size', () => {
  fc.assert(
    fc.property(texts, fc.integer({ min: 50, max: 9000 }), (text, windowTokens) => {
      const transcript = read(text);
      const { windows, root } = outlineOf(transcript, windowTokens);
      expect(windows.flatMap(({ leaves }) => leaves)).toEqual(leavesOf(root));
      expect(windows.map(({ first }) => first)).toEqual([0, ...windows.slice(0, -1).map(({ last }) => last + 1)]);
      expect(windows.at(-1).last).toBe(transcript.utterances.length - 1);
    }),
    { seed: 4, numRuns: RUNS, endOnFailure: true },
  );
});

test.each([
  [
    'a chat of twenty words',
    'Ann: Are we still on for lunch at noon?\nBo: Yes, I will book the table by the window.\n',
  ],
  ['one turn without punctuation', `Ann: ${inventMeeting(1, 5000).replace(/^.*?: |[^\w ]/gm, ' ')}`],
  ['CRLF text', inventMeeting(2, 1500).replaceAll('\n', '\r\n')],
  ['one word of 100 KB', `Ann: ${'aé字🙂'.repeat(5)}${'z'.repeat(100_000)} ${'*'.repeat(40_000)}`],
])('%s is sound', async (_, text) => {
  expect((await expectSound(text)).record.status).toBe('complete');
});

test('500 words are one leaf, and 501 are split', async () => {
  const treeOf = async (words) => (await expectSound('word '.repeat(words))).tree;
  expect([Object.keys(await treeOf(500)), Object.keys(await treeOf(501))].map((keys) => keys[2])).toEqual([
    'body',
    'subnodes',
  ]);
});

test('the tree is cut where the topic changes', () => {
  const { root, topics } = outlineOf(read(inventMeeting(5, 9000)), offlineEngine.windowTokens);
  const cuts = new Set(nodesOf(root).map(({ first }) => first));
  expect(topics.length).toBeGreaterThan(3);
  expect(topics.filter(({ first }) => !cuts.has(first))).toEqual([]);
});

test('a meeting of 200,000 words is split into parts with hubs, and loses nothing', async () => {
  const text = inventMeeting(6, 200_000);
  const { files } = await expectSound(text);
  expect(countWords(text)).toBeGreaterThanOrEqual(200_000);
  expect(files.get('09-transcript/transcript.md')).toMatch(
    /- \[Part 2\]\(\.\/transcript-002\.md\) \([\d,]+ tokens\): turn \d+/,
  );
  expect([...files.keys()]).toContainEqual(expect.stringMatching(/^04-entities.*-002/));
});

test('whatever an engine writes stays text, within every budget', async () => {
  const { record, tree } = await analyse(read(inventMeeting(7, 1200)));
  const nasty = HOSTILE.join(' ');
  const huge = `${nasty} ${'𠜎𠜱 '.repeat(6000)}`;
  const evidence = [{ utterance: 0, quote: record.utterances[0].text }];
  const actionItems = Array.from({ length: 60 }, (_, index) => {
    return {
      id: `ACT-${100 + index}`,
      text: index ? nasty : huge,
      confidence: 1,
      evidence,
      assignee: nasty,
      due: nasty,
    };
  });
  const topics = record.topics.map((topic) => ({ ...topic, title: HOSTILE.slice(2, 8).join(' '), summary: huge }));
  const utterances = record.utterances.map((utterance) => ({ ...utterance, speaker: nasty }));
  const files = await expectSoundPacket(
    { ...record, title: huge, summary: huge, warnings: [huge], topics, actionItems, utterances },
    tree,
  );
  expect(files.get('01-summary.md')).toContain('\\<script\\>');
});

test('a packet never says that there were no decisions in a language that was not read', async () => {
  const { record, files } = await expectSound(
    '田中：来月の展示会について話しましょう。\n佐藤：会場はもう予約しました。ポスターは私が用意します。\n',
  );
  expect(record.itemsSought).toBe(false);
  for (const path of ['00-index.md', '01-summary.md', '04-entities/decisions.md', '08-workitems/suggested-tasks.md']) {
    expect(files.get(path)).toContain('not looked for');
  }
  expect(files.has('06-analysis/sentiment.md')).toBe(false);
});

test('a plain promise with a date is found in a long, halting meeting', async () => {
  const text = `${inventMeeting(8, 1500)}\nAda Brook: I'll send the signed lease to the landlord by Friday.\n\n${inventMeeting(9, 9000)}`;
  const { record } = await analyse(read(text));
  expect(record.actionItems).toContainEqual(
    expect.objectContaining({
      text: expect.stringContaining('signed lease'),
      assignee: 'Ada Brook',
      due: '2024-05-10',
    }),
  );
});
