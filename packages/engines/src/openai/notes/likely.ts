// A dry run needs answers of the usual size, to know how long the prompts that are made from them will be.
import { at, clip, countTokens } from '@gistree/core';
import type { NumberedNote } from '../prompts/numbered.ts';
import type { Claim, WindowAnswer } from '../prompts/window.ts';
import type { Line } from './excerpt.ts';

const TOKENS = { headline: 8, summary: 42, item: 14 };
const KINDS: Claim['kind'][] = ['action', 'decision', 'question', 'idea'];

/** About `tokens` tokens of `text`, as one sentence. */
function some(text: string, tokens: number): string {
  const sample = text.slice(0, 4000).replace(/[.!?。！？]/g, '') || '…';
  return clip(sample, Math.max(2, Math.round((sample.length * tokens) / countTokens(sample))));
}

export const likelyNote = (text: string, index: number): NumberedNote => ({
  number: index + 1,
  headline: some(text, TOKENS.headline),
  summary: some(text, TOKENS.summary),
  smallTalk: false,
});

export const likelyOverview = (text: string, words: number): string => some(text.repeat(4), words);

/** A note and an item for each part, and a mood for every fourth. */
export function likelyWindow(parts: readonly Line[][]): WindowAnswer {
  const items = parts.map((lines, index): Claim => {
    const { text } = lines.reduce((a, b) => (b.text.length > a.text.length ? b : a));
    const quote = some(text, TOKENS.item);
    const nothing = { reply: null, who: null, due: null, why: null, answer: null, tentative: false };
    return { part: index + 1, quote, kind: at(KINDS, index % KINDS.length), text: quote, ...nothing, sure: true };
  });
  return {
    parts: parts.map((lines, index) => likelyNote(lines.map(({ text }) => text).join(' '), index)),
    items,
    moods: items.filter((_, index) => index % 4 === 0).map(({ part, quote }) => ({ part, quote, mood: 'pleased' })),
  };
}
