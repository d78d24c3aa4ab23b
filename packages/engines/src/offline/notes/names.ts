import { at } from '@gistree/core';
import { memoised, type Word, wordTest } from '@gistree/core/language';
import { chanceOf, type Features, type Model, pullOf } from '../reading/model.ts';
import type { Reading } from '../reading/reading.ts';
import { mentionsFrom, type Phrase, phrasesOf, wordsIn } from './phrases.ts';

/** A phrase that may name what is talked about, for a fitted model to weigh. */
export interface Naming {
  mentions: Phrase[];
  /** How it is used in this place, and in the whole meeting. */
  features: Features;
  usage: Features;
}

/** The chance that a phrase is the right name, less where it would tell a reader little. */
export const worthOf = (model: Model, { features, usage }: Naming): number =>
  chanceOf(model.bias + pullOf(model, features) + pullOf(model, usage)) * tellingOf(usage);

/** With fewer terms in a meeting's chat and notes, a word's absence from them says nothing. */
const ENOUGH_WRITTEN = 60;

export function nameOf(words: readonly Word[], opensSentence: boolean, { spellings }: Reading): string {
  let name = '';
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    if (index && words[index - 1]?.shown.endsWith(' ')) name += ' ';
    name += opensSentence && !index ? spellings.inside(word) : word.bare;
  }
  return name;
}

export const nameAt = (phrase: Phrase, reading: Reading): string => nameOf(wordsIn(phrase), !phrase.from, reading);

/** Those mentions that are no part of a longer phrase, or else all. */
export function wholeAmong(mentions: readonly Phrase[]): readonly Phrase[] {
  const whole = mentions.length > 1 ? mentions.filter(({ whole }) => whole) : mentions;
  return whole.length ? whole : mentions;
}

/** The commonest spelling among some mentions. */
export function usualNameOf(mentions: readonly Phrase[], reading: Reading): string {
  const sample = wholeAmong(mentions).slice(0, 5);
  // Of two, the first is as common as any.
  if (sample.length < 3) return nameAt(at(sample, 0), reading);
  const names = sample.map((mention) => nameAt(mention, reading));
  const counts = names.map((name) => names.filter((other) => other === name).length);
  return at(names, counts.indexOf(Math.max(...counts)));
}

/** The same for "DevNet 8", "devnet-8" and "Devnet8". */
export const squashed = (name: string): string => name.toLowerCase().replace(/[ -]/g, '');

export function speakersOf(mentions: readonly Phrase[]): number {
  return mentions.length === 1 ? 1 : new Set(mentions.map(({ sentence }) => sentence.speaker)).size;
}

const hasInnerCapital = wordTest(({ bare }) => /.\p{Lu}/u.test(bare));

interface Usage {
  /** Of its mentions. */
  count: number;
  features: Features;
}

function measure(all: readonly Phrase[], reading: Reading): Usage {
  const { written, cues } = reading;
  const phrase = all.find(({ from }) => from) ?? (all[0] as Phrase);
  const words = wordsIn(phrase);
  const first = words[0] as Word;
  const last = words[words.length - 1] as Word;
  const numbered = phrase.isNumbered;
  const single = words.length === 1;
  const isCapital = phrase.from > 0 && words.some(({ isCased }) => isCased);
  const features = {
    inAll: Math.log(all.length),
    once: +(all.length === 1),
    speakersInAll: Math.log(speakersOf(all)),
    numbered: +numbered,
    identifier: +(numbered && words.some(({ term, lower }) => term >= 0 && /\d{4}/.test(lower))),
    bareNumber: +(first.hasDigit && /^\d/.test(first.bare)),
    word: +(single && !numbered),
    commonWord: +(single && !numbered && !isCapital && !first.isRare),
    brief: +(single && first.bare.length < (first.bare.endsWith('s') ? 5 : 4)),
    three: +(words.length > 2),
    capital: +isCapital,
    acronym: +words.some(hasInnerCapital),
    rare: +words.some(({ isRare }) => isRare),
    described: +(first.kind === 'adjective' || first.kind === 'participle'),
    vague: +(last.kind === 'vague'),
    verbal: +(last.kind === 'either' || last.kind === 'gerund'),
    furniture: +!!cues?.talk.furniture.has(last.lower),
    whole: all.filter(({ whole }) => whole).length / all.length,
    unwritten: +(written.size >= ENOUGH_WRITTEN && words.some(({ term }) => term >= 0 && !written.has(term))),
  };
  return { count: all.length, features };
}

/** From 0 to 1. A call's notes often use a word that heads many names, such as "PR". Alone, it tells a reader little. */
const tellingOf = ({ word, commonWord, whole = 1, brief }: Features): number =>
  commonWord ? 0.3 * whole : brief ? 0.5 * whole : Math.min(1, Math.sqrt(whole + (word ? 0 : 0.4)));

const measured = memoised((reading: Reading): (Usage | null)[] =>
  new Array(phrasesOf(reading).firsts.length).fill(null),
);

/** How a whole meeting uses a phrase. That tells a name from a passing word or a mishearing, whatever it means. */
export function usageOf({ key }: Phrase, reading: Reading): Usage {
  const known = measured(reading);
  known[key] ??= measure(mentionsFrom(phrasesOf(reading).firsts[key] as Phrase, Infinity), reading);
  return known[key];
}
