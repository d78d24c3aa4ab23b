import type { Word } from '@gistree/core/language';
import type { SeamWeights } from '../reading/seams.ts';
import type { Wording } from '../reading/wording.ts';

/**
 * How one language commits, agrees, asks and feels. Patterns see tidied sentences with straight apostrophes, and ignore
 * letter case. They describe ways of talking, never a subject.
 */
export interface Cues {
  talk: TalkCues;
  tasks: TaskCues;
  dates: DateCues;
  choices: ChoiceCues;
  questions: QuestionCues;
  feelings: FeelingCues;
  prose: Prose;
}

export interface TalkCues {
  /** Where speech breaks off. It needs a corpus in the language to be fitted on. */
  seams?: SeamWeights;
  /** Which sentences matter. Without it, all talk is read as if it were plain. */
  wording?: Wording;
  /** Words that can be dropped from the start of any sentence. */
  leadIns: ReadonlySet<string>;
  /** Pairs of words that say nothing, each with the words after which it does mean something. */
  asides: ReadonlyMap<string, ReadonlySet<string>>;
  /** Words that say nothing between two commas. */
  padding: ReadonlySet<string>;
  /** Words with which no sentence ends, and words with which none starts. */
  cannotEnd: ReadonlySet<string>;
  leaning: ReadonlySet<string>;
  /** Words that open a clause which cannot stand alone. */
  subordinators: ReadonlySet<string>;
  /** Says nothing at the end of a sentence: "right?", "or whatever". */
  tail: RegExp;
  /** Says nothing at the start of one that is shown by itself: "Also,", "I just wanted to say that". */
  preface: RegExp;
  /** Spoken forms, each with how it is written. */
  spoken: readonly (readonly [RegExp, string])[];
  /** Runs of words that no whole sentence has: somebody changed course, or was misheard. */
  garbled?: RegExp;
  /** Says that something is to be said, or was, in place of saying it. */
  narration?: RegExp;
  /** Anywhere in a sentence: refers to what only those present could know. */
  pointing?: RegExp;
  /** An opening that leans on what came before. */
  dangling: RegExp;
  /** Words that point at something which the sentence does not name. */
  pointers: ReadonlySet<string>;
  /** The first and second person. */
  personal: RegExp;
  /** The second alone. */
  listeners: ReadonlySet<string>;
  /** Courtesies, and talk about the meeting itself. */
  smallTalk: RegExp;
  /** Runs the meeting itself: opens it, passes the floor, closes it. */
  chairing: RegExp;
  /** Speaks of the agenda, or asks for a report. */
  agenda: RegExp;
  /** Reports on work that was done, or is under way. */
  progress: RegExp;
  /** Nouns that belong to any meeting, and are no subject by themselves. */
  furniture: ReadonlySet<string>;
  /** Words that say when. */
  times: ReadonlySet<string>;
  /** Adjectives that are no part of a name: "the same range". */
  slight: ReadonlySet<string>;
  /** About the speaker or a listener, more than about the matter. */
  anecdotal: RegExp;
  hedge: RegExp;
  /** At the end of what precedes a cue: makes it a supposition, a denial or a report. */
  unreal: RegExp;
  condition: RegExp;
  /** Anywhere in a sentence: it may not hold as it stands. */
  doubt: RegExp;
  /** Replies, from the warmest. */
  agrees: RegExp;
  accepts: RegExp;
  nods: RegExp;
  objects: RegExp;
}

/** Who is to do a task follows from its cue. */
export type TaskCue =
  | 'promise' // I'll
  | 'offer' // I can
  | 'intent' // let me
  | 'arranged' // I'm calling them tomorrow
  | 'duty' // I need to
  | 'request' // can you
  | 'order' // you'll
  | 'advice' // you should
  | 'named' // Tom will
  | 'label' // action item:
  | 'wanted' // somebody needs to
  | 'need' // we need to
  | 'plan'; // we'll

export interface TaskCues {
  /** A quick test that every sentence with an opener passes. */
  hint: RegExp;
  /** Each matches the words that come just before the task's verb. */
  openers: Record<TaskCue, RegExp>;
  /** Whether a sentence, less the name that it is addressed to, is an order. */
  isOrder(words: readonly Word[], isAddressed: boolean): boolean;
  /** The words after an opener as an instruction, or null if they are not something to do. */
  instruction(text: string, cue: TaskCue): string | null;
  /** An instruction that is carried out by talking, here and now. */
  speechAct: RegExp;
  /** A chore of the call itself, anywhere in a sentence: "post the link in the chat". */
  chore: RegExp;
  /** The pronouns that can be the object of an instruction. */
  objects: ReadonlySet<string>;
  /** An instruction that is typically carried out after a meeting. */
  errand: RegExp;
  /** An instruction that only points at a task: "take it". */
  standIn: RegExp;
  /** An instruction whose object is a bare pronoun. */
  pronounObject: RegExp;
  /** Ends a clause that another follows: ", and". */
  joint: RegExp;
  /** Starts what follows an instruction without being part of it, such as its reason. */
  aside: RegExp;
  /** Adds nothing at the end of an instruction: "as well". */
  afterthought: RegExp;
  /** A sentence that says when the task before it will be done. */
  delivery: RegExp;
  /** Speaks of work that takes a while: "you'll be working on". */
  ongoing: RegExp;
  now: RegExp;
  later: RegExp;
  everyone: RegExp;
  /** At the end of some words: a group that can own a task. */
  team: RegExp;
  /** Whether the pronoun in an instruction can stand for a noun phrase. */
  canMean(instruction: string, phrase: string): boolean;
  /** The instruction with what its pronoun means: in the pronoun's place if that `isPlain`, or else as a hint. */
  about(instruction: string, phrase: string, isPlain: boolean): string;
  followUp(sentence: string): string;
  /** A sentence that takes on a task without a verb for it: "Leave it with me." It counts as `takeIt`. */
  volunteer: RegExp;
  takeIt: string;
  /** The instruction without "me" and "you". `asker` is null when people set themselves the task. */
  withNames(instruction: string, asker: string | null): string;
}

export interface DateCues {
  /** From Monday. Each name is a pattern. */
  weekdays: string[];
  months: string[];
  /** Numbers and ordinals that are spelled out. */
  numbers: ReadonlyMap<string, number>;
  /** Finds deadlines. Its named groups say which kind: see `resolve` in due.ts. */
  deadline: RegExp;
}

export type ChoiceCue =
  | 'declared' // we decided to
  | 'chosen' // let's go with
  | 'rule' // from now on
  | 'lets' // let's
  | 'will' // we'll
  | 'doing' // we're dropping
  | 'proposal' // I suggest we
  | 'query' // shall we
  | 'idea' // what if we
  | 'want' // we need
  | 'shall'; // it has to be

export interface ChoiceCues {
  /** A quick test that every sentence with a form or a closer passes. */
  hint: RegExp;
  /** The first that matches counts. `statement` replaces the match, to give a sentence that stands alone. */
  forms: { cue: ChoiceCue; pattern: RegExp; statement: string }[];
  /** Mends the grammar of a statement that a form has put together. */
  restate(statement: string): string;
  /** Parts a statement into its subject with any auxiliaries, and the rest. */
  subject: RegExp;
  /** A statement that only points at an earlier one: "We will drop it". */
  standIn: RegExp;
  /** Settles what was just proposed, without naming it. */
  closer: RegExp;
  /** A statement that picks, keeps or drops something. */
  choosing: RegExp;
  /** A statement that only steers the meeting, or leaves a matter open. */
  procedural: RegExp;
  /** Says that no decision is being made. */
  undecided: RegExp;
  /** Makes a choice hang on something that is still open. */
  proviso: RegExp;
  /** Puts a matter off, or gives only one person's view of it. */
  unsettled: RegExp;
  /** Speaks for the group, and settles something. In loose talk, no decision is clear without it. */
  decisive: RegExp;
  /** A word with which matters are settled. */
  settling: RegExp;
  /** Asks for the group's assent, or notes it. */
  assent: RegExp;
  concluding: RegExp;
  earlier: RegExp;
  /** Parts a statement from its reason. */
  because: RegExp;
  /** Marks a decision that replaces an earlier one on the same matter. */
  reversal: RegExp;
  /** Takes back what was last decided, without having to name it. */
  retraction: RegExp;
  negation: RegExp;
  /** Each with the confidence that it gives. */
  ideas: [pattern: RegExp, confidence: number][];
}

export interface QuestionCues {
  /** Openings that ask even without a question mark. */
  open: RegExp;
  yesOrNo: RegExp;
  indirect: RegExp;
  trailsOff: RegExp;
  /** Offers a choice, and so cannot be agreed to. */
  alternatives: RegExp;
  /** Ends in a question mark, but wants no answer. */
  tag: RegExp;
  /** A greeting, a sound check or a figure of speech. */
  phatic: RegExp;
  /** How a chair passes the floor around: "Any other comments?" */
  patter: RegExp;
  yesOrNoAnswer: RegExp;
  /** Comes before an answer, and is not one. */
  stalling: RegExp;
  unknown: RegExp;
  lateAnswer: RegExp;
}

export interface FeelingCues {
  /** Each with its score, from -1 to 1. */
  words: [pattern: RegExp, score: number][];
  /** At the end of what precedes such a word. */
  negation: RegExp;
}

/** The few words that the engine adds to the speakers' own. */
export interface Prose {
  list(items: readonly string[]): string;
  /** A noun phrase as it stands in a sentence. */
  definite(phrase: string): string;
  about(subjects: string): string;
  covers(subjects: string): string;
  /** For a stretch in which nobody says anything. */
  nothing?: string;
  /** For a stretch of nothing but courtesies and asides. */
  smallTalk: string | null;
  /** For the few words with which a meeting starts, and ends. */
  opening?: string;
  closing?: string;
}
