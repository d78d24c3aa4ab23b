import type { Utterance } from '../model/conversation.ts';
import { UNSPACED, unspacedWords } from '../text/words.ts';
import { lexiconFor } from './detect.ts';
import type { Kind, Lexicon, Steering } from './lexicon.ts';
import { memoised } from './memoised.ts';

/** A word with the punctuation and space around it. Equal words share one object. */
export interface Word {
  /** An utterance's words join to its text, apart from white space at its ends. */
  text: string;
  /** `text` as it should be shown, with at most one space after it. */
  shown: string;
  /** Without the punctuation around it. */
  bare: string;
  lower: string;
  kind: Kind;
  steering: Steering | null;
  isRare: boolean;
  hasDigit: boolean;
  /** Whether `bare` differs from `lower`, which nearly always means that it has a capital. */
  isCased: boolean;
  /** What grammar sees of it: a function word is itself, and any other is its kind. A form never names a subject. */
  form: string;
  /** A number that the forms of one content word share, counted from 0; -1 for any other word. */
  term: number;
  /** The punctuation after it: none, a pause, a full stop or a question mark. */
  mark: '' | ',' | '.' | '?';
  /** Words with the same serial differ at most in their term, whatever meetings they are from. */
  serial: number;
  /** A hash of `lower`. */
  hash: number;
}

export interface Speech {
  lexicon: Lexicon;
  /** For each utterance. */
  words: Word[][];
  /** How many terms there are. */
  terms: number;
}

// The length limit keeps every later pattern quick, whatever the text.
const RUN = /(?:[^\s—]{1,80}—{0,3}|—{1,80})\s*/gu;
const RUN_WITH_SPACED_HYPHENS = /(?:[^\s—]{1,80}(?:(?<=\w) - \w[^\s—]{0,30}){0,4}—{0,3}|—{1,80})\s*/gu;
const PARTS = /^([^\p{L}\p{N}]*)(.*?)([^\p{L}\p{N}\p{M}%+#]*)$/su;
const CONTENT = new Set<Kind>(['noun', 'either', 'gerund', 'participle', 'verb', 'adjective']);
/** "RFC-4417" and "4417" are forms of one word. A year or a round number names nothing. */
const NUMBERED = /^(?:\p{L}{2,5}-?)?(?!(?:19|20)\d\d$|\d+00$)(\d{4,6})$/u;
const [SAMPLED_UTTERANCES, SAMPLED_WORDS] = [150, 250];
const MOST_REMEMBERED = 60_000;

function runsOf(text: string, run: RegExp): string[] {
  const runs = `${text} `.match(run) ?? [];
  if (!UNSPACED.test(text)) return runs;
  return (`${text} `.match(/\S+\s*/g) ?? []).flatMap((stretch) => {
    if (!UNSPACED.test(stretch)) return stretch.match(run) ?? [];
    const starts = [
      0,
      ...unspacedWords(stretch)
        .slice(1)
        .map(({ index }) => index),
    ];
    return starts.flatMap((start, index) => stretch.slice(start, starts[index + 1]).match(run) ?? []);
  });
}

function spell(text: string): Pick<Word, 'text' | 'shown' | 'bare' | 'lower' | 'mark'> {
  const trimmed = text.trimEnd();
  // Transcribers write letters that are spoken one by one as T_V_.
  const plain = trimmed.replaceAll(' - ', '-').replace(/(?<=(?:^|[\W_])[A-Z])_/g, '');
  const [, before = '', bare = '', after = ''] = PARTS.exec(plain) ?? [];
  const marks = bare ? after : before;
  const mark = /[?？؟]/.test(marks)
    ? '?'
    : /[.!…。！।۔]/.test(marks)
      ? '.'
      : /[,;:—–、，،)]|^-+$/.test(marks)
        ? ','
        : '';
  const shown = (trimmed === text ? plain : `${plain} `).replaceAll('’', "'");
  return { text, shown, bare, lower: bare.toLowerCase().replaceAll('’', "'"), mark };
}

function kindOf({ bare, lower }: Pick<Word, 'bare' | 'lower'>, lexicon: Lexicon): Kind {
  if (!bare) return 'mark';
  if (/^\p{N}/u.test(bare) && !/\p{L}{3}|^\d[A-Z]/u.test(bare)) return 'number';
  const kind = lexicon.kindOf(lower);
  // US, IT and ER are names.
  return /^(?:US|IT|ER|WHO)$/.test(bare) || (!lexicon.code && /^\p{Lu}{2,}$/u.test(bare)) ? 'noun' : kind;
}

const classNames = new Map<string, string>();

/** One string for all the words of a class, which is quicker to look up than a copy for each. */
function className(kind: Kind, ending = ''): string {
  const name = kind.toUpperCase() + ending;
  if (!classNames.has(name)) classNames.set(name, name);
  return classNames.get(name) ?? name;
}

function formOf(lower: string, kind: Kind): string {
  if (kind === 'number' || kind === 'mark' || (kind === 'adverb' && lower.endsWith('ly'))) return className(kind);
  if (!CONTENT.has(kind) && kind !== 'vague') return lower;
  return className(kind, /'s$|(?<!s)s$/.exec(lower)?.[0]);
}

/** Every word is made here, because code that meets objects of only one shape is far quicker. */
function wordFrom(from: Omit<Word, 'term'>, term: number): Word {
  const { kind, mark, isCased, serial, hash, isRare, steering, hasDigit, lower, bare, shown, form, text } = from;
  return { kind, term, mark, isCased, serial, hash, isRare, steering, hasDigit, lower, bare, shown, form, text };
}

let lastSerial = 0;

function nextSerial(): number {
  lastSerial = (lastSerial % 2 ** 30) + 1;
  return lastSerial;
}

/** A word in another case, or with other punctuation. */
export function rewritten(word: Word, changes: Partial<Pick<Word, 'bare' | 'shown' | 'mark'>>): Word {
  const copy = Object.assign(wordFrom(word, word.term), changes);
  copy.isCased = copy.bare !== copy.lower;
  copy.serial = nextSerial();
  return copy;
}

function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) & 0x3fffffff;
  return hash;
}

/** Whether two words are the same, apart from case and punctuation. */
export const isSameWord = (a: Word, b: Word): boolean => a.hash === b.hash && a.lower === b.lower;

const REMEMBERED_SERIALS = 2 ** 16;

/** `compute`, which gives a 32-bit integer, run about once for each distinct word of all meetings. */
export function perWord(compute: (word: Omit<Word, 'term'>) => number): (word: Word) => number {
  // Each serial, then its value.
  const known = new Int32Array(2 * REMEMBERED_SERIALS);
  return (word) => {
    const slot = 2 * (word.serial & (REMEMBERED_SERIALS - 1));
    if (known[slot] !== word.serial) {
      known[slot + 1] = compute(word);
      known[slot] = word.serial;
    }
    return known[slot + 1] as number;
  };
}

/** The same for a test. */
export function wordTest(test: (word: Omit<Word, 'term'>) => boolean): (word: Word) => boolean {
  const passes = perWord((word) => +test(word));
  return (word) => passes(word) === 1;
}

type Entry = Omit<Word, 'term'> & { stem: string | null };

const entries = memoised((_: Lexicon) => new Map<string, Entry>());

/** Meetings share most of their words, so what is worked out about one is kept for the next. */
function entryOf(text: string, lexicon: Lexicon): Entry {
  const remembered = entries(lexicon);
  let entry = remembered.get(text);
  if (entry) return entry;
  // A copy, because a slice would keep the whole text that it came from in memory.
  const spelled = spell(` ${text}`.slice(1));
  const kind = kindOf(spelled, lexicon);
  const { shown, bare, lower, mark } = spelled;
  const stem = NUMBERED.exec(lower)?.[1] ?? (CONTENT.has(kind) ? lexicon.stemOf(lower) : null);
  entry = {
    text: spelled.text,
    shown,
    bare,
    lower,
    mark,
    kind,
    stem,
    steering: lexicon.steering.get(lower) ?? null,
    isRare: lexicon.isRare?.(lower) ?? false,
    hasDigit: /\d/.test(bare),
    isCased: bare !== lower,
    form: formOf(lower, kind),
    serial: nextSerial(),
    hash: hashOf(lower),
  };
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  if (text.length < 100) remembered.set(entry.text, entry);
  return entry;
}

/** What the forms of a content word share; null for any other word. */
export const stemOf = (word: string, lexicon: Lexicon): string | null => entryOf(word, lexicon).stem;

function lexiconOf(sample: string): Lexicon {
  const sampled = runsOf(sample, RUN);
  const spread = sampled.filter((_, index) => index % Math.ceil(sampled.length / SAMPLED_WORDS) === 0);
  return lexiconFor(spread.map((text) => spell(text).lower).filter((word) => /\p{L}/u.test(word)));
}

/** The language of a passage, if it has a table. */
export const languageOf = (text: string): Lexicon['code'] => lexiconOf(text.slice(0, 1000)).code;

function analyse(utterances: readonly Utterance[]): Speech {
  const said = utterances.filter(({ text }) => text);
  const stride = Math.ceil(said.length / SAMPLED_UTTERANCES);
  const sample = said.flatMap(({ text }, index) => (index % stride ? [] : text.slice(0, 200))).join('\n');
  const lexicon = lexiconOf(sample);
  // Some transcribers put spaces around every hyphen. Elsewhere such a hyphen is a dash.
  const spacesHyphens = (sample.match(/\w - \w/g)?.length ?? 0) > 4 && !/[a-z]-[a-z]/.test(sample);

  const known = new Map<string, Word>();
  const terms = new Map<string, number>();
  function learn(text: string): Word {
    const entry = entryOf(text, lexicon);
    const term = entry.stem === null ? -1 : (terms.get(entry.stem) ?? terms.size);
    if (entry.stem !== null && term === terms.size) terms.set(entry.stem, term);
    const word = wordFrom(entry, term);
    known.set(text, word);
    return word;
  }

  const run = spacesHyphens ? RUN_WITH_SPACED_HYPHENS : RUN;
  const words = utterances.map(({ text }) => runsOf(text, run).map((piece) => known.get(piece) ?? learn(piece)));
  return { lexicon, words, terms: terms.size };
}

/** Where some words turn to a new subject, if they do. `text` is those words. */
export function transitionIn(text: string, words: readonly Word[], { transition }: Lexicon): RegExpExecArray | null {
  // Every transition has a steering word, and looking for one is far quicker than the pattern.
  for (const word of words) {
    if (word.steering === 'procedure' || (word.mark === ',' && word.lower === 'now'))
      return transition?.exec(text.slice(0, 2000)) ?? null;
  }
  return null;
}

/** A meeting in which less than this share of the text is talk is read whole. */
const LEAST_TALK = 0.1;

/** Tells the talk from the chat and the written notes, by index. Where those are nearly all that there is, they count. */
export function talkOf(utterances: readonly Utterance[]): (index: number) => boolean {
  let [talk, all] = [0, 0];
  for (const { text, channel } of utterances) {
    all += text.length;
    if (!channel) talk += text.length;
  }
  return (index) => talk < LEAST_TALK * all || !utterances[index]?.channel;
}

/** The language and the words of a conversation. Callers that pass the same list share one analysis. */
export const speechOf = memoised(analyse);
