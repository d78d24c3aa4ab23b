import { type Engine, GistreeError, type Model, type NoteOptions, type Usage } from '@gistree/core';
import type { OpenArchive } from '../archive/open-archive.ts';
import type { Run } from '../run/run.ts';
import { KEYS } from '../store/keys.ts';
import { type MeteredAccount, openAccount, type Payer } from './account.ts';
import { ENGINE_TABLE, engineNameOf, modelAccessOf } from './engines.ts';

export interface MeteredModel extends Model {
  /** What has been spent through this model so far. */
  readonly usage: Usage;
}

/** A meeting's own options decide its notes; the batch's decide only what they cost. */
export function engineFor(
  { options: { prices, flex }, archive: { settings }, isDryRun = false }: Run,
  options: NoteOptions,
): Promise<Engine> {
  return ENGINE_TABLE[engineNameOf(options)].load({ ...options, prices, flex }, settings, isDryRun);
}

export const accountFor = (run: Run, sessionId: string): MeteredAccount => openAccount(run, KEYS.answers(sessionId));

/**
 * The model of the payer's engine, so ask `usesModel` first. Answers are kept under `prefix`: in the payer's archive, or
 * in `keeper` when one cap is to cover several places. Whoever ends the batch clears its spending.
 */
export async function modelFor(payer: Payer, prefix: string, keeper?: OpenArchive): Promise<MeteredModel> {
  const access = modelAccessOf(payer.options);
  if (!access) throw new GistreeError('internal', `The ${engineNameOf(payer.options)} engine has no model`);
  const account = openAccount(payer, prefix, keeper);
  return {
    ...(await access.connect(payer.options, payer.archive.settings, account)),
    get usage() {
      return account.usage;
    },
  };
}
