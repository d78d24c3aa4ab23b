import type { Engine, Model, NoteOptions, Store, Usage } from '@gistree/core';
import { offlineEngine } from '@gistree/engines/offline';
import { setupOf } from '@gistree/engines/openai/setup';
import { KEYS } from '../archive/keys.ts';
import type { Context } from '../batch/batch.ts';
import { type MeteredAccount, openAccount, type Payer } from '../spending/account.ts';

export interface MeteredModel extends Model {
  /** What has been spent through this model so far. */
  readonly usage: Usage;
}

/** A meeting's own options decide its notes; the batch's decide only what they cost. */
export async function engineFor(context: Context, options: NoteOptions): Promise<Engine> {
  if (options.engine !== 'openai') return offlineEngine;
  const { createEngine, createModel, rehearseModel } = await import('@gistree/engines/openai');
  const { prices, flex } = context.options;
  const setup = setupOf({ ...options, prices, flex }, context.settings.model);
  return createEngine(setup, context.isDryRun ? rehearseModel : createModel, offlineEngine);
}

export const accountFor = (context: Context, sessionId: string): MeteredAccount =>
  openAccount(context, KEYS.answers(sessionId));

/**
 * The model of the payer's options, with its answers kept under `prefix`: in the payer's store, or in `answerStore`
 * when one cap is to cover several places. Whoever ends the batch calls `forgetSpending`.
 */
export async function modelFor(payer: Payer, prefix: string, answerStore?: Store): Promise<MeteredModel> {
  const { createModel } = await import('@gistree/engines/openai');
  const account = openAccount(payer, prefix, answerStore);
  return {
    ...createModel(setupOf(payer.options, payer.settings.model), account),
    get usage() {
      return account.usage;
    },
  };
}
