import type { Utterance } from '../model/conversation.ts';
import { UNSPACED, unspacedWords } from '../text/words.ts';
import { lexiconFor } from './detect.ts';
import type { Kind, Lexicon } from './lexicon.ts';
import { memoised } from './memoised.ts';
import { hashOf, nextSerial, type Word, wordFrom } from './word.ts';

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
const MOST_REMEMBERED = { words: 60_000, characters: 2_000_000 };
const RECENT_BITS = 16;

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

/** What is known about a word from earlier meetings. */
interface Entry extends Omit<Word, 'term'> {
  stem: string | null;
  /** The serial of the last analysis that met it, and its place among the distinct words there. */
  analysis: number;
  place: number;
}

/** Meetings share most of their words, so what is worked out about one is kept for the next. */
interface Memory {
  lexicon: Lexicon;
  entries: Map<string, Entry>;
  /** By hash: the entry that was last looked up. A look-up in so large a `Map` misses the processor's cache far oftener. */
  recent: (Entry | null)[];
  characters: number;
}

const memoryOf = memoised(
  (lexicon: Lexicon): Memory => ({
    lexicon,
    entries: new Map(),
    recent: new Array(2 ** RECENT_BITS).fill(null),
    characters: 0,
  }),
);

/** Never in the middle of an analysis, where equal words must find one entry. */
function keepSmall(memory: Memory): void {
  if (memory.entries.size < MOST_REMEMBERED.words && memory.characters < MOST_REMEMBERED.characters) return;
  memory.entries.clear();
  memory.recent.fill(null);
  memory.characters = 0;
}

function entryOf(text: string, memory: Memory): Entry {
  const slot = Math.imul(hashOf(text), 0x9e3779b1) >>> (32 - RECENT_BITS);
  const recent = memory.recent[slot];
  if (recent && recent.text === text) return recent;
  let entry = memory.entries.get(text);
  if (!entry) {
    entry = newEntry(text, memory.lexicon);
    memory.entries.set(entry.text, entry);
    memory.characters += text.length;
  }
  memory.recent[slot] = entry;
  return entry;
}

function newEntry(text: string, lexicon: Lexicon): Entry {
  // A copy, because a slice would keep the whole text that it came from in memory.
  const spelled = spell(` ${text}`.slice(1));
  const kind = kindOf(spelled, lexicon);
  const { shown, bare, lower, mark } = spelled;
  const stem = NUMBERED.exec(lower)?.[1] ?? (CONTENT.has(kind) ? lexicon.stemOf(lower) : null);
  return {
    analysis: 0,
    place: 0,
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
    hasLead: !shown.startsWith(bare),
    form: formOf(lower, kind),
    serial: nextSerial(),
    hash: hashOf(lower),
  };
}

/** What the forms of a content word share; null for any other word. */
export function stemOf(word: string, lexicon: Lexicon): string | null {
  const memory = memoryOf(lexicon);
  const { stem } = entryOf(word, memory);
  keepSmall(memory);
  return stem;
}

function lexiconOf(sample: string): Lexicon {
  const sampled = runsOf(sample, RUN);
  const spread = sampled.filter((_, index) => index % Math.ceil(sampled.length / SAMPLED_WORDS) === 0);
  return lexiconFor(spread.map((text) => spell(text).lower).filter((word) => /\p{L}/u.test(word)));
}

/** The language of a passage, if it has a table. */
export const languageOf = (text: string): Lexicon['code'] => lexiconOf(text.slice(0, 1000)).code;

let analyses = 0;

function analyse(utterances: readonly Utterance[]): Speech {
  const said = utterances.filter(({ text }) => text);
  const stride = Math.ceil(said.length / SAMPLED_UTTERANCES);
  const sample = said.flatMap(({ text }, index) => (index % stride ? [] : text.slice(0, 200))).join('\n');
  const lexicon = lexiconOf(sample);
  // Some transcribers put spaces around every hyphen. Elsewhere such a hyphen is a dash.
  const spacesHyphens = (sample.match(/\w - \w/g)?.length ?? 0) > 4 && !/[a-z]-[a-z]/.test(sample);

  const memory = memoryOf(lexicon);
  const analysis = ++analyses;
  const distinct: Word[] = [];
  const terms = new Map<string, number>();
  function wordOf(text: string): Word {
    const entry = entryOf(text, memory);
    if (entry.analysis !== analysis) {
      const term = entry.stem === null ? -1 : (terms.get(entry.stem) ?? terms.size);
      if (entry.stem !== null && term === terms.size) terms.set(entry.stem, term);
      entry.analysis = analysis;
      entry.place = distinct.push(wordFrom(entry, term)) - 1;
    }
    return distinct[entry.place] as Word;
  }

  const run = spacesHyphens ? RUN_WITH_SPACED_HYPHENS : RUN;
  const words = utterances.map(({ text }) => runsOf(text, run).map(wordOf));
  keepSmall(memory);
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
