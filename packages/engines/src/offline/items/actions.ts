import { clip, type Findings } from '@gistree/core';
import { fluencyOf } from '../reading/fluency.ts';
import type { Features } from '../reading/model.ts';
import { shortName } from '../reading/people.ts';
import { capitalised, sharedCount, stemsOf } from '../reading/reading.ts';
import { evidenceOf, type Sentence } from '../reading/sentences.ts';
import { type Clause, clausesOf } from './clauses.ts';
import { type Candidate, type Context, deliveryOf, WHOLE } from './context.ts';
import { deadlineIn, dueOf } from './due.ts';
import { isOwn, type Ownership, ownershipOf } from './owners.ts';
import { followUp, withReferent } from './referents.ts';

type Action = Findings['actionItems'][number];

/** A task as it has been put so far. Later sentences may accept it, date it or take it over. */
interface Task extends Ownership {
  sentence: Sentence;
  clause: Clause;
  /** The instruction, which may come from the earlier task that this one takes over. */
  text: string;
  deadline: Clause['deadline'];
  cited: Sentence[];
  takesOver: boolean;
  /** It only says "take it", and no task came before. */
  isBlank: boolean;
}

/** How many sentences apart the parts of one task can be. */
const REACH = 6;

/** Some cues are so often about something else that they need a deadline, or an errand, to count. */
function isTask({ cue, task, deadline, named }: Clause, context: Context): boolean {
  const { tasks } = context.cues;
  // In loose talk, "Canada will…" foretells what an outsider does, and gives nobody a task.
  if ((named?.isSpeaker === false && context.isLoose) || (tasks.chore.test(task) && !deadline)) return false;
  // In loose talk, what looks like a deadline is mostly part of what is being said.
  const isNow = !deadline || deadline.groups?.today || context.isLoose;
  if (tasks.speechAct.test(task) && (isNow || task.split(' ').length < 3)) return false;
  if (!task.includes(' ') && !deadline && !tasks.standIn.test(task)) return false;
  if (named?.isSpeaker === false && named.isCommon) return deadline !== null && tasks.errand.test(task);
  if (cue === 'named' && named?.isSpeaker === false) return Boolean(deadline?.groups?.lead) || tasks.errand.test(task);
  return cue !== 'arranged' || deadline !== null;
}

/** Joins a request to its acceptance, and a need to the offer to meet it. */
function tasksIn(sentences: readonly Sentence[], context: Context): Task[] {
  const { tasks: cues } = context.cues;
  const tasks = new Set<Task>();
  let recent: Task[] = [];
  for (const sentence of sentences) {
    // Nothing of a task lies in a sentence that is all lead-in.
    if (!sentence.words.length) continue;
    if (recent.length)
      recent = recent.filter((task) => tasks.has(task) && sentence.index - task.sentence.index <= REACH);
    const answered = recent.findLast(({ turn, stance }) => turn.includes(sentence) && stance !== 'refuses');
    // A deadline often follows in a short sentence of its own: "You'll have it by Friday."
    const dated =
      (answered?.assignee ? answered : undefined) ??
      recent.findLast(
        (task) => task.sentence.index === sentence.index - 1 && task.sentence.speaker === sentence.speaker,
      );
    const deadline = dated && cues.delivery.test(sentence.text) && context.cues.dates.deadline.exec(sentence.text);
    if (deadline) {
      dated.deadline = deadline;
      dated.cited.push(sentence);
      continue;
    }

    const earlier = [...recent];
    for (const clause of clausesOf(sentence, context)) {
      if (!isTask(clause, context)) continue;
      const standsIn = cues.standIn.test(clause.task);
      const stems = stemsOf(clause.task, context.lexicon);
      const repeats = ({ text }: Task): boolean => 2 * sharedCount(stems, stemsOf(text, context.lexicon)) > stems.size;
      // "Sure, I'll send it on Monday" belongs to the request that it answers.
      if (
        answered?.assignee &&
        isOwn(clause, context) &&
        (standsIn ||
          answered.isBlank ||
          clause.task.split(' ').some((word) => context.cues.talk.pointers.has(word) && word !== 'that') ||
          repeats(answered))
      ) {
        Object.assign(answered, {
          stance: 'accepts',
          assignee: sentence.speaker,
          deadline: clause.deadline ?? answered.deadline,
        });
        if (answered.isBlank && stems.size > 1) Object.assign(answered, { text: clause.task, isBlank: false });
        answered.cited.push(sentence);
        continue;
      }
      const ownership = ownershipOf(clause, sentence, context);
      // "Can you take it?" takes over the need, or the refused request, that it points at.
      const source = earlier.findLast((task) => {
        const isOpen =
          (!task.assignee && sentence.index - task.sentence.index < 5) ||
          task.stance === 'refuses' ||
          (standsIn && task.assignee === ownership.assignee);
        return (
          isOpen &&
          ownership.assignee &&
          !cues.standIn.test(task.text) &&
          (standsIn ||
            cues.pronounObject.test(clause.task) ||
            (repeats(task) && sharedCount(stems, stemsOf(task.text, context.lexicon)) > 1))
        );
      });
      const inherits =
        source && (standsIn || (stems.size < 2 && clause.task.split(' ')[0] === source.clause.task.split(' ')[0]));
      if (source && (inherits || stems.size > 1)) tasks.delete(source);
      const worded = standsIn
        ? followUp(clause.task, sentence, context)
        : cues.pronounObject.test(clause.task)
          ? withReferent(clause.task, sentence, context)
          : clause.task;
      const task: Task = {
        ...ownership,
        sentence,
        clause,
        text: inherits ? source.text : worded,
        deadline:
          clause.deadline ??
          (source && !tasks.has(source) ? source.deadline : standsIn ? deadlineIn(worded, context.cues.dates) : null),
        cited: [...(inherits && source.stance !== 'refuses' ? source.cited : []), sentence],
        takesOver: Boolean(inherits),
        isBlank: standsIn && !inherits,
      };
      tasks.add(task);
      recent.push(task);
    }
  }
  return [...tasks].filter(stands);
}

/** A refusal ends a task. "Who can take it?" is a question until somebody does, and a bare order may be only advice. */
function stands({ stance, assignee, asked, sentence, clause }: Task): boolean {
  if (stance === 'refuses') return false;
  if (clause.cue === 'imperative') return Boolean(asked || clause.deadline || stance);
  return Boolean(assignee || stance) || sentence.mark !== '?' || sentence.speaker === null;
}

function featuresOf(
  { sentence, clause, text, asked, stance, deadline, takesOver, assignee }: Task,
  round: number,
  context: Context,
): Features {
  const { tasks, talk } = context.cues;
  const stems = stemsOf(text, context.lexicon).size;
  const features: Features = {
    due: +(deadline !== null),
    errand: +tasks.errand.test(text),
    now: +tasks.now.test(sentence.text),
    later: +tasks.later.test(sentence.text),
    vague: +(stems < 2),
    pointsBack: +tasks.pronounObject.test(clause.task),
    takesOver: +takesOver,
    toSpeaker: +(asked?.isSpeaker === true),
    toStranger: +(asked?.isSpeaker === false),
    accepted: +(stance === 'accepts'),
    nodded: +(stance === 'nods'),
    inRound: Math.min(2, round) / 2,
    ongoing: +tasks.ongoing.test(sentence.text),
    supposed: +talk.condition.test(clause.lead),
    midSentence: +(clause.lead.length > 24),
  };
  Object.assign(features, deliveryOf(sentence, context));
  features[clause.cue] = 1;
  // Somebody is bound to a definite piece of work.
  const isBound =
    clause.cue === 'promise' ||
    features.accepted ||
    features.takesOver ||
    (features.toSpeaker && clause.cue !== 'advice') ||
    (assignee && features.due);
  const isDefinite =
    (features.due || features.errand) &&
    !features.vague &&
    !features.supposed &&
    !features.toStranger &&
    !(features.now && !features.due);
  const isPlain = !features.hedged && (features.fluent ?? 0) > 0.6 && !features.long;
  features.explicit = +Boolean(isBound && isDefinite && isPlain);
  return features;
}

/** Everything in some sentences that has the grammar of a task. */
export function actionCandidates(
  sentences: readonly Sentence[],
  context: Context,
  day: string | null,
): Candidate<Action>[] {
  const tasks = tasksIn(sentences, context);
  return tasks.map((task, index) => {
    const { sentence, assignee, deadline, cited, stance, turn } = task;
    const asker = sentence.speaker !== null && assignee !== sentence.speaker ? shortName(sentence.speaker) : null;
    // Tasks are often handed out in a round.
    const round = tasks
      .slice(Math.max(0, index - 2), index + 3)
      .filter(
        (other) =>
          other !== task &&
          (other.clause.cue === 'order' || other.clause.cue === 'named') &&
          Math.abs(other.sentence.index - sentence.index) <= 2 * REACH,
      );
    const features = featuresOf(task, round.length, context);
    return {
      sentence,
      features,
      isExplicit: Boolean(features.explicit),
      isUnclear: () => fluencyOf(sentence, context) < WHOLE / 2,
      item: () => ({
        text: clip(capitalised(context.cues.tasks.withNames(task.text, asker)), 220),
        assignee,
        due: deadline && dueOf(deadline, context.utterances[sentence.utterance]?.day ?? day, context.cues.dates),
        evidence: [...new Set([...cited, ...(stance === 'accepts' ? turn.slice(0, 1) : [])])]
          .sort((a, b) => a.index - b.index)
          .flatMap(evidenceOf),
      }),
    };
  });
}
