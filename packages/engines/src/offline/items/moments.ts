import { at, type Finding, type Findings } from '@gistree/core';
import { transitionIn } from '@gistree/core/language';
import { subjectInHand } from '../notes/in-hand.ts';
import { polished } from '../notes/summaries.ts';
import { fluencyOf } from '../reading/fluency.ts';
import type { Features } from '../reading/model.ts';
import { oddsOf, termsOf } from '../reading/reading.ts';
import { evidenceOf, type Sentence } from '../reading/sentences.ts';
import { actionCandidates } from './actions.ts';
import { before, type Candidate, type Context, deliveryOf, repliesTo } from './context.ts';
import { decisionCandidates } from './decisions.ts';

type Kind = 'actionItems' | 'decisions';
type Action = Findings['actionItems'][number];
type Decision = Findings['decisions'][number];

/** The grammar only sees a sentence whose wording has these log odds, and the few after it. */
const LEAST_ODDS = { actionItems: -3.2, decisions: -3.8 };
const SEQUEL = 2;
/** In words: a longer sentence is not reworded, and is not clear. */
const LONGEST = { reworded: 24, clear: 36 };
const FLUENT = 0.5;

/** Where a sentence stands in the meeting, and what is said around it. */
function settingOf(sentence: Sentence, kind: Kind, context: Context): Features {
  const { sentences, wordsBefore, people, cues, lexicon } = context;
  const { index, speaker, words, said } = sentence;
  const [place, total] = [at(wordsBefore, index), at(wordsBefore, sentences.length)];
  const [earlier, later] = [before(sentence, context, 5), sentences.slice(index + 1, index + 6)];
  const strongest = (some: Sentence[], role: Kind): number =>
    Math.max(-5, ...some.map((other) => oddsOf(other, context)[role])) / 4 + 1;
  const other = kind === 'decisions' ? 'actionItems' : 'decisions';
  const [reply] = repliesTo(sentence, context, 1);
  const changes = before(sentence, context, 14).filter(
    (one, place, all) => place && one.speaker !== all[place - 1]?.speaker,
  ).length;
  const near = [...earlier, ...later].filter((one) => one.words.length);
  return {
    wording: oddsOf(sentence, context)[kind] / 2 + 1,
    otherWording: strongest([sentence], other),
    wordingBefore: strongest(earlier, kind),
    wordingAfter: strongest(later, kind),
    otherWordingNear: strongest(near, other),
    opening: +(place < total / 12),
    early: Math.min(1, Math.max(0, (total - place - 500) / 1500)),
    closing: +(total - place < Math.min(600, total / 6)),
    byChair: +(speaker === people.chair),
    chairHoldsFloor: near.filter((one) => one.speaker === people.chair).length / (near.length + 1),
    opensTurn: +(earlier[0]?.speaker !== speaker || (earlier[1]?.speaker !== speaker && !earlier[0]?.words.length)),
    debated: Math.min(4, changes) / 4,
    reports: Math.min(3, near.filter((one) => one.speaker === speaker && cues.talk.progress.test(one.said)).length) / 3,
    endsTopic: +later.some((one) => transitionIn(one.said, one.words, lexicon)),
    sumsUp: +cues.choices.concluding.test(said),
    afterAssent: +earlier.some((one) => cues.choices.assent.test(one.said)),
    nodded: +(reply !== undefined && (cues.talk.nods.test(reply.said) || cues.talk.agrees.test(reply.said))),
    objected: +(reply !== undefined && cues.talk.objects.test(reply.said)),
    decisive: +cues.choices.decisive.test(said),
    settling: +cues.choices.settling.test(said),
    names: Math.min(3, namesIn(sentence, context)) / 3,
    numberedNear: +[sentence, ...earlier].some((one) =>
      one.words.some(({ bare, term }) => term >= 0 && /\d/.test(bare)),
    ),
    short: +(words.length < 7),
    figures: +words.some(({ bare }) => /\d/.test(bare)),
    recurring: Math.min(3, termsOf(sentence).filter((term) => at(context.counts, term) >= 6).length) / 3,
    ...deliveryOf(sentence, context),
  };
}

/** How many things a sentence names. It is 0 if what it does is only pointed at: "I'll look at it with the lawyers." */
function namesIn({ words }: Sentence, { cues, people }: Context): number {
  let [names, points] = [0, false];
  words.forEach((word, index) => {
    const { kind, lower, term, mark } = word;
    const [previous, next] = [words[index - 1], mark ? undefined : words[index + 1]];
    const isBare = !next || (next.term < 0 && !/^(?:vague|subject|determiner|auxiliary)$/.test(next.kind));
    points ||= !names && index > 1 && isBare && cues.tasks.objects.has(lower);
    const isThing = kind === 'noun' || (kind === 'either' && previous?.kind === 'determiner');
    if (/\d/.test(lower)) names += term >= 0 ? 2 : 1;
    else if (
      kind === 'number' || lower === 'one'
        ? previous?.kind === 'vague'
        : isThing && !people.isName(word) && !cues.talk.furniture.has(lower)
    )
      names++;
  });
  return points && names < 3 ? 0 : names;
}

function isUnclear(sentence: Sentence, context: Context, leastNames = 2): boolean {
  const { talk } = context.cues;
  const { text, words } = sentence;
  return (
    words.length > LONGEST.clear ||
    talk.doubt.test(text) ||
    talk.cannotEnd.has(at(words, words.length - 1).lower) ||
    fluencyOf(sentence, context) < FLUENT ||
    namesIn(sentence, context) < leastNames
  );
}

/** The likely sentences, each with what the grammar makes of it, if anything. */
function momentsOf<Item>(
  kind: Kind,
  sentences: readonly Sentence[],
  context: Context,
  parse: (sentences: Sentence[]) => Candidate<Item>[],
): { sentence: Sentence; parsed: Candidate<Item>[]; features: Features }[] {
  const isLikely = (sentence?: Sentence): boolean => !!sentence && oddsOf(sentence, context)[kind] > LEAST_ODDS[kind];
  const all = parse(
    sentences.filter((_, index) => sentences.slice(Math.max(0, index - SEQUEL), index + 1).some(isLikely)),
  );
  const isChairing = ({ text }: Sentence): boolean => context.cues.talk.chairing.test(text.slice(0, 70));
  return sentences
    .filter((sentence) => isLikely(sentence) && !isChairing(sentence))
    .map((sentence) => {
      const parsed = all.filter((one) => one.sentence === sentence);
      const features: Features = {
        ...parsed[0]?.features,
        ...settingOf(sentence, kind, context),
        parsed: +!!parsed[0],
      };
      // Where people think aloud, the same words bind them less, so there each feature has a second weight.
      if (context.halting)
        for (const [name, value] of [...Object.entries(features), ['any', 1] as const])
          if (value) features[`halting ${name}`] = context.halting * value;
      return { sentence, parsed, features };
    });
}

/** For a sentence that says little by itself: the one just before it that names most. */
function matterOf(sentence: Sentence, context: Context): Sentence | undefined {
  const { speaker, words } = sentence;
  return before(sentence, context, 4)
    .filter((other) => other.words.length + words.length < LONGEST.clear + 6 && other.words.length > 4)
    .filter((other) => other.speaker === speaker || !context.cues.talk.anecdotal.test(other.text))
    .filter((other) => namesIn(other, context) > 1 && fluencyOf(other, context) > 0.4)
    .at(0);
}

/** An item's text and quotes: what it is about, then the sentence, after any other that it needs. */
function worded(
  sentence: Sentence,
  context: Context,
  evidence = evidenceOf(sentence),
  reworded?: string,
): Pick<Finding, 'text' | 'evidence'> {
  const names = namesIn(sentence, context);
  const matter = names < 2 && !reworded ? matterOf(sentence, context) : undefined;
  const text =
    reworded ??
    [matter ?? [], sentence]
      .flat()
      .map((one) => polished(one, context))
      .join(' ');
  const subject = subjectInHand(sentence, text, context);
  return {
    text: subject ? `${subject}: ${text}` : text,
    evidence: [...evidence, ...(matter ? evidenceOf(matter) : [])],
  };
}

/** One short, whole clause that opens with its cue. */
const isPlain = (sentence: Sentence, parsed: Candidate<unknown>[], context: Context): boolean =>
  parsed.length === 1 &&
  !parsed[0]?.features.midSentence &&
  sentence.words.length <= LONGEST.reworded &&
  fluencyOf(sentence, context) > 0.8 &&
  !sentence.words.slice(3, -1).some(({ kind, mark, lower }) => kind === 'subject' || mark || lower === 'your') &&
  !context.cues.talk.doubt.test(sentence.text) &&
  namesIn(sentence, context) > 0;

/** The sentences of loose talk in which somebody may take on a task, or be given one. */
export function actionMoments(
  sentences: readonly Sentence[],
  context: Context,
  day: string | null,
): Candidate<Action>[] {
  const { tasks } = context.cues;
  return momentsOf('actionItems', sentences, context, (some) => actionCandidates(some, context, day))
    .filter(({ sentence }) => !tasks.chore.test(sentence.text))
    .map(({ sentence, parsed, features }) => {
      const [task] = parsed;
      const plain = (): boolean =>
        isPlain(sentence, parsed, context) && !features.pointsBack && !features.takesOver && !features.arranged;
      return {
        sentence,
        features,
        isExplicit: Boolean(features.explicit && features.due) && plain(),
        isUnclear: () =>
          !task ||
          Boolean(features.need || features.plan || features.arranged || (features.asks && !features.accepted)) ||
          (isUnclear(sentence, context) && !(features.due && plain())),
        item() {
          const read = task?.item();
          const owners = new Set(parsed.map((one) => one.item().assignee));
          return {
            ...worded(
              sentence,
              context,
              features.takesOver ? undefined : read?.evidence,
              plain() && read?.assignee ? read.text : undefined,
            ),
            assignee: owners.size === 1 ? (read?.assignee ?? null) : null,
            due: read?.due ?? null,
          };
        },
      };
    });
}

/** The sentences of loose talk in which something may be settled. */
export function decisionMoments(sentences: readonly Sentence[], context: Context): Candidate<Decision>[] {
  const { choices } = context.cues;
  return momentsOf('decisions', sentences, context, (some) => decisionCandidates(some, context))
    .filter(({ sentence }) => !choices.undecided.test(sentence.text))
    .map(({ sentence, parsed, features }) => ({
      sentence,
      features,
      isExplicit: Boolean(features.explicit && features.declared) && isPlain(sentence, parsed, context),
      isUnclear: () =>
        isUnclear(sentence, context, features.byChair && features.afterAssent && matterOf(sentence, context) ? 0 : 1) ||
        (features.reports ?? 0) > 0.5 ||
        sentence.mark === '?' ||
        !(features.decisive && (features.byChair || features.afterAssent || features.sumsUp || features.declared)) ||
        context.cues.talk.dangling.test(sentence.text) ||
        Boolean(features.opposed) ||
        choices.unsettled.test(sentence.text) ||
        choices.earlier.test(sentence.text),
      item: () => ({
        // "I think we should" is never put as "We will".
        ...worded(sentence, context, parsed[0]?.item().evidence),
        decidedBy: sentence.speaker,
        rationale: null,
      }),
    }));
}
