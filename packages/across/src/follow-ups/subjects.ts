// What an item is about.
import { at, type Evidence, type MeetingRecord, SURE, type Utterance } from '@gistree/core';
import { englishVerbOf, type Lexicon, speechOf, stemOf, type Word } from '@gistree/core/language';
import { keysOf } from '../item-keys.ts';
import { COMMONPLACE, FRAMING, NEGATION, PAST_FORMS, PLAIN_THINGS } from './wording.ts';

const MONTH = /^(?:January|February|March|April|May|June|July|August|September|October|November|December)$/;
const DEADLINE = /^(?:by|before|until|till|after|next|this|last|tomorrow|today|within)$/;
const CUE = /^(?:\w+'ll|will|won't|shall|should|let's|gonna|please|decided|agreed|resolved|voted)$/;
/** What a verb is done to comes within this many words of it. */
const OBJECT_WORDS = 6;
const SAMPLED_UTTERANCES = 100;

/** Words that name one thing together, such as "fire alarm certificate", as terms. */
export interface Phrase {
  terms: string[];
  /** Figures and months, which tell two such things apart. */
  figures: string[];
  /** The preposition before it. */
  after: string | null;
}

export interface Subject {
  sessionId: string;
  id: string;
  key: string;
  kind: 'action' | 'decision';
  text: string;
  quote: string;
  owner: string | null;
  isSure: boolean;
  /** How many meetings of its series lie between it and the one that is read. */
  age: number;
  /** What is to be done, in its plain form. */
  verb: string | null;
  isNegative: boolean;
  /** The first is what the verb is done to. There are none if that is not plain. */
  phrases: Phrase[];
  /** Of all its text. */
  terms: string[];
  names: string[];
}

export interface Sentence extends Evidence {
  speaker: string | null;
  words: Word[];
  /** Each word's term, or null. */
  terms: (string | null)[];
}

function termOf({ lower, text, term }: Word, lexicon: Lexicon): string | null {
  if (term < 0) return PLAIN_THINGS.test(lower) ? lower.replace(/s$/, '') : null;
  return FRAMING.test(lower) || PAST_FORMS.has(lower) ? null : stemOf(text, lexicon);
}

export const plainVerbOf = ({ lower }: Word): string | null => PAST_FORMS.get(lower) ?? englishVerbOf(lower);

/** A verb ends a phrase: "the rota changed". One that can be a noun, or stands before its noun, does not. */
export function phrasesIn({ words, terms }: Pick<Sentence, 'words' | 'terms'>): Phrase[] {
  const phrases: Phrase[] = [];
  let [open, after] = [null as Phrase | null, null as string | null];
  for (const [index, word] of words.entries()) {
    const [term, previous] = [terms[index], words[index - 1]];
    const isFigure = (word.kind === 'number' && !term) || MONTH.test(word.bare);
    const followsSubject = previous?.kind === 'subject' || previous?.kind === 'auxiliary';
    const isVerb =
      word.kind === 'verb' ||
      (word.kind === 'participle' && previous?.kind !== 'determiner') ||
      (followsSubject && word.kind !== 'noun');
    if ((term && !isVerb) || isFigure) {
      if (!open) phrases.push({ terms: [], figures: [], after });
      open = at(phrases, phrases.length - 1);
      if (isFigure) open.figures.push(word.lower);
      else if (term) open.terms.push(term);
    } else {
      if (word.kind === 'preposition' || DEADLINE.test(word.lower)) after = word.lower;
      else if (word.kind !== 'determiner') after = null;
      open = null;
    }
    if (word.mark) [open, after] = [null, null];
  }
  return phrases.filter((phrase) => phrase.terms.length || !DEADLINE.test(phrase.after ?? ''));
}

/** An engine may put a topic before a colon. */
const topicEndIn = (words: Word[]): number =>
  words.slice(0, Math.min(10, words.length - 1)).findIndex(({ text }) => /:\s*$/.test(text));

/** The sentence that promises or decides, without the topic before it or the reason after it, and where its verb can be. */
function statementIn(words: Word[]): { own: Word[]; start: number } {
  const colon = topicEndIn(words);
  const cue = words.findIndex(({ lower }, index) => index > colon && CUE.test(lower));
  const isEnd = ({ mark }: Word): boolean => mark === '.' || mark === '?';
  const first = Math.max(colon, words.slice(0, Math.max(0, cue)).findLastIndex(isEnd)) + 1;
  // A task that is worded as an order has its verb first.
  const isOrder = /^(?:verb|either)$/.test(words[first]?.kind ?? '') && words[first + 1]?.kind !== 'auxiliary';
  const start = isOrder ? first : Math.max(first, cue);
  const end = words.findIndex(({ lower }, index) => {
    return (
      index > start &&
      (isEnd(at(words, index - 1)) || (index > start + 2 && /^(?:because|since|so|but|if)$/.test(lower)))
    );
  });
  return { own: words.slice(first, end < 0 ? undefined : end), start: start - first };
}

/** What could be the name of a matter: two terms side by side, a term with its figure, or a long number. */
export const namesIn = ({ words, terms }: Pick<Sentence, 'words' | 'terms'>): string[] =>
  terms.flatMap((term, index) => {
    const [word, next] = [at(words, index), words[index + 1]];
    const second = terms[index + 1] ?? (next?.kind === 'number' ? next.lower : null);
    const isPair = term && second && !word.mark && ![term, second].every((one) => COMMONPLACE.test(one));
    return [...(isPair ? [`${term} ${second}`] : []), ...(term && /^\d{4}/.test(term) ? [term] : [])];
  });

function vocabularyOf(all: Word[], lexicon: Lexicon): Pick<Subject, 'terms' | 'names'> {
  const words = all.slice(topicEndIn(all) + 1);
  const terms = words.map((word) => termOf(word, lexicon));
  return { terms: [...new Set(terms)].filter((term) => term !== null), names: namesIn({ words, terms }) };
}

function wordingOf(words: Word[], lexicon: Lexicon): Pick<Subject, 'verb' | 'isNegative' | 'phrases'> {
  const { own, start } = statementIn(words);
  const place = own.findIndex((word, index) => {
    if (index < start) return false;
    const previous = own[index - 1];
    const mayBeVerb = !previous || previous.mark || /^(?:subject|auxiliary|adverb|response)$/.test(previous.kind);
    const isSubject = !previous && word.kind === 'noun' && own[1]?.kind !== 'determiner';
    const isOpen = word.term >= 0 || word.kind === 'vague' || (word.lower === 'back' && own[index + 1]?.lower === 'up');
    return (
      (mayBeVerb || previous.lower === 'to') && isOpen && !isSubject && !FRAMING.test(word.lower) && plainVerbOf(word)
    );
  });
  const stated = lexicon.code === 'en' && place >= 0 ? at(own, place) : null;
  // To get the lift inspected is to inspect it.
  const caused =
    stated?.lower === 'get' &&
    own
      .slice(place + 2, place + 6)
      .find(({ kind }, index) => kind === 'participle' && own[place + 1 + index]?.kind !== 'determiner');
  const verb = stated && plainVerbOf(caused || stated);
  const phrasesOf = (part: Word[]): Phrase[] =>
    phrasesIn({ words: part, terms: part.map((word) => termOf(word, lexicon)) });
  const [before, rest] = verb ? [own.slice(0, place), own.slice(place + 1)] : [[], own];
  // "The fair will move to June" names its thing first; "Ines will send it" and "Ines to send it" do not.
  const named = before[0]?.kind === 'determiner' ? phrasesOf(before) : [];
  const pause = rest.findIndex(({ mark, kind }) => mark || kind === 'subject');
  const near = rest.slice(0, Math.min(OBJECT_WORDS, pause < 0 ? Infinity : pause + 1));
  const hasObject = !verb || [...named, ...phrasesOf(near)].some(({ terms }) => terms.length);
  const phrases = hasObject ? [...named, ...phrasesOf(rest)] : [];
  const first = phrases.findIndex(({ terms }) => terms.length);
  return {
    verb,
    isNegative: NEGATION.test((verb ? before : own).map(({ shown }) => shown).join('')),
    phrases: first < 0 ? [] : phrases.slice(first),
  };
}

/** A meeting's action items and decisions, as far as they name a thing. */
export function subjectsOf(record: MeetingRecord): Subject[] {
  const items = [...record.actionItems, ...record.decisions];
  if (!items.length) return [];
  // With some of the talk, from which the language is told.
  const sample = record.utterances.slice(0, SAMPLED_UTTERANCES);
  const texts = items.map(({ text }) => ({ speaker: null, start: null, end: null, text }));
  const { words, lexicon } = speechOf([...texts, ...sample]);
  const keys = keysOf(record);
  return items
    .map((item, index): Subject => {
      const { id, text, evidence, confidence } = item;
      return {
        ...{ sessionId: record.sessionId, id, key: keys.get(id) ?? '', text, quote: at(evidence, 0).quote },
        ...('assignee' in item ? { kind: 'action', owner: item.assignee } : { kind: 'decision', owner: null }),
        isSure: confidence >= SURE,
        age: 0,
        ...wordingOf(at(words, index), lexicon),
        ...vocabularyOf(at(words, index), lexicon),
      };
    })
    .filter(({ terms }) => terms.length);
}

export function sentencesOf(utterances: readonly Utterance[]): Sentence[] {
  const { words: all, lexicon } = speechOf(utterances);
  const known = new Map<Word, string | null>();
  const remembered = (word: Word): string | null => {
    if (!known.has(word)) known.set(word, termOf(word, lexicon));
    return known.get(word) ?? null;
  };
  return all.flatMap((words, utterance) => {
    const { speaker, text } = at(utterances, utterance);
    const sentences: Sentence[] = [];
    let start = 0;
    for (const [index, { mark }] of words.entries()) {
      if (mark !== '.' && mark !== '?' && index < words.length - 1) continue;
      const own = words.slice(start, index + 1);
      const joined = own.reduce((whole, word) => whole + word.text, '').trim();
      const quote = text.includes(joined) ? joined : text;
      sentences.push({ utterance, quote, speaker, words: own, terms: own.map(remembered) });
      start = index + 1;
    }
    return sentences;
  });
}

export const headOf = ({ phrases }: Subject): string => at(at(phrases, 0).terms, at(phrases, 0).terms.length - 1);

export const termsOf = ({ phrases }: Subject): string[] => [...new Set(phrases.flatMap(({ terms }) => terms))];
