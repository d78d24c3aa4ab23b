// What the exports of chats with a model have in common.
import { clip, plural } from '@gistree/core';
import type { Context, Draft } from '../format.ts';
import { dig, isObject, optionalText } from './json.ts';

/** The text of a string or of typed parts. Images, tool traffic and thinking are not speech. */
export function textOfParts(content: unknown): string {
  const texts = [content].flat().map((part) => {
    if (!isObject(part)) return part;
    return (
      /^(?:input_|output_)?text$/.test(optionalText.parse(part.type) ?? 'text') &&
      !part.thought &&
      (dig(part.text, 'value') ?? part.text)
    );
  });
  return texts.filter((text) => typeof text === 'string' && text).join('\n\n');
}

/** A chat without a title is known by how it starts. */
export const openingWords = ({ speech }: Pick<Draft, 'speech'>): string | undefined => {
  const first = speech.find(({ speaker, text }) => !/^(?:system|developer)$/.test(speaker ?? '') && text.trim());
  return first && clip(first.text.slice(0, 500), 60);
};

/** The path from the root to a leaf, in a chat whose edits and retries made a tree. A loop of parents ends it. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const branch = new Set<Node>();
  for (let node = leaf; node !== undefined && !branch.has(node); node = parentOf(node)) branch.add(node);
  return [...branch].reverse();
}

export function warnOfOtherBranches(messages: number, { warnings }: Context): void {
  if (messages) warnings.push(`Left out ${plural(messages, 'message')} on branches that were edited or regenerated.`);
}
