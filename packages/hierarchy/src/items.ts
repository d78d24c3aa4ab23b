import { clip, countWords, oneLine } from '@gistree/core';
import type { Item } from './draft.ts';

const LONGEST = { name: 200, caption: 1000 };

/** Text without Markdown's emphasis and links, and without the control characters that XML cannot hold. */
export const plain = (text: string): string =>
  oneLine(
    text
      .slice(0, 4000)
      .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ')
      .replace(/\[([^\][]+)\]\([^()\s]*\)/g, '$1')
      .replace(/(\*\*|__|`)(.+?)\1/g, '$2')
      .replace(/(?<!\S)([*_])(\S[^*_]*)\1(?![\p{L}\p{N}])/gu, '$2'),
  );

export function itemOf(name: string, caption?: string): Item {
  return { name: clip(plain(name), LONGEST.name), caption: clip(plain(caption ?? ''), LONGEST.caption) || undefined };
}

/** "Name: words", "Name – words" and "Name (a list, or many words)". A short bracket is part of the name. */
export function parseItem(text: string): Item {
  const line = plain(text).replace(/[:;,]$|(?<=\p{L}{4})\.$/u, '');
  const [, name, caption] =
    /^((?:[^(]|\([^()]*\))+?)(?:: | [-–—] |—)(.+)$/.exec(line) ??
    /^(.+?) \(([^()]{41,}|[^()]*,[^()]*)\)$/.exec(line) ??
    [];
  return itemOf(name ?? line, caption);
}

/** A title without the words that only say how its list runs. */
export const titleOf = (text: string): string | undefined =>
  plain(text)
    .replace(/,? \(?(?:from|от) .* (?:to|към|до) .*$|:$/i, '')
    .replace(/ (?:has|have|има) \S+ (?:levels|tiers|нива).*$/, '') || undefined;

/** The parts of "A, B and C". Commas in brackets part nothing. */
export const splitList = (text: string): string[] =>
  text
    .split(/(?:[,;] *(?:(?:and|as well as|or|както и|и) )?| (?:and|as well as|и) )(?![^()]*\))/)
    .map((part) => part.trim().replace(/\.$/, ''))
    .filter(Boolean);

/** The names in a text that is nothing but a list of short ones. */
export function namesIn(text: string | undefined): string[] | undefined {
  const names = text && /[,;]/.test(text) ? splitList(text) : [];
  return names.length > 1 && names.every((name) => countWords(name) <= 5) ? names : undefined;
}
