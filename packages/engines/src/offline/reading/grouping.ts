import { at, type Utterance } from '@gistree/core';
import { type Kind, type Word, wordTest } from '@gistree/core/language';
import type { TalkCues } from '../cues/cues.ts';

/** The words of a sentence that lie in one utterance. */
export interface Piece {
  utterance: number;
  words: Word[];
}

/** How a transcript was taken down: with every false start, by a captioner that marks each pause, or tidied. */
export type Style = 'verbatim' | 'captioned' | 'edited';

const MOST_WORDS = 70;
const MOST_INTERJECTIONS = 3;
/** After this many words, a new clause that opens with one of these is a new sentence. */
const RUN_ON = new Map(Object.entries({ so: 12, and: 16, but: 26 }));
const ABBREVIATION = /^(?:Mrs?|Ms|Mme|Dr|Prof|Rt|[Hh]on|St|vs|approx|e\.g|i\.e|[ap]\.m|г|гр|напр|т\.е)$/;
const FUNCTION_WORDS = new Set<Kind>(['subject', 'conjunction', 'determiner', 'auxiliary', 'response', 'filler']);
const isUpper = (word: Word): boolean => word.isCased && word.bare[0] !== word.lower[0];
const isLower = ({ bare }: Word): boolean => bare.charAt(0) !== bare.charAt(0).toUpperCase();
const isSaid = ({ kind }: Word): boolean => kind !== 'filler';
const marksClause = ({ kind }: Word): boolean => kind === 'subject' || kind === 'auxiliary';

const hasEllipsis = wordTest(({ shown }) => /…|\.\.\./.test(shown));

export const trailsOff = (word: Word): boolean => word.mark === '.' && hasEllipsis(word);

const opensAfresh = wordTest(
  ({ kind, bare, lower }) => FUNCTION_WORDS.has(kind) && bare[0] !== lower[0] && !/^I\b|^A$|^OK$/.test(bare),
);

function endsSentence(word: Word, next: Word, style: Style, talk: TalkCues | undefined): boolean {
  if (next.kind === 'mark' && next.mark) return false;
  if (word.mark === '?') return true;
  if (word.mark === '.') {
    if (talk && trailsOff(word)) return word.term >= 0 && isUpper(next) && FUNCTION_WORDS.has(next.kind);
    return !isLower(next) && !ABBREVIATION.test(word.bare) && !/^[A-HJ-Z]\. $/.test(word.text);
  }
  // In a verbatim transcript, a capital is all that marks a fresh start after a broken sentence.
  return style === 'verbatim' && next.isCased && opensAfresh(next) && word.kind !== 'mark';
}

/** Whether a sentence is still inside an "if" or a "whether", which would govern whatever is joined to it. */
const isSupposing = (words: readonly Word[], talk: TalkCues): boolean =>
  words.some(({ kind, lower }) => kind === 'conjunction' && talk.condition.test(lower));

/** Whether `words` start a clause at `index` that is better read as a sentence, after the `earlier` ones. */
function runsOn(earlier: () => Word[], words: readonly Word[], index: number, talk: TalkCues): boolean {
  const least = RUN_ON.get(at(words, index).lower);
  if (!least) return false;
  const opening = words
    .slice(index + 1, index + 5)
    .find(({ lower, kind }) => !talk.leadIns.has(lower) && kind !== 'adverb' && lower !== 'like');
  if (opening?.kind !== 'subject' && opening?.lower !== 'if' && opening?.lower !== 'this') return false;
  const before = earlier();
  return before.length >= least && !isSupposing(least === RUN_ON.get('so') ? before.slice(0, 3) : before, talk);
}

/** A captioner ends a cue at every pause, often with a full stop, and starts the next with a capital. */
function captionContinues(open: readonly Word[], words: readonly Word[], talk: TalkCues): boolean {
  const [last, first] = [at(open, open.length - 1), at(words, 0)];
  if (last.mark === '?' || first.kind === 'response') return false;
  if (runsOn(() => [...open], words, 0, talk)) return false;
  const opening = open.findIndex(({ lower }) => !talk.leadIns.has(lower));
  if (opening < 0) return last.mark !== '.' || trailsOff(last);
  const isCutShort = talk.cannotEnd.has(last.lower) || (last.lower === 'like' && open.at(-2)?.mark === ',');
  const startsAfresh = first.lower === 'so' && words[1]?.lower !== 'that';
  if (last.mark !== '.') return isCutShort || !startsAfresh;
  if (isLower(first) && !first.isRare) return true;
  if (startsAfresh) return false;
  if (isCutShort) return true;
  if (trailsOff(last)) return last.term < 0 || !FUNCTION_WORDS.has(first.kind);
  // An "if" that has not reached its main clause, or a phrase that has no clause of its own.
  const body = open.slice(opening);
  if (talk.subordinators.has(at(body, 0).lower) && at(body, 0).lower !== 'because' && at(body, 0).lower !== 'which')
    return body.filter(({ kind }) => kind === 'subject').length < 2 || first.lower === 'then';
  const end = words.findIndex(({ mark }) => mark === '.' || mark === '?');
  const next = end < 0 ? words : words.slice(0, end + 1);
  if (next.at(-1)?.mark === '?') return false;
  const leans = first.kind === 'preposition' || first.kind === 'gerund' || /^(?:and|or)$/.test(first.lower);
  return talk.leaning.has(first.lower) || (leans && end >= 0 && !next.some(marksClause));
}

/** Whether an utterance goes on with a sentence that its speaker left open. */
function continues(open: readonly Piece[], words: readonly Word[], talk: TalkCues | undefined): boolean {
  const last = at(open, open.length - 1).words.findLast(isSaid);
  if (!last || last.mark === '.' || last.mark === '?' || last.kind === 'response') return false;
  const first = words.find(isSaid);
  if (!first || open.reduce((total, { words }) => total + words.length, words.length) > MOST_WORDS) return false;
  if (!talk) return !isUpper(first) && (last.mark === ',' || isLower(first));
  if (isUpper(first) && first.kind !== 'noun' && !/^I\b/.test(first.bare)) return false;
  const opening = at(open, 0).words.find(({ lower, kind }) => kind !== 'filler' && !talk.leadIns.has(lower));
  if (open.length === 1 && talk.subordinators.has(opening?.lower ?? '')) return true;
  if (talk.subordinators.has(first.lower)) return last.kind !== 'conjunction';
  if (FUNCTION_WORDS.has(first.kind))
    return (
      !last.mark &&
      first.kind !== 'response' &&
      (last.term < 0 || first.kind === 'determiner') &&
      first.kind !== 'conjunction'
    );
  return true;
}

export const wordsOf = (pieces: readonly Piece[]): Word[] =>
  pieces.length === 1 ? at(pieces, 0).words : ([] as Word[]).concat(...pieces.map(({ words }) => words));

/** The pieces of each sentence. An utterance without words, such as a message in the chat, parts nothing. */
export function groupPieces(
  utterances: readonly Utterance[],
  spoken: readonly Word[][],
  talk: TalkCues | undefined,
  style: Style,
): Piece[][] {
  const sentences: Piece[][] = [];
  const latest = new Map<string | null, { pieces: Piece[]; turn: number }>();
  let [turn, lastSubstance] = [0, -1];
  function goesOn(open: Piece[], words: Word[], { start }: Utterance): boolean {
    if (!talk || style === 'verbatim') return continues(open, words, talk);
    const said = wordsOf(open);
    // Without times, an utterance is a paragraph or a typed line, and only an open end joins it to the next.
    const isCue = start !== null || style === 'captioned' || at(said, said.length - 1).mark === ',';
    return isCue ? said.length < MOST_WORDS - 20 && captionContinues(said, words, talk) : continues(open, words, talk);
  }
  spoken.forEach((words, utterance) => {
    if (!words.length) return;
    const said = at(utterances, utterance);
    const left = latest.get(said.speaker);
    turn++;
    const isNear = left && turn - left.turn <= MOST_INTERJECTIONS && lastSubstance <= left.turn;
    let open = isNear && goesOn(left.pieces, words, said) ? left.pieces : undefined;
    let from = 0;
    const earlier = (to: number) => (): Word[] => [...(open ? wordsOf(open) : []), ...words.slice(from, to)];
    for (let to = 1; to <= words.length; to++) {
      const word = words[to - 1] as Word;
      const next = words[to];
      const isLong = next && to - from >= (word.mark || next.kind === 'conjunction' ? MOST_WORDS - 20 : MOST_WORDS);
      const mayRunOn = style === 'captioned' && word.mark === ',' && next?.kind === 'conjunction';
      const ends = !next || isLong || endsSentence(word, next, style, talk);
      if (!ends && !(talk && mayRunOn && runsOn(earlier(to), words, to, talk))) continue;
      const piece = { utterance, words: to - from === words.length ? words : words.slice(from, to) };
      const pieces = open ?? [piece];
      if (open) open.push(piece);
      else sentences.push(pieces);
      if (!next) latest.set(said.speaker, { pieces, turn });
      open = undefined;
      from = to;
    }
    if (words.length > 3) lastSubstance = turn;
  });
  return sentences;
}
