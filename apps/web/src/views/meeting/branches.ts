import type { Span, TreeNode } from '@gistree/core';
import { floorIndex } from '../../core.ts';

/** A node of the tree, with its place in the conversation. Its span is the utterances that it touches. */
export interface Branch extends Span {
  /** '' for the root; '2.3' for the third child of the root's second. */
  path: string;
  node: TreeNode;
  /** Where it starts in the conversation text. */
  from: number;
  children: Branch[];
}

export function branchesOf(root: TreeNode, offsets: readonly number[]): Branch {
  let position = 0;
  function visit(node: TreeNode, path: string): Branch {
    const from = position;
    const subnodes = 'subnodes' in node ? node.subnodes : [];
    const children = subnodes.map((child, index) => visit(child, `${path}${path && '.'}${index + 1}`));
    if ('body' in node) position += node.body.length;
    return { path, node, from, children, first: floorIndex(offsets, from), last: floorIndex(offsets, position - 1) };
  }
  return visit(root, '');
}

/** The paths from the root down to `path`. */
export const lineTo = (path: string): string[] => [
  '',
  ...path.split('.').map((_, depth, steps) => steps.slice(0, depth + 1).join('.')),
];

/** The closed branches that can be seen. */
export const frontierOf = (branch: Branch, open: ReadonlySet<string>): string[] =>
  open.has(branch.path) ? branch.children.flatMap((child) => frontierOf(child, open)) : [branch.path];
