import { at, type Findings, groupBy } from '@gistree/core';
import { fluencyOf } from '../reading/fluency.ts';
import type { Features } from '../reading/model.ts';
import { oddsOf, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { actionCandidates } from './actions.ts';
import { before, type Candidate, type Context, deliveryOf, lazy, type Moment, repliesTo } from './context.ts';
import { decisionCandidates } from './decisions.ts';
import { namesIn, standingOf } from './standing.ts';

type Kind = 'actionItems' | 'decisions';
type Action = Findings['actionItems'][number];
type Decision = Findings['decisions'][number];

/** The grammar only sees a sentence whose wording has these log odds, and the few after it. */
const LEAST_ODDS = { actionItems: -3.2, decisions: -3.8 };
const SEQUEL = 2;
/** In sentences: how long a recap goes on after its cue. */
const RECAP = 10;
/** In words: a longer sentence is not reworded, and is not clear. */
const LONGEST = { reworded: 24, clear: 36 };
const FLUENT = 0.4;

function strongest(sentences: readonly Sentence[], odds: Float64Array): number {
  let most = -5;
  for (const { index } of sentences) most = Math.max(most, odds[index] as number);
  return most / 4 + 1;
}

/** Where a sentence stands in the meeting, and what is said around it. */
function settingOf(sentence: Sentence, kind: Kind, isParsed: boolean, context: Context): Features {
  const { sentences, wordsBefore, people, cues } = context;
  const { index, speaker, words, said } = sentence;
  const place = at(wordsBefore, index);
  const total = at(wordsBefore, sentences.length);
  const earlier = before(sentence, context, 5);
  const later = sentences.slice(index + 1, index + 6);
  const odds = oddsOf(context)[kind];
  const otherOdds = oddsOf(context)[kind === 'decisions' ? 'actionItems' : 'decisions'];
  const reply = repliesTo(sentence, context, 1)[0];
  const near = earlier.concat(later).filter((one) => one.words.length);
  const { hedged, conditional, asks, fluent, monologue, long, terms } = deliveryOf(sentence, context);
  return {
    wording: at(odds, index) / 2 + 1,
    otherWording: strongest([sentence], otherOdds),
    wordingBefore: strongest(earlier, odds),
    wordingAfter: strongest(later, odds),
    otherWordingNear: strongest(near, otherOdds),
    opening: +(place < total / 12),
    early: Math.min(1, Math.max(0, (total - place - 500) / 1500)),
    closing: +(total - place < Math.min(600, total / 6)),
    byChair: +(speaker === people.chair),
    chairHoldsFloor: near.filter((one) => one.speaker === people.chair).length / (near.length + 1),
    opensTurn: +(earlier[0]?.speaker !== speaker || (earlier[1]?.speaker !== speaker && !earlier[0]?.words.length)),
    reports: Math.min(3, near.filter((one) => one.speaker === speaker && cues.talk.progress.test(one.said)).length) / 3,
    endsTopic: +later.some(({ transition }) => transition),
    sumsUp: +cues.choices.concluding.test(said),
    afterAssent: +earlier.some((one) => cues.choices.assent.test(one.said)),
    nodded: +(reply !== undefined && (cues.talk.nods.test(reply.said) || cues.talk.agrees.test(reply.said))),
    objected: +(reply !== undefined && cues.talk.objects.test(reply.said)),
    decisive: +cues.choices.decisive.test(said),
    settling: +cues.choices.settling.test(said),
    names: Math.min(3, namesIn(sentence, context)) / 3,
    short: +(words.length < 7),
    figures: +words.some(({ hasDigit }) => hasDigit),
    recurring: Math.min(3, termsOf(sentence).filter((term) => (context.counts[term] as number) >= 6).length) / 3,
    hedged,
    conditional,
    asks,
    fluent,
    monologue,
    long,
    terms,
    parsed: +isParsed,
  };
}

/** Whether a sentence may be untrue as it stands, or breaks off. */
function isDoubtful(sentence: Sentence, context: Context): boolean {
  const { talk } = context.cues;
  const { text, words } = sentence;
  return (
    words.length > LONGEST.clear ||
    talk.doubt.test(text) ||
    Boolean(talk.garbled?.test(text) || talk.narration?.test(text.replace(talk.preface, ''))) ||
    talk.cannotEnd.has(at(words, words.length - 1).lower) ||
    fluencyOf(sentence, context) < FLUENT
  );
}

/** The likely sentences, each with what the grammar makes of it, if anything. */
function momentsOf<Item>(
  kind: Kind,
  sentences: readonly Sentence[],
  context: Context,
  parse: (sentences: Sentence[]) => Candidate<Item>[],
): { sentence: Sentence; parsed: Candidate<Item>[]; features: Features }[] {
  const odds = oddsOf(context)[kind];
  const likely: Sentence[] = [];
  const seen: Sentence[] = [];
  let lastLikely = -Infinity;
  for (const sentence of sentences) {
    if ((odds[sentence.index] as number) > LEAST_ODDS[kind]) {
      likely.push(sentence);
      lastLikely = sentence.index;
    }
    if (sentence.index - lastLikely <= SEQUEL) seen.push(sentence);
  }
  const all = groupBy(parse(seen), ({ sentence }) => sentence);
  const isChairing = ({ text }: Sentence): boolean => context.cues.talk.chairing.test(text.slice(0, 70));
  return likely
    .filter((sentence) => !isChairing(sentence))
    .map((sentence) => {
      const parsed = all.get(sentence) ?? [];
      const features = settingOf(sentence, kind, parsed.length > 0, context);
      for (const [name, value] of Object.entries(parsed[0]?.features ?? {})) if (value) features[name] ??= value;
      return { sentence, parsed, features };
    });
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
export function actionMoments(sentences: readonly Sentence[], context: Context, day: string | null): Moment<Action>[] {
  const { tasks } = context.cues;
  return momentsOf('actionItems', sentences, context, (some) => actionCandidates(some, context, day))
    .filter(({ sentence }) => !tasks.chore.test(sentence.text))
    .map(({ sentence, parsed, features }) => {
      const [task] = parsed;
      const plain = (): boolean =>
        isPlain(sentence, parsed, context) && !features.pointsBack && !features.takesOver && !features.arranged;
      const standing = lazy(() => {
        const read = task?.item();
        const evidence = features.takesOver ? undefined : read?.evidence;
        return standingOf(sentence, context, evidence, plain() && read?.assignee ? read.text : undefined);
      });
      return {
        sentence,
        features,
        isExplicit: Boolean(features.explicit && features.due) && plain(),
        isUnclear: () =>
          !task ||
          Boolean(features.need || features.plan || features.arranged || (features.asks && !features.accepted)) ||
          (isDoubtful(sentence, context) && !(features.due && plain())),
        clarity: () => Object.assign({}, standing().features, features),
        isFirm() {
          const { namesSubject = 0, namesNothing, pointsOut, clauses = 0, withMatter } = standing().features;
          // "I'll write a note" needs a name or a sentence before it, however often the call has spoken of notes.
          const isPlaced = standing().hasSetting() || namesIn(sentence, context) > 2;
          const isNamed =
            (namesSubject > 0.2 && !features.pointsBack) || (withMatter && (features.due || features.later));
          return Boolean(isPlaced && isNamed) && !namesNothing && !pointsOut && clauses < 3;
        },
        item(isClear = false) {
          const { text, evidence } = standing();
          const owners = new Set(parsed.map((one) => one.item().assignee));
          const { assignee = null, due = null } = task?.item() ?? {};
          return { text: text(isClear), evidence, assignee: owners.size === 1 ? assignee : null, due };
        },
      };
    });
}

/** The sentences of loose talk in which something may be settled. */
export function decisionMoments(sentences: readonly Sentence[], context: Context): Moment<Decision>[] {
  const { choices } = context.cues;
  const looksBack = ({ text }: Sentence): boolean => choices.earlier.test(text);
  return momentsOf('decisions', sentences, context, (some) => decisionCandidates(some, context))
    .filter(({ sentence }) => !choices.undecided.test(sentence.text))
    .map(({ sentence, parsed, features }) => {
      // "I think we should" is never put as "We will".
      const standing = lazy(() => standingOf(sentence, context, parsed[0]?.item().evidence));
      return {
        sentence,
        features,
        isExplicit: Boolean(features.explicit && features.declared) && isPlain(sentence, parsed, context),
        isUnclear: () =>
          isDoubtful(sentence, context) ||
          sentence.mark === '?' ||
          Boolean(features.opposed) ||
          choices.proviso.test(sentence.text) ||
          choices.unsettled.test(sentence.text) ||
          choices.earlier.test(sentence.text) ||
          // A meeting opens with what the last one decided.
          Boolean(features.opening && features.declared && before(sentence, context, RECAP).some(looksBack)),
        clarity: () => Object.assign({}, standing().features, features),
        isFirm() {
          const { things = 0, withMatter, dangling, numbered, dated, onAgenda, pointsOut } = standing().features;
          const { decisive, byChair, sumsUp, afterAssent, chosen, declared, reports = 0 } = features;
          const least = byChair && ((withMatter && chosen) || declared) ? 0.5 : 1;
          if (dangling || pointsOut || reports > 0.5 || things < least) return false;
          // Somebody who presents a design says "we will" of what it would do.
          if (features.monologue && features.will && !byChair) return false;
          if (decisive) return Boolean(byChair || sumsUp || afterAssent || chosen);
          // Whoever runs the meeting can also settle a matter by stating it.
          return Boolean(
            byChair && (features.will || features.shall) && (numbered || dated) && !features.hedged && !onAgenda,
          );
        },
        item: (isClear = false) => ({
          text: standing().text(isClear),
          evidence: standing().evidence,
          decidedBy: sentence.speaker,
          rationale: null,
        }),
      };
    });
}
