import { at, type Evidence, type Finding, sum } from '@gistree/core';
import type { Word } from '@gistree/core/language';
import { type InHand, inHandAt, labelOf } from '../notes/in-hand.ts';
import { independenceOf } from '../notes/key-sentences.ts';
import { polished } from '../notes/summaries.ts';
import { fluencyOf } from '../reading/fluency.ts';
import type { Features } from '../reading/model.ts';
import { termsOf } from '../reading/reading.ts';
import { evidenceOf, type Sentence } from '../reading/sentences.ts';
import { clausesOf } from './clauses.ts';
import { before, type Context } from './context.ts';

/** An item of loose talk as a reader gets it, with what bears on whether they will understand it. */
export interface Standing extends Pick<Finding, 'evidence'> {
  /** A clear item gets only the names that are likely, because a wrong one would make it untrue. */
  text(isClear: boolean): string;
  /** Whether such a name, or another sentence, comes before it. */
  hasSetting(): boolean;
  features: Features;
}

/** In sentences and in words: how far back the matter of an item may lie, and how long it may be. */
const MATTER = { reach: 6, longest: 32, leastWorth: 0.015 };
const LONGEST_PASSAGE = 48;
/** The chance that a name needs before a clear item: alone, and beside a subject that the sentence has itself. */
const SURE_NAME = { alone: 0.15, beside: 0.25 };

/** Whether a word shows that the "it" or "that" before it is no bare object. */
const carriesOn = (word: Word | undefined): boolean =>
  word !== undefined && (word.term >= 0 || /^(?:vague|subject|determiner|auxiliary)$/.test(word.kind));

/** How many things a sentence names. It is 0 if what it does is only pointed at: "I'll look at it with the lawyers." */
export function namesIn({ words }: Sentence, { cues, people }: Context): number {
  let names = 0;
  let points = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const { kind, lower, term } = word;
    points ||=
      !names && index > 1 && cues.tasks.objects.has(lower) && (word.mark !== '' || !carriesOn(words[index + 1]));
    const previous = index ? words[index - 1] : undefined;
    const isThing = kind === 'noun' || (kind === 'either' && previous?.kind === 'determiner');
    const isNamed =
      word.hasDigit ||
      (kind === 'number' || lower === 'one'
        ? previous?.kind === 'vague'
        : isThing && !people.isName(word) && !cues.talk.furniture.has(lower));
    if (!isNamed || (term >= 0 && words.findIndex((other) => other.term === term) < index)) continue;
    names += word.hasDigit && term >= 0 ? 2 : 1;
  }
  return points && names < 3 ? 0 : names;
}

/** For a sentence that says little by itself: the whole one, shortly before it, that says most about what is in hand. */
function matterOf(sentence: Sentence, inHand: readonly InHand[], context: Context): Sentence | undefined {
  const { talk, tasks, questions } = context.cues;
  let [matter, best]: [Sentence | undefined, number] = [undefined, MATTER.leastWorth];
  for (const other of before(sentence, context, MATTER.reach)) {
    const { words, text, speaker, index } = other;
    // A task with a date is an item itself, and two items with one matter would be taken for the same.
    if (clausesOf(other, context).some(({ deadline }) => deadline)) break;
    if (words.length < 6 || words.length > MATTER.longest || talk.smallTalk.test(text) || questions.patter.test(text))
      continue;
    // Somebody else's "I" would be taken for the speaker's.
    if (speaker !== sentence.speaker && talk.anecdotal.test(text)) continue;
    const named = inHand.filter(({ mentions }) => mentions.some((phrase) => phrase.sentence === other));
    const distance = at(context.wordsBefore, sentence.index) - at(context.wordsBefore, index + 1);
    const worth = sum(named.map(({ chance }) => chance)) * fluencyOf(other, context) ** 2 * Math.exp(-distance / 15);
    if (worth <= best || [talk.garbled, talk.narration, talk.dangling, tasks.chore].some((cue) => cue?.test(text)))
      continue;
    [matter, best] = [other, worth];
  }
  return matter;
}

/** The rest of a thought: its speaker's next sentence, if that is whole and goes on with the same business. */
function sequelOf(sentence: Sentence, room: number, context: Context): Sentence | undefined {
  const next = context.sentences[sentence.index + 1];
  if (!next || next.speaker !== sentence.speaker || next.words.length < 6 || next.words.length > room) return undefined;
  const { talk, questions } = context.cues;
  const cues = [talk.smallTalk, talk.chairing, talk.agenda, talk.garbled, talk.narration, talk.doubt, questions.patter];
  const turnsAway = next.mark === '?' || talk.progress.test(next.text) || cues.some((cue) => cue?.test(next.text));
  return !turnsAway && namesIn(next, context) && fluencyOf(next, context) > 0.5 ? next : undefined;
}

/** What an item is about, then its sentence, with any other that it needs. */
export function standingOf(
  sentence: Sentence,
  context: Context,
  evidence: Evidence[] = evidenceOf(sentence),
  plain?: string,
): Standing {
  const names = namesIn(sentence, context);
  const inHand = inHandAt(sentence, context);
  const earlier = names < (plain ? 2 : 3) ? matterOf(sentence, inHand, context) : undefined;
  // A sentence that names two things is only helped by its own speaker's, or by one that names them too.
  const isHelpful = (other: Sentence): boolean =>
    names < 2 || other.speaker === sentence.speaker || termsOf(other).some((term) => termsOf(sentence).includes(term));
  const matter = earlier && isHelpful(earlier) ? earlier : undefined;
  const reworded = matter ? undefined : plain;
  const own = inHand.filter(({ mentions }) => mentions.some((phrase) => phrase.sentence === sentence));
  const namesSubject = Math.min(1, 2 * sum(own.map(({ chance }) => chance)));
  const room = LONGEST_PASSAGE - sentence.words.length;
  const sequel =
    namesSubject < 0.5 && names < 3 && !reworded && !matter ? sequelOf(sentence, room, context) : undefined;
  const passage = [matter, sentence, sequel].filter((one) => one !== undefined);
  const said =
    reworded ??
    passage
      .map(
        (one, place) => (one.index > (passage[place - 1]?.index ?? one.index) + 1 ? '… ' : '') + polished(one, context),
      )
      .join(' ');
  const label = labelOf(said, inHand, context);
  const least = namesSubject > 0.5 ? SURE_NAME.beside : SURE_NAME.alone;
  const sure = inHand.filter(({ chance }) => chance >= least);
  const sureLabel = (): string | null => labelOf(said, sure, context);
  const independence = independenceOf(sentence, context, context.cues.talk);
  return {
    text: (isClear) => [isClear ? sureLabel() : label, said].filter(Boolean).join(': '),
    hasSetting: () => !!matter || sureLabel() !== null,
    evidence: [...evidence, ...passage.filter((one) => one !== sentence).flatMap(evidenceOf)],
    features: Object.assign(independence, {
      things: Math.min(3, names) / 2,
      namesNothing: +!names,
      namesSubject,
      labelled: +(label !== null),
      withMatter: +!!matter,
      reworded: +!!reworded,
    }),
  };
}
