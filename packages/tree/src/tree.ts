import { clip, firstSentences, type Note, type OutlineNode, TREE_RULES, type TreeNode } from '@gistree/core';

const LONGEST_SUMMARY = 1200;

/** A note within the tree's rules, whatever an engine wrote. An empty part falls back on the words it is about. */
export function boundNote({ headline, summary }: Note, about: string): Note {
  const fallback = (): string => clip(about.trimStart().slice(0, 400), 80) || '…';
  return {
    headline: clip(headline, TREE_RULES.headlineCharacters) || fallback(),
    summary: firstSentences(clip(summary, LONGEST_SUMMARY) || fallback(), TREE_RULES.sentences),
  };
}

/** Gives an outline its words. Bodies are slices of `text`, so they join to it. */
export function buildTree(node: OutlineNode, text: string, noteOf: (node: OutlineNode) => Note): TreeNode {
  const body = text.slice(node.from, node.to);
  const note = boundNote(noteOf(node), body);
  if (!node.children.length) return { ...note, body };
  return { ...note, subnodes: node.children.map((child) => buildTree(child, text, noteOf)) };
}

export const reconstruct = (node: TreeNode): string =>
  'body' in node ? node.body : node.subnodes.map(reconstruct).join('');
