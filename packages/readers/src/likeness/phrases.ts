// Speech as hashes of its words and phrases, which is how two conversations are compared.
import { at, UNSPACED, type Utterance } from '@gistree/core';

export const SKETCH_SIZE = 32;
export const SHINGLE_WORDS = 3;
/** The share of their phrases that two exports of one meeting have in common, at least. */
export const LEAST_OVERLAP = 0.4;

/** For each UTF-16 unit: 1 between words, 2 inside a word, 3 a word by itself, 4 ignored. 0 is not yet known. */
const kinds = new Uint8Array(0x10000);
const lowerCase = new Uint16Array(0x10000);

function learn(code: number): number {
  const character = String.fromCharCode(code);
  lowerCase[code] = character.toLowerCase().charCodeAt(0);
  kinds[code] = /['’]/.test(character)
    ? 4
    : UNSPACED.test(character)
      ? 3
      : /[\p{L}\p{N}\p{M}]/u.test(character)
        ? 2
        : 1;
  return at(kinds, code);
}

/** A hash for each word, whatever its case and the punctuation around it. */
export function wordHashes(utterances: readonly Pick<Utterance, 'text'>[]): number[] {
  const hashes: number[] = [];
  for (const { text } of utterances) {
    let hash = 0;
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 32;
      const kind = kinds[code] || learn(code);
      if (kind === 2 || kind === 3) hash = Math.imul(hash ^ (lowerCase[code] as number), 0x01000193) >> 1 || 1;
      if (hash && (kind === 1 || kind === 3)) {
        hashes.push(hash);
        hash = 0;
      }
    }
  }
  return hashes;
}

export function phraseHashes(words: number[], length: number): Uint32Array {
  return new Uint32Array(Math.max(0, words.length - length + 1)).map((_, first) => {
    let hash = 0;
    for (let index = first; index < first + length; index++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ (words[index] as number), 0x85ebca6b);
    }
    return Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35) >>> 2;
  });
}

function smallest(hashes: Uint32Array): number[] {
  const kept: number[] = [];
  for (const hash of hashes) {
    if (hash >= (kept[SKETCH_SIZE - 1] ?? Infinity) || kept.includes(hash)) continue;
    kept.splice(kept.findLastIndex((other) => other < hash) + 1, 0, hash);
    kept.length = Math.min(kept.length, SKETCH_SIZE);
  }
  return kept;
}

const samples = new WeakMap<readonly Utterance[], { words: number; sketch: number[] }>();

/** How many words there are, and the smallest hashes of their phrases. A file's survey and its meeting's trace share it. */
export function sampleOf(utterances: readonly Utterance[]): { words: number; sketch: number[] } {
  let sample = samples.get(utterances);
  if (!sample) {
    const words = wordHashes(utterances);
    sample = { words: words.length, sketch: smallest(phraseHashes(words, SHINGLE_WORDS)) };
    samples.set(utterances, sample);
  }
  return sample;
}
