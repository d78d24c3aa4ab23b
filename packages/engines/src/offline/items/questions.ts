import { type Answer, answerOf, type Findings } from '@gistree/core';
import type { Cues } from '../cues/cues.ts';
import { polished } from '../notes/summaries.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { type Reading, substanceOf, termsOf } from '../reading/reading.ts';
import { evidenceOf, type Sentence } from '../reading/sentences.ts';
import { type Candidate, type Context, repliesTo, WHOLE } from './context.ts';

type Question = Findings['questions'][number];

/** A speaker who talks on for more words than this was not waiting for an answer. */
const LONGEST_WAIT = 120;

export const answerIn = (sentence: Sentence): Answer | null => answerOf(evidenceOf(sentence));

/** The reply that answers a question, or null if it was left open. */
export function answerTo(question: Sentence, reading: Reading, { questions }: Cues): Answer | null {
  const { sentences } = reading;
  const wantsYesOrNo = !questions.open.test(question.text);
  let [waited, replies] = [0, 0];
  for (const reply of sentences.slice(question.index + 1, question.index + 12)) {
    const isOwn = question.speaker !== null && reply.speaker === question.speaker;
    if (isOwn) waited += reply.words.length * (replies ? 8 : 1);
    if (waited > LONGEST_WAIT) return null;
    if (isOwn) continue;
    if (questions.unknown.test(reply.said) || ++replies > 5) return null;
    if (reply.mark === '?' || (reply.words.length < 14 && questions.stalling.test(reply.said))) continue;
    if (substanceOf(reply) && fluencyOf(reply, reading) > 0.08) return answerIn(reply);
    if (!wantsYesOrNo || !questions.yesOrNoAnswer.test(reply.said)) continue;
    // "Yes." is quoted with the sentence that explains it.
    const next = sentences[reply.index + 1];
    return answerOf([reply, ...(next?.utterance === reply.utterance ? [next] : [])].flatMap(evidenceOf));
  }
  return null;
}

/**
 * A question that was left open is put before every reader. Where talk rambles, it must be a whole question, about
 * something that it names, to which its speaker wanted an answer.
 */
function isWorthAsking(question: Sentence, context: Context): boolean {
  const { talk, questions } = context.cues;
  const { text, words, mark } = question;
  if (talk.smallTalk.test(text)) return false;
  if (!context.isLoose) return true;
  const named = words.filter(({ kind }) => kind === 'noun' || kind === 'either');
  const firstName = words.findIndex(({ kind }) => kind === 'noun');
  const leans = words
    .slice(0, firstName)
    .some(({ lower }, index) => talk.pointers.has(lower) && (words[index + 1]?.term ?? -1) < 0);
  const [reply] = repliesTo(question, context, 1);
  return (
    mark === '?' &&
    (questions.open.test(text) || questions.yesOrNo.test(text) || words[0]?.kind === 'pronoun') &&
    firstName >= 0 &&
    named.length > 1 &&
    !leans &&
    !talk.nods.test(reply?.said ?? '') &&
    reply?.index === question.index + 1 &&
    fluencyOf(question, context) >= WHOLE
  );
}

/** Everything in some sentences that has the punctuation or the word order of a question. */
export function questionCandidates(sentences: readonly Sentence[], context: Context): Candidate<Question>[] {
  const { questions } = context.cues;
  return sentences.flatMap((sentence): Candidate<Question>[] => {
    const { text, said, mark, words, index, speaker } = sentence;
    if (!words.length) return [];
    const marked = mark === '?';
    const open = questions.open.test(text);
    const yesOrNo = questions.yesOrNo.test(text);
    const indirect = !open && !yesOrNo && questions.indirect.test(text);
    const next = context.sentences[index + 1];
    // "Is that settled, or…" invites an answer.
    const trailsOff =
      words.length > 3 &&
      (questions.trailsOff.test(said) ||
        (next?.speaker === speaker && !next.words.length && questions.trailsOff.test(next.said)));
    if (
      !(marked || open || yesOrNo || indirect || trailsOff) ||
      (questions.tag.test(said) && !(open || yesOrNo)) ||
      questions.phatic.test(said)
    )
      return [];
    const terms = termsOf(sentence).length;
    const yields = next !== undefined && (next.speaker !== speaker || speaker === null);
    const features = {
      marked: +marked,
      markedAndInverted: +(marked && (open || yesOrNo)),
      open: +open,
      yesOrNo: +yesOrNo,
      indirect: +indirect,
      trailsOff: +trailsOff,
      talksOn: +context.sentences.slice(index + 1, index + 4).every((other) => other.speaker === speaker),
      askedAgain: +(next?.speaker === speaker && next.mark === '?'),
      fullStop: +(mark === '.'),
      unfinished: +(mark === ''),
      yields: +yields,
      answeredYesOrNo: +(yields && questions.yesOrNoAnswer.test(next.said)),
      empty: +(terms === 0),
      fragment: +(terms === 0 || words.length < (open || yesOrNo ? 4 : 7) || fluencyOf(sentence, context) < 0.3),
      short: +(words.length < 4),
      shortAndUnmarked: +(words.length < 4 && !marked),
      long: +(words.length > 20),
      addressed: +context.cues.talk.personal.test(text),
      fluent: fluencyOf(sentence, context),
    };
    const answer = answerTo(sentence, context, context.cues);
    const isPatter = questions.patter.test(text);
    if (isPatter && !answer) return [];
    const isUnclear = (): boolean =>
      isPatter || features.fragment > 0 || (!answer && !isWorthAsking(sentence, context));
    const item = () => ({
      text: polished({ text, said, mark: indirect && !marked ? '.' : '?' }, context),
      askedBy: speaker,
      answer,
      // Of a question that runs over several cues, the one that asks is quoted.
      evidence: marked ? evidenceOf({ pieces: sentence.pieces.slice(-1) }) : evidenceOf(sentence).slice(0, 1),
    });
    return [{ sentence, features, isUnclear, item }];
  });
}
