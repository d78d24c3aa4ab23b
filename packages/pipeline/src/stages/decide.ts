import {
  DEFAULT_ENGINE,
  inTimeZone,
  type NoteOptions,
  noteOptionsSchema,
  type Outcome,
  withoutUndefined,
} from '@gistree/core';
import { KEYS } from '../archive/keys.ts';
import { type BriefState, outdatedStages } from '../archive/state.ts';
import type { Context } from '../batch/batch.ts';
import { engineKeyOf, modelAccessOf } from '../engines/index.ts';

export const optionsKeyOf = (options: NoteOptions): string =>
  JSON.stringify([engineKeyOf(options), Object.entries(options.speakers ?? {}).sort(), options.parent]);

/** A meeting's options: those given now, and for the rest those that it was written with. */
export function optionsFor(context: Context, written: BriefState['written'], keepsOptions = false): NoteOptions {
  const given = keepsOptions ? {} : withoutUndefined(noteOptionsSchema.parse(context.options));
  const options: NoteOptions = { engine: DEFAULT_ENGINE, ...written?.options, ...given };
  return { ...modelAccessOf(options)?.defaults, ...options };
}

/**
 * - `nothing`: the meeting is as it should be;
 * - `index`: it has none, so its writer was interrupted, or is still at work;
 * - `files`: its notes hold, and only what is made from them must be written;
 * - `notes`: an engine must run.
 */
export type Need = 'nothing' | 'index' | 'files' | 'notes';

/** What a meeting whose text has not changed needs, by the table of reruns. */
export async function needOf(context: Context, state: BriefState, keepsOptions = false): Promise<Need> {
  const { written, sessionId } = state;
  if (!written) return 'notes';
  const { force, refresh, engine, timezone } = context.options;
  const options = optionsFor(context, written, keepsOptions);
  const { date, status } = written.listing;
  const outdated = refresh ? outdatedStages(written) : [];
  const isOurs = written.by === context.id;
  const isForced = force && !isOurs && !keepsOptions;
  const mayCall = engine === options.engine;

  if (engineKeyOf(options) !== engineKeyOf(written.options)) return 'notes';
  if (outdated.some((stage) => stage !== 'packet') || (isForced && mayCall)) return 'notes';
  if (status === 'partial' && mayCall && !(isOurs && written.attempt === context.attempt)) return 'notes';
  if (outdated.length || isForced || optionsKeyOf(options) !== optionsKeyOf(written.options)) return 'files';
  if (timezone && date && inTimeZone(date, timezone) !== date) return 'files';
  return (await context.store.has(KEYS.packetIndex(sessionId))) ? 'nothing' : 'index';
}

/** A meeting that this very batch wrote before an interruption counts as its work, not as unchanged. */
export function outcomeOfWritten(context: Context, source: string, origin: string, state: BriefState): Outcome {
  const { sessionId, written } = state;
  const isOurs = written?.by === context.id && state.origin === origin;
  const isPartial = written?.listing.status === 'partial';
  return {
    source,
    status: isPartial ? 'partial' : isOurs ? 'completed' : 'unchanged',
    sessionId,
    ...(written && outdatedStages(written).length > 0 && { outdated: true }),
  };
}
