/** The path from the root to a leaf, in a chat whose edits and retries made a tree. A loop of parents ends it. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const branch = new Set<Node>();
  for (let node = leaf; node !== undefined && !branch.has(node); node = parentOf(node)) branch.add(node);
  return [...branch].reverse();
}
