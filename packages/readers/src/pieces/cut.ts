import { at, countWords, MAX_UTTERANCE_WORDS, splitSentences, UNSPACED, wordStarts } from '@gistree/core';

const SENTENCE_END = /(?:[.?!…。！？؟।]["'”’»)\]」』]{0,3}\s*|\n\s*)$/;
const FEWEST_WORDS = 20;

function endsSentence(text: string, starts: number[], word: number): boolean {
  const start = at(starts, word);
  const before = text.slice(Math.max(at(starts, word - 1), start - 40), start);
  return (
    SENTENCE_END.test(before) && splitSentences(before + text.slice(start, start + 2))[0]?.length !== before.length + 2
  );
}

/**
 * Where to cut a text, starting with 0, so that no piece is too long for an utterance. Pieces are of similar length,
 * and end with a sentence where there is one.
 */
export function cutsOf(text: string, limit = MAX_UTTERANCE_WORDS): number[] {
  if (text.length <= limit || countWords(text) <= limit) return [0];
  const starts = wordStarts(text);
  // A dictionary can find a few more words in a piece than it found there in the whole.
  const most = UNSPACED.test(text) ? Math.ceil(limit * 0.8) : limit;
  const cuts = [0];
  for (let first = 0; starts.length - first > most; ) {
    const left = starts.length - first;
    const even = first + Math.ceil(left / Math.ceil(left / most));
    const fits = (word: number): boolean => word >= first + FEWEST_WORDS && word <= first + most;
    let cut: number | undefined;
    for (let distance = 0; cut === undefined && distance < most; distance++) {
      cut = [even - distance, even + distance].find((word) => fits(word) && endsSentence(text, starts, word));
    }
    first = cut ?? even;
    cuts.push(at(starts, first));
  }
  return cuts;
}
