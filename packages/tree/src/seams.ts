import { at, countWords, TREE_RULES, type Transcript, UNSPACED, wordStarts } from '@gistree/core';
import type { Topics } from './topics/index.ts';

/** With no two seams further apart than this, a balanced cut always exists. */
const MOST_WORDS_BETWEEN = TREE_RULES.leafWords / 2;
const SENTENCE_END = /[.!?…。！？]["'”’)\]」]*\s*$/;
const STRENGTH = { topic: 6, turn: 1, sentence: 1, change: 1.5, insideUtterance: -2 };

/** The places where the text may be cut, as parallel lists. The first is the text's start, and the last its end. */
export interface Seams {
  offsets: number[];
  wordsBefore: number[];
  /** Higher is better: a topic change, then a turn, then a sentence, then a word. */
  strength: number[];
  /** The seams at which a topic starts. */
  topics: number[];
  fitsLeaf(from: number, to: number): boolean;
}

export function findSeams({ text, offsets: starts, utterances }: Transcript, topics: Topics): Seams {
  const topicStarts = new Set(topics.spans.map(({ first }) => first));
  const hasUnspaced = UNSPACED.test(text);
  const seams: Seams = { offsets: [], wordsBefore: [], strength: [], topics: [], fitsLeaf };
  const add = (offset: number, wordsBefore: number, strength: number): void => {
    seams.offsets.push(offset);
    seams.wordsBefore.push(wordsBefore);
    seams.strength.push(strength);
  };

  function fitsLeaf(from: number, to: number): boolean {
    const words = at(seams.wordsBefore, to) - at(seams.wordsBefore, from);
    // A dictionary finds slightly different words in a whole than in its parts, so near the limit the whole is counted.
    if (!hasUnspaced || Math.abs(words - TREE_RULES.leafWords) > 200) return words <= TREE_RULES.leafWords;
    return to - from === 1 || countWords(text.slice(seams.offsets[from], seams.offsets[to])) <= TREE_RULES.leafWords;
  }

  let words = 0;
  utterances.forEach(({ speaker }, index) => {
    const start = at(starts, index);
    const stretch = text.slice(start, starts[index + 1]);
    const count = countWords(stretch);
    const before = utterances[index - 1];
    if (before && topicStarts.has(index)) seams.topics.push(seams.offsets.length);
    const strength =
      STRENGTH.topic * Number(topicStarts.has(index)) +
      STRENGTH.turn * Number(before?.speaker !== speaker) +
      STRENGTH.sentence * Number(SENTENCE_END.test(before?.text.slice(-12) ?? '')) +
      STRENGTH.change * at(topics.changes, index);
    add(start, words, strength);
    // An utterance is short, but what lies around it in a plain file (a header, a table) need not be.
    if (count > MOST_WORDS_BETWEEN) {
      wordStarts(stretch).forEach((offset, word) => {
        const endsSentence = SENTENCE_END.test(stretch.slice(Math.max(0, offset - 12), offset));
        if (word) add(start + offset, words + word, STRENGTH.insideUtterance + Number(endsSentence));
      });
    }
    words += count;
  });
  add(text.length, words, 0);
  return seams;
}
