import type { ChoiceCue } from '../cues/cues.ts';
import { substanceOf, termsOf, unstopped } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { before, type Context, repliesTo } from './context.ts';

/** Something that was proposed or declared, with how the others took it. */
export interface Choice {
  sentence: Sentence;
  cue: ChoiceCue | 'statement';
  /** As a sentence that stands alone, less its reason. */
  claim: string;
  reason: string;
  /** The words before the cue. */
  lead: string;
  agreed: boolean;
  opposed: boolean;
  /** The sentence that settled it: "Fine, let's do that." */
  closer: Sentence | null;
  /** Whether it puts an earlier proposal as a decision, and whether a later choice does that for it. */
  confirms: boolean;
  superseded: boolean;
}

/** These need somebody's agreement to be a decision. */
export const PROPOSALS = new Set<Choice['cue']>(['proposal', 'query', 'idea', 'lets']);
export const FAINT = new Set<Choice['cue']>(['want', 'shall', 'statement']);
/** How many sentences later a proposal can be settled, and anything else agreed with. */
const [REACH, SHORT_REACH] = [10, 3];
const UNANSWERED = { agreed: false, opposed: false, closer: null, confirms: false, superseded: false };

function choiceIn(sentence: Sentence, { cues: { choices, talk } }: Context): Choice | null {
  if (sentence.words.length < 3) return null;
  const text = unstopped(sentence.text);
  for (const { cue, pattern, statement } of choices.forms) {
    const match = pattern.exec(text);
    if (!match) continue;
    const lead = text.slice(0, match.index);
    // What was decided at another meeting is not this one's decision.
    if (talk.unreal.test(lead.slice(-30)) || choices.earlier.test(lead.slice(-40)) || sentence.transition) return null;
    const start = statement.replace('$&', () => match[0]).replace('$1', () => match[1] ?? '');
    const whole = choices.restate(start + text.slice(match.index + match[0].length)).trim();
    const [claim = '', ...reasons] = whole.replace(talk.tail, '').split(choices.because);
    return choices.procedural.test(claim) || choices.undecided.test(claim)
      ? null
      : { ...UNANSWERED, sentence, cue, claim, reason: reasons.join(' '), lead };
  }
  return null;
}

/** Whether a choice is one that others could take up. Most questions only ask. */
function isPut({ sentence, cue, claim }: Choice, { cues }: Context): boolean {
  if (claim.split(' ').length < 3 || !substanceOf(sentence)) return false;
  if (sentence.mark !== '?') return true;
  return (
    cue === 'idea' ||
    (cue === 'query'
      ? !cues.questions.alternatives.test(claim)
      : !FAINT.has(cue) && !cues.questions.open.test(sentence.text) && !cues.questions.tag.test(sentence.said))
  );
}

/** The choices in some sentences, each with the agreement or objection that followed it. */
export function choicesIn(sentences: readonly Sentence[], context: Context): Choice[] {
  const { choices: cues, talk } = context.cues;
  const choices: Choice[] = [];
  for (const sentence of sentences) {
    const isHinted = cues.hint.test(sentence.said);
    if (!isHinted && sentence.index - (choices.at(-1)?.sentence.index ?? -Infinity) > REACH) continue;
    const since = (other: Choice): number => sentence.index - other.sentence.index;
    const recent = choices.slice(-REACH).filter((other) => since(other) <= REACH);
    const open =
      recent.findLast(({ cue }) => !FAINT.has(cue)) ?? recent.findLast((other) => since(other) <= SHORT_REACH);
    const choice = isHinted ? choiceIn(sentence, context) : null;
    const pointsBack = choice !== null && cues.standIn.test(choice.claim);
    const closes = isHinted && sentence.mark !== '?' && cues.closer.test(sentence.said);

    if (choice && !pointsBack && isPut(choice, context)) {
      const [reply] = repliesTo(sentence, context, 1);
      const terms = termsOf(sentence);
      const isFinal =
        choice.cue === 'declared' ||
        choice.cue === 'chosen' ||
        (!FAINT.has(choice.cue) && sentence.mark !== '?' && cues.concluding.test(sentence.said));
      const proposal =
        isFinal &&
        recent.findLast(
          (other) =>
            PROPOSALS.has(other.cue) && !other.closer && termsOf(other.sentence).some((term) => terms.includes(term)),
        );
      if (proposal) proposal.superseded = true;
      const opposed = reply !== undefined && talk.objects.test(reply.said) && !talk.agrees.test(reply.said);
      choices.push({ ...choice, opposed, confirms: Boolean(proposal), closer: closes ? sentence : null });
    } else if (closes && open) Object.assign(open, { closer: open.closer ?? sentence, opposed: false });
    else if (closes) {
      // Nothing had the form of a proposal, so what is settled is the last full statement.
      const stated = before(sentence, context, SHORT_REACH).find(
        (other) =>
          other.mark !== '?' &&
          termsOf(other).length > 1 &&
          !talk.agrees.test(other.said) &&
          !talk.anecdotal.test(other.text),
      );
      if (stated)
        choices.push({
          ...UNANSWERED,
          sentence: stated,
          cue: 'statement',
          claim: stated.text,
          reason: '',
          lead: '',
          closer: sentence,
        });
    } else if (
      open &&
      sentence.mark !== '?' &&
      (sentence.speaker !== open.sentence.speaker || sentence.speaker === null)
    ) {
      const denies = pointsBack && cues.negation.test(choice.claim) && !cues.negation.test(open.claim);
      const isInReach =
        since(open) <= SHORT_REACH ||
        (open.cue === 'proposal' && !open.agreed) ||
        (!open.opposed && repliesTo(open.sentence, context, 3).includes(sentence));
      if (denies && since(open) <= SHORT_REACH) open.opposed = true;
      else if (isInReach && ((pointsBack && !denies && !FAINT.has(choice.cue)) || talk.agrees.test(sentence.said)))
        Object.assign(open, { agreed: true, opposed: false });
    }
  }
  return choices;
}
