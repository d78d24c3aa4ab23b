import { at } from '@gistree/core';
import { proseOf } from '../cues/index.ts';
import { capitalised, type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import fitted from '../weights.json' with { type: 'json' };
import { type Naming, squashed, usageOf, usualNameOf, worthOf } from './names.ts';
import { mentionsFrom, type Phrase, phrasesIn, wordsIn } from './phrases.ts';

/** In words: how far back a subject may have been named, and how far ahead. */
const REACH = { back: 900, ahead: 60 };
/** The chance from which a phrase is put before an item: as the first name that it has, as the second, and so on. */
const LEAST_CHANCE = [0.1, 0.125, 0.16, 0.22];
const MOST_NAMES = 2;

export interface InHand {
  mentions: Phrase[];
  chance: number;
}

/** The phrases that people may be talking about when a sentence is said. */
export function namingsAt(sentence: Sentence, reading: Reading): Naming[] {
  const { wordsBefore, sentences } = reading;
  const place = at(wordsBefore, sentence.index);
  const distanceOf = (index: number): number => place - (wordsBefore[index] as number);
  let from = sentence.index;
  while (from > Math.max(0, sentence.index - 120) && distanceOf(from - 1) < REACH.back) from--;
  let to = Math.min(sentences.length - 1, sentence.index + 5);
  while (-distanceOf(to) >= REACH.ahead + sentence.words.length) to--;
  let turned = to;
  while (turned >= from && !(distanceOf(turned) >= 0 && sentences[turned]?.transition)) turned--;

  /** The weight of a phrase's mentions before the sentence, which is less for those that lie further back. */
  function faded(first: Phrase, reach: number): number {
    let total = 0;
    for (let phrase: Phrase | null = first; phrase && phrase.sentence.index < sentence.index; phrase = phrase.next) {
      const distance = distanceOf(phrase.sentence.index);
      if (distance > 0) total += Math.exp(-distance / reach);
    }
    return total;
  }
  const own = phrasesIn(sentence.index, sentence.index, reading).map(({ key }) => key);
  const namings: Naming[] = [];
  for (const first of phrasesIn(from, to, reading)) {
    if (first.lastSaid >= from) continue;
    const isOwn = own.includes(first.key);
    const least = first.isNumbered ? 0.1 : first.length > 1 ? 0.8 : 1.3;
    if (!isOwn && ((least > 1 && !first.next) || faded(first, 300) < least)) continue;
    const usage = usageOf(first, reading).features;
    // A common word that is not in the sentence would never be put before it.
    if (usage.commonWord && !isOwn) continue;
    const mentions = mentionsFrom(first, to);
    const latest = (mentions[mentions.length - 1] as Phrase).sentence.index;
    const features = {
      own: +isOwn,
      before: Math.log1p(faded(first, 150)),
      longBefore: Math.log1p(faded(first, 600)),
      after: +(latest > sentence.index),
      bySpeaker: +mentions.some((phrase) => phrase.sentence.speaker === sentence.speaker),
      leftBehind: +(latest < turned),
      onlyHere: mentions.length / Math.exp(usage.inAll ?? 0),
    };
    namings.push({ mentions, features, usage });
  }
  return namings;
}

/** What people are talking about when a sentence is said, likeliest first. */
export const inHandAt = (sentence: Sentence, reading: Reading): InHand[] =>
  namingsAt(sentence, reading)
    .map((naming) => ({ mentions: naming.mentions, chance: worthOf(fitted.inHand, naming) }))
    .sort((a, b) => b.chance - a.chance);

/** The names to put before `text`, as far as it does not have them. Null if nothing stands out. */
export function labelOf(text: string, inHand: readonly InHand[], reading: Reading): string | null {
  const said = squashed(text);
  const [names, used] = [[] as string[], new Set<number>()];
  let known = 0;
  for (const { mentions, chance } of inHand) {
    if (chance < (LEAST_CHANCE[known] ?? 1) || names.length === MOST_NAMES) break;
    const terms = termsOf({ words: wordsIn(at(mentions, 0)) });
    if (terms.some((term) => used.has(term))) continue;
    for (const term of terms) used.add(term);
    known++;
    const name = usualNameOf(mentions, reading);
    const parts = name.toLowerCase().match(/\p{L}+|\d{3,}/gu) ?? [];
    // "Release 4" before a sentence about release 5 would mislead, and so would one identifier before another.
    const misleads = /\d{4}/.test(name) && /\d{4}/.test(text);
    const isSaid = parts.every((part) => `${said} ${squashed(names.join())}`.includes(part.replace(/s$/, '')));
    if (!misleads && !isSaid) names.push(name);
  }
  return names.length ? capitalised(proseOf(reading.cues).list(names)) : null;
}
