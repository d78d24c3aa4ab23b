import { at, countTokens, leavesOf, type OutlineNode, sum, type Window } from '@gistree/core';

/**
 * Packs leaves into windows of at most `windowTokens`, or of one leaf. Windows follow the tree's branches, so an edit
 * in one branch leaves the windows of the others, and the answers kept for them, as they were.
 */
export function planWindows(root: OutlineNode, text: string, windowTokens: number): Window[] {
  // No token is shorter than a byte, so a short text needs no counting.
  const needsCounting = Buffer.byteLength(text) > windowTokens;
  const tokens = new Map(
    leavesOf(root).map((leaf) => [leaf, needsCounting ? countTokens(text.slice(leaf.from, leaf.to)) : 0]),
  );
  const tokensOf = (leaves: OutlineNode[]): number => sum(leaves.map((leaf) => tokens.get(leaf) ?? 0));

  function pack(node: OutlineNode): OutlineNode[][] {
    if (!node.children.length) return [[node]];
    const groups: OutlineNode[][] = [];
    for (const group of node.children.flatMap(pack)) {
      const open = groups.at(-1);
      if (open && tokensOf(open) + tokensOf(group) <= windowTokens) open.push(...group);
      else groups.push(group);
    }
    return groups;
  }

  const windows: Window[] = [];
  for (const leaves of pack(root)) {
    const [first, last] = [(windows.at(-1)?.last ?? -1) + 1, at(leaves, leaves.length - 1).last];
    // Leaves that lie wholly inside an utterance of the previous window have nothing of their own to read.
    if (first > last) windows.at(-1)?.leaves.push(...leaves);
    else windows.push({ first, last, leaves });
  }
  return windows;
}
