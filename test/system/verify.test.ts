import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openArchive } from '@gistree/pipeline';
import { verify } from '@gistree/pipeline/verify';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { scratch, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';

const ID = '2024-03-05-00-00-long';
const [PACKET, TREE, RECORD] = [`packets/${ID}-transcript-output`, `trees/${ID}.json`, `records/${ID}.json`];
const home = mkdtempSync(join(tmpdir(), 'gistree-'));

beforeAll(async () => {
  writeFiles(home, { '2024-03-05 long.txt': inventMeeting(1, 24_000) });
  const archive = await openArchive(join(home, 'gistree-archive'));
  await archive.run(join(home, '2024-03-05 long.txt'));
  await archive.close();
});
afterAll(() => rmSync(home, { recursive: true }));

function copy() {
  const folder = scratch();
  cpSync(join(home, 'gistree-archive'), folder, { recursive: true });
  return folder;
}

const edit = (path: string, change: (text: string) => string) => (archive: string) =>
  writeFileSync(join(archive, path), change(readFileSync(join(archive, path), 'utf8')));
const replace = (path: string, from: string | RegExp, to: string) =>
  edit(`${PACKET}/${path}`, (text) => text.replace(from, to));
const editJson = (path: string, change: (value) => unknown) =>
  edit(path, (text) => {
    const value = JSON.parse(text);
    change(value);
    return JSON.stringify(value);
  });
const remove = (path: string) => (archive: string) => rmSync(join(archive, path));
const firstLeaf = (node) => (node.subnodes ? firstLeaf(node.subnodes[0]) : node);
const leaf = (words: number) => ({ headline: 'Leaf', summary: 'A leaf.', body: 'word '.repeat(words) });
const parent = (...subnodes) => ({ headline: 'Parent', summary: 'A parent.', subnodes });

test('an undamaged archive, and its packet alone, have no fault', async () => {
  const [archive, alone] = [copy(), scratch()];
  cpSync(join(archive, PACKET), alone, { recursive: true });
  for (const path of [
    archive,
    join(archive, PACKET),
    alone,
    ...[TREE, RECORD, `${PACKET}/00-index.md`].map((file) => join(archive, file)),
  ]) {
    expect(await verify(path)).toMatchObject({ faults: [], warnings: [] });
  }
  rmSync(join(alone, '03-topics/topics.md'));
  const { status, stdout } = await command(['verify', alone]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('03-topics/topics.md is missing')]);
});

test.each([
  ['no index', remove(`${PACKET}/00-index.md`), 'unfinished'],
  ['a missing file', remove(`${PACKET}/04-entities/ideas.md`), 'ideas.md is missing'],
  ['a missing part', remove(`${PACKET}/09-transcript/transcript-002.md`), 'leaves out speech'],
  ['a stray file', (archive) => writeFiles(archive, { [`${PACKET}/x.md`]: 'x' }), 'x.md is a stray file'],
  ['a file over its limit', replace('01-summary.md', /$/, 'word '.repeat(5000)), 'its limit is 4,500'],
  ['a changed file', replace('01-summary.md', /$/, 'more'), 'the index says'],
  ['a change that keeps the count', replace('01-summary.md', '## Topics', '## Things'), 'is not as gistree wrote it'],
  ['a dead link', replace('01-summary.md', 'topics.md', 'topic.md'), 'dead link to 03-topics/topic.md'],
  ['a dead anchor', replace('01-summary.md', '#topic-1', '#topic-0'), 'dead link to 03-topics/topics.md#topic-0'],
  ['no link to the index', replace('03-topics/topics.md', '[Index](../00-index.md)', ''), 'no link to the index'],
  ['no session id', replace('03-topics/topics.md', ID, ''), 'does not name its session'],
  ['live HTML', replace('03-topics/topics.md', /$/, '<img src=x>'), 'holds live HTML'],
  [
    'a part that its hub forgets',
    replace('09-transcript/transcript.md', /^- \[Part 2.*$/m, ''),
    'not listed by its hub',
  ],
  [
    'a part without its neighbour',
    replace('09-transcript/transcript-001.md', /\[Next\]\(.*?\)/, ''),
    'no link to 09-transcript/transcript-002.md',
  ],
  ['no link back', replace('09-transcript/transcript-001.md', /\[ACT-001\]\(.*?\)/g, ''), 'no link back to ACT-001'],
  ['a broken mind map', replace('07-mindmap/mindmap.mmd', 'mindmap', 'graph'), 'not a Mermaid mind map'],
  ['a row missing from the index', replace('00-index.md', /^.*ideas\.md.*\n/m, ''), 'no row for 04-entities/ideas.md'],
  ['a wrong total', replace('00-index.md', 'Total Tokens:** ', 'Total Tokens:** 1'), "index's total"],
  ['a wrong status', replace('00-index.md', 'COMPLETE', 'PARTIAL'), 'statuses disagree'],
  ['a wrong statistic', replace('00-index.md', 'Topics Detected | ', 'Topics Detected | 9'), 'Topics Detected'],
  ['a missing field', replace('00-index.md', '**Duration:**', ''), 'no Duration'],
  ['no tree', remove(TREE), 'it is missing'],
  ['a cut-off tree', edit(TREE, (text) => text.slice(0, 500)), 'not valid JSON'],
  ['a changed body', editJson(TREE, (tree) => (firstLeaf(tree).body += ' ')), 'do not join to the text'],
  ['swapped branches', editJson(TREE, (tree) => tree.subnodes.reverse()), "not in the tree's bodies"],
  ['a long headline', editJson(TREE, (tree) => (tree.headline = 'x'.repeat(101))), 'at most 100 characters'],
  ['no record', remove(RECORD), 'it is missing'],
  [
    'an invented quote',
    editJson(RECORD, (record) => (record.actionItems[0].evidence[0].quote = 'never')),
    'a quote that was not said',
  ],
  ['a hole in the topics', editJson(RECORD, (record) => record.topics.pop()), 'do not cover the utterances'],
  ['no catalogue', remove('index.md'), 'it is missing'],
  ['a meeting missing from the catalogue', edit('index.md', () => '# Empty'), `leaves out ${ID}`],
])('%s is named', async (_, damage, fault) => {
  const archive = copy();
  damage(archive);
  expect((await verify(archive)).faults.map(({ message }) => message)).toContainEqual(expect.stringContaining(fault));
});

test.each([
  ['faults', [], 'not an object'],
  ['faults', { summary: 'S.', body: 'x' }, 'has no headline'],
  ['faults', { headline: 'H', body: 'x' }, 'has no summary'],
  ['faults', { ...leaf(1), summary: 'One. Two. Three. Four. Five.' }, 'over 4 sentences'],
  ['faults', { ...leaf(1), subnodes: [leaf(1)] }, 'both a body and subnodes'],
  ['faults', { headline: 'H', summary: 'S.' }, 'neither'],
  ['faults', parent(leaf(300), leaf(501)), 'node 2 has a body of 501 words'],
  ['faults', parent(...Array(6).fill(leaf(300))), 'has 6 subnodes'],
  ['warnings', { ...leaf(1), id: 1 }, 'unknown key "id"'],
  ['warnings', parent(leaf(500), leaf(10)), 'unbalanced'],
  ['warnings', parent(leaf(20), leaf(20)), 'fit one body'],
  ['warnings', parent(leaf(500), leaf(0)), 'empty body'],
  ['warnings', parent(parent(parent(leaf(9)))), 'levels deep'],
  ['warnings', parent(...Array(5).fill(parent(...Array(5).fill(leaf(110))))), 'mean leaf'],
])("in someone else's tree, one of the %s is named (%#)", async (kind, tree, text) => {
  const verdict = await verify(join(scratch({ 'tree.json': JSON.stringify(tree) }), 'tree.json'));
  expect(verdict[kind].map(({ message }) => message)).toContainEqual(expect.stringContaining(text));
  expect(verdict.faults.length > 0).toBe(kind === 'faults');
});

test("reconstruct takes someone else's tree, and refuses a broken one", async () => {
  const cwd = scratch({
    'good.json': JSON.stringify(parent(leaf(1), { ...leaf(2), id: 7 })),
    'bad.json': JSON.stringify(parent({})),
  });
  expect((await command(['reconstruct', 'good.json'], { cwd })).stdout).toBe('word word word ');
  expect(await command(['reconstruct', 'bad.json'], { cwd })).toMatchObject({ status: 1, stdout: '' });
});
