import { limitsOf } from '@gistree/core';
import { checkSummary } from '@gistree/dialogue';
import { buildHierarchy, drawChart } from '@gistree/hierarchy';
import { renderPacket } from '@gistree/packet';
import { checkTree, outlineOf } from '@gistree/tree';
import { describe, expect, test } from 'vitest';
import { readOne } from '../../packages/readers/src/testing/read.ts';

// The formats' own words and numbers. They are written out here, because the writers and verify share their constants.

const ID = '2024-05-06-09-30-roof';
const said = (speaker: string, start: number, text: string) => ({ speaker, start, end: start + 60, text });
const UTTERANCES = [
  said('Ann', 0, 'Does the roof leak?'),
  said('Ann', 60, 'Who can look?'),
  said('Bo', 120, 'It does. I will call the roofer by Friday.'),
  said('Ann', 5340, 'Then we close the hall.'),
];
const item = (id: string, text: string, utterance: number) => {
  return { id, text, confidence: 0.9, evidence: [{ utterance, quote: UTTERANCES[utterance].text }] };
};
const TASK = { ...item('ACT-001', 'Call the roofer', 2), assignee: 'Bo', due: '2024-05-10' };
const RECORD = {
  ...{ sessionId: ID, title: 'Roof', date: '2024-05-06T09:30:00', status: 'complete', engine: 'offline' },
  ...{ summary: 'It leaks.', itemsSought: true, sentiment: [], gaps: [], warnings: [], ideas: [] },
  ...{ source: { name: 'roof.vtt', format: 'vtt' }, utterances: UTTERANCES, offsets: [0, 1, 2, 3] },
  topics: [
    { title: 'The leak', summary: 'It leaks.', first: 0, last: 2 },
    { title: 'The hall', summary: 'It closes.', first: 3, last: 3 },
  ],
  actionItems: [TASK],
  decisions: [{ ...item('DEC-001', 'Close the hall', 3), decidedBy: 'Ann', rationale: null }],
  questions: [
    { ...item('QUE-001', 'Does it leak?', 0), askedBy: 'Ann', answer: { utterance: 2, quote: 'It does.' } },
    { ...item('QUE-002', 'Who can look?', 1), askedBy: 'Ann', answer: null },
  ],
};
const leaf = (words: number, more = {}) => ({ headline: 'H', summary: 'S.', body: 'word '.repeat(words), ...more });
const parent = (...subnodes) => ({ headline: 'H', summary: 'S.', subnodes });

function packetOf(changes = {}) {
  const { index, files } = renderPacket({ ...RECORD, ...changes }, leaf(1), new Date('2024-06-01T12:00:00Z'));
  const all = [index, ...files];
  return { all, files, index: index.text, text: (name: string) => all.find(({ path }) => path.endsWith(name)).text };
}

describe('a packet', () => {
  test('has these files and limits, and each Markdown file names the meeting', () => {
    const { all } = packetOf();
    expect(Object.fromEntries(all.map(({ path, file }) => [path, file.limit]))).toEqual({
      '00-index.md': 1800,
      '01-summary.md': 4500,
      '02-speakers/speakers.md': 7200,
      '03-topics/topics.md': 31_500,
      '04-entities/questions.md': 9000,
      '04-entities/action-items.md': 9000,
      '04-entities/decisions.md': 9000,
      '04-entities/ideas.md': 9000,
      '05-timeline/timeline.md': 13_500,
      '06-analysis/sentiment.md': 31_500,
      '07-mindmap/mindmap.mmd': 4500,
      '07-mindmap/mindmap.ascii.txt': 4500,
      '08-workitems/suggested-tasks.md': 7200,
      '09-transcript/transcript.md': 31_500,
    });
    for (const { text } of all.filter(({ path }) => path.endsWith('.md'))) expect(text).toMatch(/^# .*: Roof\n/);
  });

  test("has an index that follows the format's template", () => {
    const { index, files } = packetOf();
    const total = files.reduce((all, { tokens }) => all + tokens, 0).toLocaleString('en');
    for (const block of [
      `# Transcript Analysis: Roof

> **Session:** ${ID}
> **Date:** 2024-05-06
> **Duration:** 01:30
> **Speakers:** 2
> **Total Tokens:** ${total} (across 13 files)
> **Processed:** 2024-06-01T12:00:00Z`,
      '## Quick Navigation\n\n| # | Section | File | Tokens | Status |',
      `| 1 | Summary | [01-summary.md](./01-summary.md) | ${files[0].tokens} | COMPLETE |`,
      '## Extraction Statistics\n\n| Metric | Count |',
      `| Speakers Identified | 2 |
| Topics Detected | 2 |
| Questions (Answered/Open) | 2 (1/1) |
| Action Items | 1 |
| Decisions Made | 1 |
| Suggested Work Items | 1 |`,
    ]) {
      expect(index).toContain(block);
    }
  });

  test('gives a speaker turns, words, share, topics and owned items', () => {
    const [, ann, bo] = packetOf().text('speakers.md').split('\n## ');
    expect(ann).toMatch(/^Ann.*Turns:\*\* 2,.*Words:\*\* 12\n.*talk:\*\* 57%.*The leak.*The hall.*none found/s);
    expect(bo).toMatch(/^Bo.*Turns:\*\* 1,.*Words:\*\* 9\n.*talk:\*\* 43%.*The leak.*Call the roofer/s);
  });

  test('links topics and timeline entries to their start: by time, or else by turn', () => {
    const untimed = packetOf({ utterances: UTTERANCES.map((one) => ({ ...one, start: null, end: null })) });
    for (const name of ['topics.md', 'timeline.md']) {
      expect(packetOf().text(name)).toMatch(
        /\[0:00\]\(\.\.\/09-transcript\/transcript\.md#u0\).*\[1:29:00\]\(\S+#u3\)/s,
      );
      expect(untimed.text(name)).toMatch(/\[turn 1\]\(\S+#u0\).*\[turn 3\]\(\S+#u3\)/s);
    }
    expect(untimed.index).toContain('> **Duration:** unknown');
  });

  test('suggests tasks as the worktracker takes them', () => {
    const fields =
      '> **Type:** task\n> **Status:** pending\n> **Priority:** high\n> **Created:** 2024-05-06\n> **Parent:** TBD';
    const tasksOf = (task) => packetOf({ actionItems: [task] }).text('suggested-tasks.md');
    expect(tasksOf(TASK)).toContain(`## TASK-001: Call the roofer\n\n${fields}\n> **Owner:** Bo\n\n### Summary\n`);
    expect(tasksOf(TASK)).toContain('### Acceptance Criteria\n\n- [ ] Call the roofer');
    expect(tasksOf({ ...TASK, assignee: null })).toContain(`${fields}\n\n`);
  });

  test('prunes a mind map from its deepest level, drops nothing else, and lists parts up to 40 files', () => {
    const text = 'Call the roofer about the tiles '.repeat(10);
    const sizes = new Set<boolean>();
    for (const count of [150, 600]) {
      const actionItems = Array.from({ length: count }, (_, index) => ({ ...TASK, id: `ACT-${1000 + index}`, text }));
      const { files, index, text: textOf } = packetOf({ actionItems });
      sizes.add(files.length > 40);
      expect(index.includes('action-items-002.md')).toBe(files.length <= 40);
      expect(index).toContain(`(across ${files.length} files)`);
      for (const name of ['action-items', 'suggested-tasks', 'speakers', 'timeline']) {
        const whole = files.flatMap(({ path, text }) => (path.includes(name) ? text : [])).join();
        expect(new Set(whole.match(/ACT-\d+/g)).size).toBe(count);
      }
      if (count < 600) continue;
      for (const name of ['mindmap.mmd', 'mindmap.ascii.txt']) expect(textOf(name)).toMatch(/leak.*\d more.*The hall/s);
    }
    expect([...sizes]).toEqual([false, true]);
  });
});

const read = (text: string) => readOne(text, 'talk.txt');

describe('a tree', () => {
  const fiveOf = (node) => parent(...Array(5).fill(node));

  test.each([
    ['sentences', (count) => leaf(1, { summary: 'It is so. '.repeat(count) }), 4, 5],
    ['characters in a headline', (count) => leaf(1, { headline: 'x'.repeat(count) }), 100, 101],
    ['words beside a sibling of 90', (count) => parent(leaf(count), leaf(90)), 450, 451],
    ['words in the mean leaf', (count) => parent(...Array(3).fill(fiveOf(leaf(count)))), 200, 199],
  ])('has a bound on %s', (_, treeOf, within, beyond) => {
    const complaints = (count: number) => Object.values(checkTree(treeOf(count))).flat().length;
    expect([complaints(within), complaints(beyond)]).toEqual([0, 1]);
  });

  test.each([
    [
      'a turn',
      `Ann: ${'It is so. '.repeat(110)}\nBo: ${'It is so. '.repeat(40)}\nAnn: ${'It is so. '.repeat(40)}`,
      /^(Ann|Bo): /,
    ],
    ['a sentence', `Ann: ${'It is so in the old hall. '.repeat(100)}`, /^It is /],
  ])('is cut at %s where no topic changes', (_, text, start) => {
    const { root } = outlineOf(read(text), 5000);
    expect(text.slice(root.children[1].from)).toMatch(start);
  });
});

test('an utterance has at most 200 words', () => {
  expect(
    [200, 201].map((words) => read(`Ann: ${'word '.repeat(words)}\nBo: Yes.\nAnn: No.`).utterances.length),
  ).toEqual([3, 4]);
});

test("a dialogue summary in the format's own words has no fault", () => {
  const summary = `# Dialogue Summary: session_20250314_093000

**Question**: Where do events live?
**Round**: 1
**Status**: IN_PROGRESS

## Key Decisions & Agreements
- One

## Open Questions & Dissents
- Two

## Current State of Proposal
Three.

## Context for Next Round
Four.`;
  expect([...checkSummary(summary)]).toEqual([]);
});

test.each(['pyramid', 'inverted_pyramid', 'org_chart'])("a hierarchy's root is at the top of a %s", async (layout) => {
  const { chart } = await buildHierarchy({ content: 'Alpha\n  Beta\n    Gamma', layout, yes: true }, 5000);
  const labels = [...drawChart(chart).matchAll(/y="([\d.]+)"[^>]*>(Alpha|Beta|Gamma)</g)];
  // The first is the title.
  expect(
    labels
      .slice(1)
      .sort((a, b) => a[1] - b[1])
      .map((label) => label[2]),
  ).toEqual(['Alpha', 'Beta', 'Gamma']);
});

test('the limits are these by default', () => {
  expect(limitsOf({})).toEqual({
    maxFileBytes: 256 * 1024 ** 2,
    maxUnpackedBytes: 1024 ** 3,
    maxWords: 500_000,
    maxJsonDepth: 200,
    maxEntities: 5000,
  });
});
