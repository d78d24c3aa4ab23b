import { countTokens, countWords, floorIndex, GistreeError, type TreeNode } from '@gistree/core';
import { reconstruct } from '@gistree/tree';
import type { OpenArchive } from '../archive/open-archive.ts';
import { loadRecord, loadTree } from '../archive/records.ts';
import type { Branch, ShownNode, ShownUtterances } from './schema.ts';

/** One step down the tree: a node's note, and either its children's headlines or its exact words. */
export async function showNode({ store }: OpenArchive, sessionId: string, path: string): Promise<ShownNode> {
  if (!/^(root|\d+(\.\d+)*)$/.test(path))
    throw new GistreeError('usage', `A node is named like 2.3, or root; not "${path}"`);
  const [root, { offsets }] = await Promise.all([loadTree(store, sessionId), loadRecord(store, sessionId)]);
  let place = { tree: root, node: 'root', from: 0 };
  const childrenOf = ({ tree, node, from }: typeof place): (typeof place)[] =>
    ('subnodes' in tree ? tree.subnodes : []).map((child: TreeNode, index) => {
      const start = from;
      from += reconstruct(child).length;
      return { tree: child, node: node === 'root' ? `${index + 1}` : `${node}.${index + 1}`, from: start };
    });
  for (const step of path === 'root' ? [] : path.split('.')) {
    const children = childrenOf(place);
    const child = children[Number(step) - 1];
    const has = children.length ? `has ${children.length} subnodes` : 'is a leaf';
    if (!child) throw new GistreeError('not_found', `There is no node ${path}: ${place.node} ${has}`);
    place = child;
  }
  const describe = ({ tree, node, from }: typeof place): Branch => {
    const text = reconstruct(tree);
    const utterances = { first: floorIndex(offsets, from), last: floorIndex(offsets, from + text.length - 1) };
    return { node, headline: tree.headline, words: countWords(text), tokens: countTokens(text), utterances };
  };
  const below = 'body' in place.tree ? { body: place.tree.body } : { subnodes: childrenOf(place).map(describe) };
  return { sessionId, ...describe(place), summary: place.tree.summary, ...below };
}

/** `range` is one index or two, inclusive, such as 120-140. An end past the last utterance is the last. */
export async function showUtterances(
  { store }: OpenArchive,
  sessionId: string,
  range: string,
): Promise<ShownUtterances> {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range)?.map((digits) => digits && Number(digits)) ?? [];
  if (typeof first !== 'number' || typeof last !== 'number' || last < first) {
    throw new GistreeError('usage', `Utterances are named like 120-140, or 120; not "${range}"`);
  }
  const { utterances } = await loadRecord(store, sessionId);
  if (first >= utterances.length) throw new GistreeError('not_found', `The last utterance is ${utterances.length - 1}`);
  const shown = utterances.slice(first, last + 1).map((utterance, offset) => ({ index: first + offset, ...utterance }));
  return { sessionId, total: utterances.length, utterances: shown };
}
