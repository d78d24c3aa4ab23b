import type { Kind, Steering } from './lexicon.ts';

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
  /** Whether `shown` does not start with `bare`, as after a bracket or a quotation mark. */
  hasLead: boolean;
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

/** Every word is made here, because code that meets objects of only one shape is far quicker. */
export function wordFrom(from: Omit<Word, 'term'>, term: number): Word {
  const { kind, mark, isCased, hasLead, serial, hash, isRare, steering, hasDigit, lower, bare, shown, form, text } =
    from;
  return {
    kind,
    term,
    mark,
    isCased,
    hasLead,
    serial,
    hash,
    isRare,
    steering,
    hasDigit,
    lower,
    bare,
    shown,
    form,
    text,
  };
}

let lastSerial = 0;

export function nextSerial(): number {
  lastSerial = (lastSerial % 2 ** 30) + 1;
  return lastSerial;
}

/** A word in another case, or with other punctuation. */
export function rewritten(word: Word, changes: Partial<Pick<Word, 'bare' | 'shown' | 'mark'>>): Word {
  const copy = Object.assign(wordFrom(word, word.term), changes);
  copy.isCased = copy.bare !== copy.lower;
  copy.hasLead = !copy.shown.startsWith(copy.bare);
  copy.serial = nextSerial();
  return copy;
}

export function hashOf(text: string): number {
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
