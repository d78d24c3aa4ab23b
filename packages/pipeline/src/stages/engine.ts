import { type Engine, GistreeError, type Model, type NoteOptions, type Store, type Usage } from '@gistree/core';
import { KEYS } from '../archive/keys.ts';
import type { Context } from '../batch/batch.ts';
import { ENGINE_TABLE, engineNameOf, modelAccessOf } from '../engines/index.ts';
import { type MeteredAccount, openAccount, type Payer } from '../spending/account.ts';

export interface MeteredModel extends Model {
  /** What has been spent through this model so far. */
  readonly usage: Usage;
}

/** A meeting's own options decide its notes; the batch's decide only what they cost. */
export function engineFor(
  { options: { prices, flex }, settings, isDryRun = false }: Context,
  options: NoteOptions,
): Promise<Engine> {
  return ENGINE_TABLE[engineNameOf(options)].load({ ...options, prices, flex }, settings, isDryRun);
}

export const accountFor = (context: Context, sessionId: string): MeteredAccount =>
  openAccount(context, KEYS.answers(sessionId));

/**
 * The model of the payer's engine, so ask `usesModel` first. Answers are kept under `prefix`: in the payer's store, or
 * in `answerStore` when one cap is to cover several places. Whoever ends the batch clears its spending.
 */
export async function modelFor(payer: Payer, prefix: string, answerStore?: Store): Promise<MeteredModel> {
  const access = modelAccessOf(payer.options);
  if (!access) throw new GistreeError('internal', `The ${engineNameOf(payer.options)} engine has no model`);
  const account = openAccount(payer, prefix, answerStore);
  return {
    ...(await access.connect(payer.options, payer.settings, account)),
    get usage() {
      return account.usage;
    },
  };
}
