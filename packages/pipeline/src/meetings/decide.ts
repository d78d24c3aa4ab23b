// The table of reruns. Nothing here reads or writes: `observe` gathers the facts, and `intake` acts on the answer.
import {
  DEFAULT_ENGINE,
  inTimeZone,
  type NoteOptions,
  noteOptionsSchema,
  type Outcome,
  withoutUndefined,
} from '@gistree/core';
import type { BriefState, MeetingState } from '../archive/state.ts';
import { carriedOver, engineKeyOf, modelAccessOf } from '../models/engines.ts';
import { outdatedStages } from '../models/versions.ts';
import type { Batch } from '../run/run.ts';

/** A meeting that a conversation may be, and how the conversation compares with the text that the meeting holds. */
export interface Relative {
  state: MeetingState;
  /**
   * `revision`: the same date and mostly the same speech. `former`: a revision that an edit has replaced. `part`: some of
   * the meeting's files, without the others.
   */
  text: 'same' | 'part' | 'revision' | 'former' | 'other';
}

/** What the archive knows about a conversation that has just been read. */
export interface Seen {
  /** The meeting that its sender says it replaces. */
  named?: Relative | undefined;
  /** The meeting that its place held before. */
  here?: Relative | undefined;
  /** The meeting that this very text was given to. */
  holder?: Relative | undefined;
  /** The meeting that was made of one of its files, or has them all. */
  pieces?: Relative | undefined;
  /** A meeting that broke off after the same opening, and is shorter. */
  fragment?: Relative | undefined;
  /** If the conversation itself broke off: a whole meeting of the same day. */
  whole?: Relative | undefined;
  /** Its place holds what it held last time, and the meeting has since been read from elsewhere. */
  isLeftBehind?: boolean;
  /** A meeting that was removed came from its place and resembles it, or had this very text. */
  removed?: 'here' | 'elsewhere' | undefined;
  /** It was uploaded, and not before that removal. */
  isUpload?: boolean;
  mayRestore?: boolean | undefined;
}

/**
 * - `keep`: it is this meeting's text;
 * - `edit`: it replaces this meeting's text;
 * - `yield`: it is this meeting, which has a newer or fuller text.
 */
export type Verdict = { action: 'keep' | 'edit' | 'yield'; state: MeetingState } | { action: 'skip' | 'create' };

const when = (
  relative: Relative | undefined,
  texts: Relative['text'][],
  action: 'keep' | 'edit' | 'yield',
): Verdict | undefined => {
  // A meeting that was never written has no text to yield to.
  const applies = relative && texts.includes(relative.text) && (action !== 'yield' || relative.state.written);
  return applies ? { action, state: relative.state } : undefined;
};

const REVISED: Relative['text'][] = ['revision', 'former'];

/** The first rule that applies decides. */
export const RULES: Record<string, (seen: Seen) => Verdict | false | undefined> = {
  'a claim that a copy won': ({ here, holder }) =>
    here?.text === 'same' && !here.state.written && (when(holder, ['same'], 'keep') ?? when(holder, ['part'], 'yield')),
  'the same text at the same place': ({ here }) => when(here, ['same'], 'keep'),
  'known text at a new place': ({ holder }) => when(holder, ['same'], 'keep'),
  'a replacement that was asked for': ({ named }) => named && { action: 'edit', state: named.state },
  'some files of a meeting that has more': ({ here, holder, pieces }) =>
    [here, holder, pieces].map((relative) => when(relative, ['part'], 'yield')).find(Boolean),
  // An upload is someone asking for it; a nightly scan is not.
  'what was removed stays removed': ({ removed, isUpload, mayRestore }) =>
    !mayRestore && (removed === 'here' || (removed === 'elsewhere' && !isUpload)) && { action: 'skip' },
  'an untouched copy undoes no edit': ({ here, isLeftBehind }) => isLeftBehind && when(here, REVISED, 'yield'),
  'an edit at the same place': ({ here }) => when(here, REVISED, 'edit'),
  'an older text at a new place': ({ holder }) => when(holder, ['former'], 'yield'),
  'an edit that was begun from another place': ({ holder }) => when(holder, REVISED, 'edit'),
  'a file that joins a known one': ({ pieces }) => pieces && { action: 'edit', state: pieces.state },
  'the whole of a meeting that was cut short': ({ fragment }) => when(fragment, REVISED, 'edit'),
  'a fragment of a whole meeting': ({ whole }) =>
    !!whole && REVISED.includes(whole.text) && { action: 'yield', state: whole.state },
};

/** Which meeting a conversation is. Where no rule applies it is a new one, so doubt never costs a meeting. */
export const decide = (seen: Seen): Verdict =>
  Object.values(RULES)
    .map((rule) => rule(seen))
    .find(Boolean) || { action: 'create' };

/** What a batch asks of a meeting. With `keepsOptions`, only that it be up to date. */
export type Wish = Pick<Batch, 'id' | 'attempt' | 'options'> & { keepsOptions?: boolean | undefined };

export const optionsKeyOf = (options: NoteOptions): string =>
  JSON.stringify([engineKeyOf(options), Object.entries(options.speakers ?? {}).sort(), options.parent, options.series]);

/** A meeting's options: those given now, and for the rest those that it was written with. */
export function optionsFor({ options: asked, keepsOptions }: Wish, written: BriefState['written']): NoteOptions {
  const given = keepsOptions ? {} : withoutUndefined(noteOptionsSchema.parse(asked));
  const options: NoteOptions = { engine: DEFAULT_ENGINE, ...carriedOver(written?.options, given.engine), ...given };
  return { ...modelAccessOf(options)?.defaults, ...options };
}

/**
 * - `notes`: an engine must run;
 * - `files`: its notes hold, and only what is made from them must be written;
 * - `index`: it has none, so its writer was interrupted, or is still at work;
 * - `nothing`: the meeting is as it should be.
 */
export type Need = 'notes' | 'files' | 'index' | 'nothing';

/** What a meeting needs if its text stays. */
export function needOf(wish: Wish, written: BriefState['written'], hasIndex: boolean): Need {
  if (!written) return 'notes';
  const { force, refresh, engine, timezone } = wish.options;
  const options = optionsFor(wish, written);
  const { date, status } = written.listing;
  const outdated = refresh ? outdatedStages(written) : [];
  const isOurs = written.by === wish.id;
  const isForced = force && !isOurs && !wish.keepsOptions;
  const mayCall = engine === options.engine;
  const hasGaps = written.hasGaps ?? status === 'partial';
  const table: [Need, unknown][] = [
    ['notes', engineKeyOf(options) !== engineKeyOf(written.options)],
    ['notes', outdated.some((stage) => stage !== 'packet')],
    ['notes', isForced && mayCall],
    ['notes', hasGaps && mayCall && !(isOurs && written.attempt === wish.attempt)],
    ['files', isForced || outdated.length],
    ['files', optionsKeyOf(options) !== optionsKeyOf(written.options)],
    ['files', timezone && date && inTimeZone(date, timezone) !== date],
    ['index', !hasIndex],
  ];
  return table.find(([, applies]) => applies)?.[0] ?? 'nothing';
}

/** A meeting that this very batch wrote before an interruption counts as its work, not as unchanged. */
export function outcomeOfWritten({ id }: Wish, source: string, origin: string, state: BriefState): Outcome {
  const { sessionId, written } = state;
  const isOurs = written?.by === id && state.origin === origin;
  return {
    source,
    status: written?.listing.status === 'partial' ? 'partial' : isOurs ? 'completed' : 'unchanged',
    sessionId,
    ...(written?.listing.cutShort && { cutShort: true }),
    ...(written && outdatedStages(written).length > 0 && { outdated: true }),
  };
}
