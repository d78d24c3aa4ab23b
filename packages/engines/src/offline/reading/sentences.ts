import { at, type Evidence, type Utterance } from '@gistree/core';
import { type Kind, type Lexicon, rewritten, transitionIn, type Word } from '@gistree/core/language';
import type { TalkCues } from '../cues/cues.ts';
import { groupPieces, type Piece, type Style, trailsOff, wordsOf } from './grouping.ts';
import type { Spellings } from './spellings.ts';
import { leadInLength, tidy, unmarked } from './tidy.ts';

/** A sentence may run over several cues, with other people's interjections between them. */
export interface Sentence {
  index: number;
  speaker: string | null;
  /** Where it starts. */
  utterance: number;
  pieces: Piece[];
  /** Tidied. */
  said: string;
  /** Tidied, and without a lead-in such as "Okay, so". */
  text: string;
  /** The words of `text`. */
  words: Word[];
  /** The punctuation with which it ended. */
  mark: Word['mark'];
  /** The words in `said` that turn to a new subject, if any do. */
  transition: RegExpExecArray | null;
  /** How many words tidying took out. */
  repairs: number;
  /** Negative until they have been worked out. */
  fluency: number;
  quality: number;
}

/** What a speech recogniser that learned from subtitled videos writes when it hears nothing. */
const SIGN_OFF =
  /^(?:thank(?:s| you)(?: so much| all)? for watching|(?:please|don't forget to) (?:like,? (?:and )?)?subscribe\b(?:.*\b(?:channel|bell|videos?)\b|\W*$)|like and subscribe|see you in (?:the|my) next (?:\w+ )?video|(?:subtitles|captions|transcription|transcribed)(?: \w+)? by\b|untertitel(?:ung)? (?:de[rs]|von|im)\b|sous-titr(?:es|age) |subtítulos (?:realizados )?por|субтитры |ご視聴ありがとう)/i;

export function textOf(words: readonly Word[]): string {
  let text = '';
  for (const { shown } of words) text += shown;
  return text.trimEnd();
}

/** The length of the text of the first `count` words. */
function lengthOf(words: readonly Word[], count: number): number {
  let length = 0;
  for (let index = 0; index < count; index++) length += (words[index] as Word).shown.length;
  return length;
}

/** The question mark of a "you know?" or a "huh?" goes with it. */
function markOf(spoken: readonly Word[], tidied: readonly Word[]): Word['mark'] {
  const last = spoken.findLast(
    ({ kind, mark }) => mark === '?' || mark === '.' || (kind !== 'filler' && kind !== 'mark'),
  );
  if (last && trailsOff(last)) return '';
  return last?.mark === '?' && !tidied.includes(last) && /^(?:know|huh|eh|hmm?)$/.test(last.lower)
    ? '.'
    : (last?.mark ?? '');
}

export function styleOf(spoken: readonly Word[][], talk: TalkCues | undefined): Style {
  let [count, fillers, pauses] = [0, 0, 0];
  for (const words of talk?.seams ? spoken : []) {
    count += words.length;
    for (const { kind, mark, lower } of words) {
      if (kind === 'filler') fillers++;
      else if (mark && talk?.cannotEnd.has(lower)) pauses++;
    }
  }
  return fillers > count / 100 ? 'verbatim' : pauses > 2 + count / 250 ? 'captioned' : 'edited';
}

const NEVER_NAMES = new Set<Kind>(['verb', 'preposition', 'determiner', 'conjunction']);

const respelt = (word: Word, bare: string): Word =>
  bare === word.bare ? word : rewritten(word, { bare, shown: word.shown.replace(word.bare, () => bare) });

/** A word as it should be written after `before`. A captioner puts a capital after any pause, and people drop a label's letters. */
function spelt(word: Word, before: Word | undefined, spellings: Spellings, style: Style): Word {
  if (word.kind === 'number' && word.term >= 0 && !/^\p{Lu}{2}/u.test(before?.bare ?? ''))
    return respelt(word, spellings.labels.get(word.term) ?? word.bare);
  const followsPause = before?.mark || (before && word.bare.length > 1 && NEVER_NAMES.has(word.kind));
  return style === 'captioned' && followsPause && word.isCased ? respelt(word, spellings.inside(word)) : word;
}

/** The words of a sentence without the stops and capitals that its cues' edges put in it. */
function rejoined(pieces: readonly Piece[], spellings: Spellings): Word[] {
  const words = wordsOf(pieces);
  let edge = 0;
  for (const piece of pieces.slice(0, -1)) {
    edge += piece.words.length;
    const [last, first] = [at(words, edge - 1), at(words, edge)];
    if (last.mark === '.' && !trailsOff(last)) {
      const pauses = first.kind === 'subject' || first.kind === 'conjunction' || first.lower === 'which';
      const bare = unmarked(last);
      words[edge - 1] = pauses ? rewritten(bare, { mark: ',', shown: bare.shown.replace(/ ?$/, ', ') }) : bare;
    }
    words[edge] = respelt(first, spellings.inside(first));
  }
  return words;
}

export function sentencesOf(
  utterances: readonly Utterance[],
  spoken: readonly Word[][],
  spellings: Spellings,
  talk: TalkCues | undefined,
  style: Style,
  lexicon: Lexicon,
): Sentence[] {
  const sentences: Sentence[] = [];
  for (const pieces of groupPieces(utterances, spoken, talk, style)) {
    const { utterance, words: first } = pieces[0] as Piece;
    const joined = pieces.length > 1 ? rejoined(pieces, spellings) : first;
    const isRespelt = style === 'captioned' || spellings.labels.size > 0;
    const whole = isRespelt
      ? joined.map((word, index) => spelt(word, index ? joined[index - 1] : undefined, spellings, style))
      : joined;
    const tidied = tidy(whole, talk, style);
    if (!tidied.length) continue;
    const leadIn = leadInLength(tidied, talk);
    const words = leadIn ? tidied.slice(leadIn) : tidied;
    const said = textOf(tidied);
    if (style !== 'verbatim' && SIGN_OFF.test(said)) continue;
    sentences.push({
      index: sentences.length,
      speaker: at(utterances, utterance).speaker,
      utterance,
      pieces,
      said,
      text: leadIn ? said.slice(lengthOf(tidied, leadIn)) : said,
      words,
      mark: markOf(whole, tidied),
      transition: transitionIn(said, words, lexicon),
      repairs: whole.length - tidied.length,
      fluency: -1,
      quality: -1,
    });
  }
  return sentences;
}

/** The exact words of a sentence. Pieces that add no substance are left out. */
export function evidenceOf({ pieces }: Pick<Sentence, 'pieces'>): Evidence[] {
  const telling = pieces.filter(({ words }) => words.length > 3 || words.some(({ term }) => term >= 0));
  return (telling.length ? telling : pieces.slice(0, 1)).map(({ utterance, words }) => ({
    utterance,
    quote: words
      .map(({ text }) => text)
      .join('')
      .trim(),
  }));
}
