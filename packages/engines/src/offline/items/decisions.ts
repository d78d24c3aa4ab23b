import { clip, type Findings } from '@gistree/core';
import { polished } from '../notes/summaries.ts';
import { fluencyOf } from '../reading/fluency.ts';
import type { Features } from '../reading/model.ts';
import { capitalised, substanceOf, unstopped } from '../reading/reading.ts';
import { evidenceOf, type Sentence } from '../reading/sentences.ts';
import { type Choice, choicesIn, FAINT, PROPOSALS } from './choices.ts';
import { type Candidate, type Context, deliveryOf, repliesTo } from './context.ts';
import { withReferent } from './referents.ts';

type Decision = Findings['decisions'][number];

/** Below this, a sentence is too broken to be shown as a decision. */
const LEAST_FLUENCY = 0.3;

/** The reason in the same sentence, or in the speaker's next if that starts with "because". */
function reasonFor({ sentence, reason }: Choice, { sentences, cues }: Context): string {
  const next = sentences[sentence.index + 1];
  const [opening, following = ''] =
    next?.speaker === sentence.speaker ? unstopped(next.text).split(cues.choices.because) : [];
  return reason || (opening === '' ? following : '');
}

/** A bare idea is not a decision, and a faint one has to be a short, plain statement to read as one. */
function canBeShown({ sentence, cue, claim, agreed, closer }: Choice, context: Context): boolean {
  const { talk } = context.cues;
  if (fluencyOf(sentence, context) < LEAST_FLUENCY) return false;
  if (agreed || closer) return true;
  const isPlain = claim.length < 140 && !talk.hedge.test(claim) && !talk.anecdotal.test(claim);
  return cue !== 'idea' && (!FAINT.has(cue) || isPlain);
}

function featuresOf(choice: Choice, neighbours: number, context: Context): Features {
  const { sentence, cue, claim, lead, agreed, opposed, closer, confirms, superseded } = choice;
  const { choices, talk, tasks } = context.cues;
  const [reply] = repliesTo(sentence, context, 1);
  const choosing = choices.choosing.test(claim);
  const concluding = choices.concluding.test(sentence.said);
  const nodded = reply !== undefined && talk.nods.test(reply.said);
  const isDeclared = cue === 'declared' || cue === 'chosen';
  // Liking an idea does not adopt it.
  const agreedProposal = agreed && PROPOSALS.has(cue) && cue !== 'idea';
  const features: Features = {
    choosing: +choosing,
    concluding: +concluding,
    concludingChoice: +(choosing && concluding),
    closed: +(closer !== null),
    confirms: +confirms,
    superseded: +superseded,
    agreed: +agreed,
    agreedProposal: +agreedProposal,
    nodded: +nodded,
    opposed: +opposed,
    untaken: +(
      PROPOSALS.has(cue) &&
      !agreedProposal &&
      !closer &&
      !confirms &&
      !(cue === 'lets' && (concluding || choosing))
    ),
    unsupported: +(
      (FAINT.has(cue) || cue === 'doing' || cue === 'will') &&
      !(agreed || closer || choosing || concluding)
    ),
    reasoned: +(reasonFor(choice, context) !== ''),
    negative: +choices.negation.test(claim),
    reversing: +choices.reversal.test(sentence.said),
    errand: +tasks.errand.test(choices.subject.exec(claim)?.[2] ?? ''),
    midSentence: +(lead.length > 30),
    dangling: +talk.dangling.test(claim),
    figures: +sentence.words.some(({ kind }) => kind === 'number'),
    // Decisions tend to be summed up with other decisions.
    inList: Math.min(3, neighbours) / 3,
  };
  Object.assign(features, deliveryOf(sentence, context));
  features[cue] = 1;
  const isSettled = isDeclared || agreedProposal || (closer !== null && cue !== 'statement');
  const isDoubted =
    opposed ||
    superseded ||
    (sentence.mark === '?' && !agreed && !closer) ||
    talk.condition.test(lead) ||
    lead.length > 60;
  const isPlain = !features.hedged && (features.fluent ?? 0) > 0.6 && !features.long && substanceOf(sentence) > 1;
  features.explicit = +(isSettled && !isDoubted && isPlain);
  return features;
}

/** Everything in some sentences that has the grammar of a decision. */
export function decisionCandidates(sentences: readonly Sentence[], context: Context): Candidate<Decision>[] {
  const { choices: cues, tasks } = context.cues;
  const choices = choicesIn(sentences, context);
  return choices.flatMap((choice, index) => {
    const { sentence, claim, closer, cue } = choice;
    const neighbours = choices
      .slice(Math.max(0, index - 3), index + 4)
      .filter((other) => Math.abs(other.sentence.index - sentence.index) <= 6);
    if (!canBeShown(choice, context)) return [];
    const features = featuresOf(choice, neighbours.length - 1, context);
    const item = (): Omit<Decision, 'confidence'> => {
      const [, subject = '', deed = ''] = cues.subject.exec(claim) ?? [];
      const text = tasks.pronounObject.test(deed) ? subject + withReferent(deed, sentence, context) : claim;
      const reason = reasonFor(choice, context);
      return {
        text: polished({ text, said: text, mark: '.' }, context),
        decidedBy: (closer && (PROPOSALS.has(cue) || FAINT.has(cue)) ? closer : sentence).speaker,
        rationale: reason ? clip(capitalised(reason), 240) : null,
        evidence: [...new Set([sentence, closer ?? sentence])].flatMap(evidenceOf),
      };
    };
    const isUnclear = (): boolean =>
      cues.proviso.test(claim) || (context.cues.talk.condition.test(choice.lead) && !choice.agreed && !closer);
    return [{ sentence, features, isExplicit: Boolean(features.explicit), isUnclear, item }];
  });
}
