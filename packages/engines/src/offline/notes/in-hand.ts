import { at } from '@gistree/core';
import { transitionIn } from '@gistree/core/language';
import { proseOf } from '../cues/index.ts';
import { capitalised, type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { type Phrase, phrasesOf } from './phrases.ts';
import { nameOf, tellingOf } from './subjects.ts';

/** In words: how far off a mention counts for a third of one in the sentence itself. A numbered name stays in hand longer. */
const FADE = { back: 120, numbered: 260, ahead: 25 };
/** What is left of a mention once somebody has changed the subject. */
const AFTER_TRANSITION = 0.4;
/** What the mentions of a phrase must add up to. It is more for a second phrase, and if the sentence names things itself. */
const LEAST_WEIGHT = [0.6, 1, 1.4];

/** What people are talking about when a sentence is said, as far as `text` does not name it. Null if nothing stands out. */
export function subjectInHand(sentence: Sentence, text: string, isOptional: boolean, reading: Reading): string | null {
  const { wordsBefore, counts } = reading;
  const phrases = phrasesOf(reading);
  const place = at(wordsBefore, sentence.index);
  const mentions = new Map<number, { phrase: Phrase; weight: number }>();
  let share = 1;
  for (let index = Math.min(phrases.length - 1, sentence.index + 3); index >= 0; index--) {
    const distance = place - at(wordsBefore, index);
    if (distance > 3 * FADE.numbered) break;
    for (const phrase of at(phrases, index)) {
      // A word that is said only once may be a mishearing.
      if (phrase.words.some(({ term }) => counts[term] === 1)) continue;
      const mention = mentions.get(phrase.key) ?? { phrase, weight: 0 };
      const telling = tellingOf(phrase, reading);
      const fade = distance < 0 ? -FADE.ahead : telling > 2 ? FADE.numbered : FADE.back;
      mention.weight += share * Math.exp(-distance / fade) * telling * (phrase.whole ? 1 : 0.4);
      mentions.set(phrase.key, mention);
    }
    const { said, words } = at(reading.sentences, index);
    if (distance > 0 && transitionIn(said, words, reading.lexicon)) share *= AFTER_TRANSITION;
  }
  const chosen: Phrase[] = [];
  for (const { phrase, weight } of [...mentions.values()].sort((a, b) => b.weight - a.weight)) {
    if (weight < (LEAST_WEIGHT[chosen.length + Number(isOptional)] ?? Infinity)) break;
    if (chosen.length === 2) break;
    const terms = termsOf(phrase);
    if (!chosen.some((other) => termsOf(other).some((term) => terms.includes(term)))) chosen.push(phrase);
  }
  const said = text.toLowerCase();
  // "DevNet 4" before a sentence about DevNet 5 would mislead.
  const names = chosen
    .filter(
      ({ words }) =>
        !words.every(({ lower, kind }) =>
          kind === 'number' ? lower.length < 4 || said.includes(lower) : said.includes(lower),
        ),
    )
    .map((phrase) => nameOf(phrase, reading));
  return names.length ? capitalised(proseOf(reading.cues).list(names)) : null;
}
