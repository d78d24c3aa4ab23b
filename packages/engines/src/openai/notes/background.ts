// What a window's reader must know from outside it. Code finds it in the transcript, so no window waits for another.
import { at, clip, countTokens, isTalk, oneLine } from '@gistree/core';
import type { Line } from './excerpt.ts';
import { labelOf } from './excerpt.ts';
import type { Script } from './script.ts';

/** Of the window's own tokens. */
const SHARES = { before: 0.03, subject: 0.02, written: 0.05 };
export const BACKGROUND_SHARE = SHARES.before + SHARES.subject + SHARES.written;
/** Even a short stretch needs a few sentences to follow from. */
export const LEAST_BEFORE_TOKENS = 100;
const LINE_CHARACTERS = 300;
const MOST_INTRODUCED = 30;

/** What speech recognition gets wrong: a word with a digit, or with a capital that starts no sentence. */
const TERM = /[\p{L}\p{N}]*\p{N}[\p{L}\p{N}]*|(?<=[\p{L}\p{N},] )\p{Lu}\p{L}{2,}|\p{L}+\p{Lu}\p{L}*/gu;
const LINK = /https?:\/\/\S+/g;
/** A misheard name mostly starts as the right one does. */
const soundOf = (word: string): string => word.toLowerCase().slice(0, 4);

const shown = (line: Line): string => `- ${labelOf(line)}: ${clip(line.text, LINE_CHARACTERS)}`;

/** The first of `lines` that fit. */
function within(lines: readonly Line[], tokens: number): Line[] {
  let left = tokens;
  const end = lines.findIndex((line) => {
    left -= countTokens(shown(line));
    return left < 0;
  });
  return lines.slice(0, end < 0 ? undefined : end);
}

/** The lines of chat and notes that spell the most names and numbers which sound like those of the window. */
function spellingLines(written: readonly Line[], own: readonly Line[]): Line[] {
  const heard = new Set(own.flatMap(({ text }) => text.match(/[\p{L}\p{N}]+/gu) ?? []).map(soundOf));
  const scored = written.map((line) => {
    const text = clip(line.text.replace(LINK, ''), LINE_CHARACTERS);
    const terms = [...new Set(text.match(TERM))].filter((term) => term.length > 2 && heard.has(soundOf(term)));
    return { line: { ...line, text }, terms, score: terms.length / Math.sqrt(text.length + 40) };
  });
  const spelt = new Set<string>();
  return scored
    .sort((a, b) => b.score - a.score)
    .flatMap(({ line, terms }) => {
      const isNew = terms.some((term) => !spelt.has(term));
      for (const term of terms) spelt.add(term);
      return isNew ? [line] : [];
    });
}

/** The turns are labelled with names alone, so the rest of each label is given once. */
function introductionsOf(own: readonly Line[]): string[] {
  const labels = new Set(own.flatMap(({ speaker, name }) => (speaker && name && name !== speaker ? [speaker] : [])));
  const some = [...labels].slice(0, MOST_INTRODUCED).map((label) => clip(oneLine(label), 100));
  return some.length ? [`Speakers' full labels: ${some.join('; ')}`] : [];
}

/** Empty if there is nothing to add to `own`, which has so many `tokens`. */
export function backgroundOf({ lines, topicStarts }: Script, own: readonly Line[], tokens: number): string {
  const [first, last] = [at(own, 0).utterance, at(own, own.length - 1).utterance];
  const start = topicStarts.findLast((index) => index <= first) ?? 0;
  const earlier = lines.slice(0, first).filter(isTalk);
  const before = within(earlier.toReversed(), Math.max(LEAST_BEFORE_TOKENS, tokens * SHARES.before));
  const opening = earlier.slice(0, earlier.length - before.length).filter(({ utterance }) => utterance >= start);
  const elsewhere = lines.filter((line) => !isTalk(line) && (line.utterance < first || line.utterance > last));

  const block = (heading: string, some: Line[]): string[] =>
    some.length ? [heading, ...some.toSorted((a, b) => a.utterance - b.utterance).map(shown)] : [];
  const all = [
    ...introductionsOf(own),
    ...block("From the meeting's chat and notes:", within(spellingLines(elsewhere, own), tokens * SHARES.written)),
    ...block('How the subject in hand came up:', within(opening, tokens * SHARES.subject)),
    ...block('Just before:', before),
  ];
  return all.length ? `[Background]\n${all.join('\n')}\n\n` : '';
}
