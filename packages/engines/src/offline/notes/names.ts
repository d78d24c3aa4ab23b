import { at, groupBy } from '@gistree/core';
import { memoised, type Word } from '@gistree/core/language';
import { chanceOf, type Features, type Model, pullOf } from '../reading/model.ts';
import type { Reading } from '../reading/reading.ts';
import { mentionsIn, type Phrase } from './phrases.ts';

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

export function nameOf({ words, opensSentence }: Pick<Phrase, 'words' | 'opensSentence'>, reading: Reading): string {
  const spelled = words.map((word, index) => (opensSentence && !index ? reading.spellings.inside(word) : word.bare));
  return spelled.map((word, index) => (words[index - 1]?.shown.endsWith(' ') ? ` ${word}` : word)).join('');
}

/** The commonest spelling among some mentions. */
export function usualNameOf(mentions: readonly Phrase[], reading: Reading): string {
  const whole = mentions.filter(({ whole }) => whole);
  const spellings = groupBy((whole.length ? whole : mentions).slice(0, 5), (mention) => nameOf(mention, reading));
  return [...spellings].reduce((best, next) => (next[1].length > best[1].length ? next : best))[0];
}

/** The same for "DevNet 8", "devnet-8" and "Devnet8". */
export const squashed = (name: string): string => name.toLowerCase().replace(/[ -]/g, '');

export const isNumbered = ({ words }: Phrase): boolean =>
  words.some(({ kind, hasDigit }) => hasDigit || kind === 'number');

export const allMentionsOf = memoised((reading: Reading) => mentionsIn(reading.sentences, reading));

export const speakersOf = (mentions: readonly Phrase[]): number =>
  new Set(mentions.map(({ sentence }) => sentence.speaker)).size;

function measure(all: readonly Phrase[], reading: Reading): Features {
  const { written, cues } = reading;
  const phrase = all.find(({ opensSentence }) => !opensSentence) ?? at(all, 0);
  const { words } = phrase;
  const [first, last] = [at(words, 0), at(words, words.length - 1)];
  const isCapital = ({ bare, lower }: Word): boolean => bare !== lower && !phrase.opensSentence;
  const named = words.filter(({ term }) => term >= 0);
  const isWritten = named.every(({ term }) => written.has(term));
  const [numbered, single] = [isNumbered(phrase), words.length === 1];
  return {
    inAll: Math.log(all.length),
    once: +(all.length === 1),
    speakersInAll: Math.log(speakersOf(all)),
    numbered: +numbered,
    identifier: +named.some(({ lower }) => /\d{4}/.test(lower)),
    bareNumber: +/^\d/.test(first.bare),
    word: +(single && !numbered),
    commonWord: +(single && !numbered && !isCapital(first) && !first.isRare),
    brief: +(single && first.bare.replace(/s$/, '').length < 4),
    three: +(words.length > 2),
    capital: +words.some(isCapital),
    acronym: +words.some(({ bare }) => /.\p{Lu}/u.test(bare)),
    rare: +words.some(({ isRare }) => isRare),
    described: +(first.kind === 'adjective' || first.kind === 'participle'),
    vague: +(last.kind === 'vague'),
    verbal: +(last.kind === 'either' || last.kind === 'gerund'),
    furniture: +!!cues?.talk.furniture.has(last.lower),
    whole: all.filter(({ whole }) => whole).length / all.length,
    unwritten: +(!isWritten && written.size >= ENOUGH_WRITTEN),
  };
}

/** From 0 to 1. A call's notes often use a word that heads many names, such as "PR". Alone, it tells a reader little. */
const tellingOf = ({ word, commonWord, whole = 1, brief }: Features): number =>
  commonWord ? 0.3 * whole : brief ? 0.5 * whole : Math.min(1, Math.sqrt(whole + (word ? 0 : 0.4)));

const measured = memoised((_: Reading) => new Map<number, Features>());

/** How a whole meeting uses a phrase. That tells a name from a passing word or a mishearing, whatever it means. */
export function usageOf({ key }: Phrase, reading: Reading): Features {
  const features = measured(reading).get(key) ?? measure(allMentionsOf(reading).get(key) ?? [], reading);
  measured(reading).set(key, features);
  return features;
}
