import { at } from '@gistree/core';
import { isSameWord, type Kind, memoised, rewritten, type Word, wordTest } from '@gistree/core/language';
import type { TalkCues } from '../cues/cues.ts';
import { type Style, trailsOff } from './grouping.ts';

const LONGEST_REPEAT = 5;
/** How many words a speaker may take back by trailing off. */
const LONGEST_ABANDONED = 7;
const OPENS_CLAUSE = new Set<Kind | undefined>(['subject', 'auxiliary', 'conjunction', 'response', 'determiner']);
const AWAITS_MORE = new Set<Kind>([
  'determiner',
  'subject',
  'preposition',
  'auxiliary',
  'conjunction',
  'adjective',
  'verb',
]);

const isNoun = ({ kind }: Word): boolean => kind === 'noun' || kind === 'either';
const isVerb = (word?: Word): boolean => word?.kind === 'verb' || word?.kind === 'participle';

export const unmarked = (word: Word): Word =>
  rewritten(word, { mark: '', shown: word.shown.replace(/[,.…]{1,9}(?= ?$)/, '') });

/** Gives a test for the words that may be padding or open an aside. */
const asideTest = memoised(({ padding, asides }: TalkCues) => {
  const openers = new Set(['like', ...padding, ...[...asides.keys()].map((aside) => aside.split(' ')[0])]);
  return wordTest(({ lower }) => openers.has(lower));
});

/** How many words from `index` on say nothing: a filler, an aside such as "you know", or a stage note. */
function emptyWords(words: readonly Word[], index: number, talk: TalkCues | undefined): number {
  const word = words[index] as Word;
  if (word.kind === 'filler' || (word.kind === 'mark' && word.shown[0] === '@')) return 1;
  if (word.shown[0] === '[') {
    const length = words.slice(index, index + 4).findIndex(({ shown }) => /\]\W*$/.test(shown)) + 1;
    if (length) return length;
  }
  if (!talk || word.term >= 0) return 0;
  const before = index ? words[index - 1] : undefined;
  const next = words[index + 1];
  if (word.lower === 'like' && before?.kind === 'auxiliary' && /^(?:could|can|have|has)$/.test(before.lower)) return 1;
  if (word.lower === 'like' && word.mark && (!before || before.mark || (word.mark === ',' && before.term < 0)))
    return 1;
  if (word.mark === ',' && before?.mark === ',' && talk.padding.has(word.lower)) return 1;
  if (!next || word.mark || (word.kind !== 'subject' && word.kind !== 'vague') || next.lower.length > 4) return 0;
  const meaningfulAfter = talk.asides.get(`${word.lower} ${next.lower}`);
  if (!meaningfulAfter || (before && !before.mark && meaningfulAfter.has(before.lower))) return 0;
  return next.mark ||
    !meaningfulAfter.size ||
    next.kind === 'preposition' ||
    OPENS_CLAUSE.has(words[index + 2]?.kind) ||
    before?.mark
    ? 2
    : 0;
}

const isFragment = wordTest(({ bare }) => /^(?:[b-z]|[b-df-hj-np-tv-xz]{2,3}|wha|tha|thi|ye)$/.test(bare));
const isArticle = ({ lower }: Word): boolean => lower === 'the' || lower === 'a' || lower === 'an';
const precedesNoun = wordTest(({ lower }) => /^(?:the|an?|this|these|our|your|some)$/.test(lower));
const startsOver = ({ lower }: Word, other: Word): boolean =>
  other.lower.length > lower.length && other.lower.startsWith(lower);

/** "scror scroll": whether one of the next words starts the same way, and is a real one. */
function isRetried(words: readonly Word[], index: number): boolean {
  const { lower } = words[index] as Word;
  return words
    .slice(index + 1, index + 4)
    .some((other) => !other.isRare && other.lower.startsWith(lower.slice(0, other === words[index + 1] ? 2 : 3)));
}

/** Whether a speaker broke off at this word and began again. */
function isFalseStart(words: readonly Word[], index: number): boolean {
  const word = words[index] as Word;
  const next = words[index + 1];
  const { lower, bare, kind } = word;
  if (bare.length < 4 && isFragment(word)) return true;
  if (!next || word.mark === '.') return false;
  if (index === 0 && bare.length === 1 && /[B-HJ-Z]/.test(bare)) return true;
  if (kind === 'noun' && bare.length === 2 && /[a-z]{2}/.test(bare)) return true;
  if (word.isRare && (!word.isCased || !index) && lower.length > 1 && isRetried(words, index)) return true;
  if (kind === 'noun') {
    const end = Math.min(words.length, index + (lower.length < 5 ? 5 : 2));
    for (let place = index + 1; place < end; place++) {
      const other = words[place] as Word;
      if (other.term !== word.term && startsOver(word, other)) return true;
    }
    return false;
  }
  if (bare.length === 1 && bare !== 'I' && startsOver(word, next) && (bare === 'a' || next.bare[0] === bare))
    return true;
  if (kind === 'subject')
    return next.kind === 'subject' && ((!word.mark && lower !== 'it' && lower !== 'you') || startsOver(word, next));
  return kind === 'determiner' && isArticle(word) && precedesNoun(next);
}

/** How many of the last words only repeat those before them. */
function repeatAtEnd(words: readonly Word[]): number {
  const end = words.length - 1;
  const last = words[end] as Word;
  if (last.kind === 'number' || last.kind === 'mark') return 0;
  for (let length = 1; length <= LONGEST_REPEAT && 2 * length <= words.length; length++) {
    if (!isSameWord(words[end - length] as Word, last)) continue;
    let same = 1;
    while (same < length && isSameWord(words[end - same] as Word, words[end - length - same] as Word)) same++;
    if (same === length) return length;
  }
  return 0;
}

/** How many of the words `said` stand, when the last trails off and `next` follows: "It's been… it's stable." */
function standing(said: readonly Word[], next: Word, talk: TalkCues): number {
  const reach = Math.max(0, said.length - LONGEST_ABANDONED);
  const again = said.findLastIndex(({ lower }) => lower === next.lower);
  if (again >= reach) return again;
  const last = at(said, said.length - 1);
  const startsOver = next.kind === 'subject' || next.kind === 'response' || talk.leadIns.has(next.lower);
  if (!startsOver || last.term >= 0 || last.kind === 'conjunction' || last.lower === 'that') return said.length;
  const subject = said.findLastIndex(({ kind }) => kind === 'subject');
  return subject >= reach ? subject : reach ? said.length : 0;
}

/** "The van, supplier": a comma between two words of a phrase, where neither a list nor a clause follows. */
function partsPhrase(words: readonly Word[], index: number): boolean {
  const lead = words.slice(Math.max(0, index - 3), index).findLast(({ term, mark }) => term < 0 || mark);
  if (lead?.kind !== 'determiner' || lead.mark || lead.lower === 'that') return false;
  const rest = words.slice(index + 1, index + 6);
  // A capital may be somebody who is spoken to.
  if (!isNoun(at(rest, 0)) || /^\p{Lu}\p{Ll}/u.test(at(rest, 0).bare)) return false;
  const end = rest.findIndex((word) => word.mark || !isNoun(word));
  const { kind, mark } = rest[end] ?? at(rest, rest.length - 1);
  return mark ? mark !== ',' && end < 2 : kind === 'preposition' && end < 3;
}

/** Whether the comma after a word only marks a pause for breath. */
function isBreath(words: readonly Word[], index: number, style: Style, talk: TalkCues | undefined): boolean {
  const word = words[index] as Word;
  const next = words[index + 1];
  if (style === 'edited' || !next || !word.shown.endsWith(', ')) return false;
  if (style === 'verbatim')
    return word.kind !== 'adjective' && AWAITS_MORE.has(word.kind) && !OPENS_CLAUSE.has(next.kind);
  if (talk?.cannotEnd.has(word.lower))
    return (
      next.kind !== 'response' && !(word.kind === 'preposition' && (next.kind === 'subject' || next.lower === 'which'))
    );
  if (next.kind === 'conjunction' || next.kind === 'response' || next.lower === 'which') return false;
  const before = index ? words[index - 1] : undefined;
  if (partsPhrase(words, index) || (word.kind === 'adverb' && before?.kind === 'auxiliary' && !before.mark))
    return true;
  const earlier = words.slice(Math.max(0, index - 5), index);
  // The second of two commas closes an aside: "The ferry, I think, is late."
  const closesAside = earlier.some(({ mark, kind, lower }) => mark && kind !== 'response' && !talk?.leadIns.has(lower));
  if (/^(?:think|guess|believe|that)$/.test(word.lower))
    return !closesAside && (word.term >= 0 || isVerb(earlier.at(-1)));
  if (next.kind === 'subject') return word.kind === 'conjunction';
  if (word.kind === 'adverb' && /^(?:auxiliary|subject|verb|either|adjective)$/.test(earlier.at(-1)?.kind ?? ''))
    return !closesAside;
  if (word.kind === 'adjective') return next.kind !== 'adjective' && next.kind !== 'adverb';
  const takesObject = word.kind === 'gerund' || word.kind === 'participle' || word.kind === 'either';
  return (
    AWAITS_MORE.has(word.kind) ||
    (takesObject && next.kind !== word.kind) ||
    (next.kind === 'auxiliary' && !closesAside && words[index + 2]?.kind !== 'subject') ||
    /^(?:of|to|for|with|on|in|about|from|into|at|than|between)$/.test(next.lower)
  );
}

function isUnchanged(spoken: readonly Word[], words: readonly Word[]): boolean {
  if (spoken.length !== words.length) return false;
  for (let index = 0; index < words.length; index++) if (spoken[index] !== words[index]) return false;
  return true;
}

/** A sentence without fillers, asides, repeats and what its speaker took back. */
export function tidy(spoken: Word[], talk: TalkCues | undefined, style: Style): Word[] {
  const mayBeAside = talk && asideTest(talk);
  const fluent: Word[] = [];
  for (let index = 0; index < spoken.length; index++) {
    const word = spoken[index] as Word;
    // Most words are ruled out without a look at their letters.
    const mayBeEmpty =
      word.kind === 'filler' || word.kind === 'mark' || word.hasLead || (word.term < 0 && mayBeAside?.(word));
    const empty = mayBeEmpty ? emptyWords(spoken, index, talk) : 0;
    const before = fluent.length ? fluent[fluent.length - 1] : undefined;
    if (!empty) {
      if (talk && before && trailsOff(before)) {
        const kept = standing(fluent, word, talk);
        // A break that cannot be mended stays in sight.
        if (kept < fluent.length) fluent.length = kept;
        else if (
          before.kind === 'conjunction' ||
          !(word.kind === 'subject' || (word.kind === 'auxiliary' && before.term < 0))
        )
          fluent[kept - 1] = unmarked(before);
      }
      fluent.push(word);
      continue;
    }
    index += empty - 1;
    // "The, um, budget" loses both its commas, and "On Monday, um, we ship" keeps one.
    if (before?.mark === ',' && (AWAITS_MORE.has(before.kind) || !OPENS_CLAUSE.has(spoken[index + 1]?.kind)))
      fluent[fluent.length - 1] = unmarked(before);
  }
  const words: Word[] = [];
  for (let index = 0; index < fluent.length; index++) {
    if (style === 'verbatim' && isFalseStart(fluent, index)) continue;
    const word = fluent[index] as Word;
    words.push(word.mark === ',' && isBreath(fluent, index, style, talk) ? unmarked(word) : word);
    // Other languages repeat words on purpose: "nous nous", "die die".
    const repeated = talk ? repeatAtEnd(words) : 0;
    if (repeated) words.splice(-2 * repeated, repeated);
  }
  // A list that grew has room to spare, and a meeting keeps one for each sentence.
  return isUnchanged(spoken, words) ? spoken : words.slice();
}

/** How many words at the start only link a sentence to the talk before it: "Okay, so". */
export function leadInLength(words: readonly Word[], talk: TalkCues | undefined): number {
  const length = words.findIndex(({ lower, kind, mark }, index) => {
    if (lower === 'so' && !mark && words[index + 1]?.lower === 'far') return true;
    if (talk?.leadIns.has(lower) || (kind === 'mark' && !/["“„«(]/.test(at(words, index).shown))) return false;
    return (
      kind !== 'response' ||
      (words[index + 1]?.lower === 'you' && lower === 'thank') ||
      !(mark || OPENS_CLAUSE.has(words[index + 1]?.kind))
    );
  });
  return length < 0 ? words.length : length;
}
