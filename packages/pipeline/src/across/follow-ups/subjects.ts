// What an item is about, and whether a later sentence is about the same.
import { at, type Evidence, type MeetingRecord, SURE, type Utterance } from '@gistree/core';
import { englishVerbOf, type Lexicon, speechOf, stemOf, type Word } from '@gistree/core/language';
import { keysOf } from '../item-keys.ts';
import { FRAMING, NEGATION, PAST_FORMS } from './wording.ts';

const MONTH = /^(?:January|February|March|April|May|June|July|August|September|October|November|December)$/;
const DEADLINE = /^(?:by|before|until|till|after|next|this|last|tomorrow|today|within)$/;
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
  /** What is to be done, in its plain form. */
  verb: string | null;
  isNegative: boolean;
  /** The first is what the verb is done to. */
  phrases: Phrase[];
}

export interface Sentence extends Evidence {
  speaker: string | null;
  words: Word[];
  /** Each word's term, or null. */
  terms: (string | null)[];
}

const termOf = (word: Word, lexicon: Lexicon): string | null =>
  word.term < 0 || FRAMING.test(word.lower) || PAST_FORMS.has(word.lower) ? null : stemOf(word.text, lexicon);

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

function wordingOf(words: Word[], lexicon: Lexicon): Pick<Subject, 'verb' | 'isNegative' | 'phrases'> {
  // An engine may put a topic before a colon, and a reason after "because".
  const colon = words.findIndex(({ text }) => /:\s*$/.test(text));
  const reason = words.findIndex(({ lower }, index) => index > colon + 3 && /^(?:because|since|so)$/.test(lower));
  const own = words.slice(colon < words.length - 1 ? colon + 1 : 0, reason < 0 ? undefined : reason);
  const place = own.findIndex((word, index) => {
    const previous = own[index - 1];
    const mayBeVerb = !previous || previous.mark || /^(?:subject|auxiliary|adverb|response)$/.test(previous.kind);
    const isSubject = !previous && word.kind === 'noun' && own[1]?.kind !== 'determiner';
    const isOpen = word.term >= 0 || word.kind === 'vague';
    return (
      (mayBeVerb || previous.lower === 'to') && isOpen && !isSubject && !FRAMING.test(word.lower) && plainVerbOf(word)
    );
  });
  const verb = lexicon.code === 'en' && place >= 0 ? plainVerbOf(at(own, place)) : null;
  const phrasesOf = (part: Word[]): Phrase[] =>
    phrasesIn({ words: part, terms: part.map((word) => termOf(word, lexicon)) });
  const [before, rest] = verb ? [own.slice(0, place), own.slice(place + 1)] : [[], own];
  // "The fair will move to June" names its thing first; "Ines will send it" and "Ines to send it" do not.
  const named = before[0]?.kind === 'determiner' ? phrasesOf(before) : [];
  const phrases = [...named, ...phrasesOf(rest)];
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
        ...wordingOf(at(words, index), lexicon),
      };
    })
    .filter(({ phrases }) => phrases.length);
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

const differ = (a: string[], b: string[]): boolean =>
  a.some((one) => !b.includes(one)) && b.some((one) => !a.includes(one));

/**
 * How some phrases stand to a subject. They name `another` thing of its kind ("the April invoice" for "the March
 * invoice"), or its thing with `other details` ("the rota to the cleaners" for "the rota to the drivers").
 */
export function compare(subject: Subject, phrases: Phrase[]): 'same' | 'other details' | 'another' | 'absent' {
  const [thing, head, known] = [at(subject.phrases, 0), headOf(subject), termsOf(subject)];
  const naming = phrases.filter(({ terms }) => terms.includes(head));
  if (!naming.length) return 'absent';
  const isSame = ({ terms, figures }: Phrase): boolean => {
    const added = terms.filter((term) => !known.includes(term));
    const hasAll = thing.terms.every((term) => terms.includes(term));
    // "The rota template" is no rota.
    const isOtherHead = added.includes(at(terms, terms.length - 1));
    return !isOtherHead && (hasAll || !added.length) && !differ(figures, thing.figures);
  };
  const same = naming.find(isSame);
  if (!same) return 'another';
  const clashes = (detail: Phrase): boolean => {
    const rivals = phrases.filter((phrase) => phrase !== same && detail.after && phrase.after === detail.after);
    const agrees = ({ terms, figures }: Phrase): boolean =>
      !differ(terms, detail.terms) && !differ(figures, detail.figures);
    return rivals.length > 0 && !rivals.some(agrees);
  };
  return subject.phrases.slice(1).some(clashes) ? 'other details' : 'same';
}
