import { digest, hasCode, messageOf, noteOptionsSchema, withoutUndefined } from '@gistree/core';
import { Ledger, type Round, readRoundOffline, readRoundWithModel, renderSummary } from '@gistree/dialogue';
import type { Payer } from '../../models/account.ts';
import type { MeteredModel } from '../../models/connect.ts';
import { engineKeyOf, engineNameOf } from '../../models/engines.ts';
import type { RoundState } from './state.ts';

/** A forgotten flag never replaces a model's notes: only an engine that is named, and differs in something, does. */
function stillHolds(kept: RoundState, basis: string, { options }: Payer): boolean {
  const given = withoutUndefined(noteOptionsSchema.parse(options));
  const mayRedo = engineNameOf(options) === kept.options.engine;
  if (kept.basis !== basis || (mayRedo && (options.force || kept.failure !== undefined))) return false;
  // Without --engine, another model or language could only be served by the offline engine.
  return !options.engine || engineKeyOf({ ...kept.options, ...given }) === engineKeyOf(kept.options);
}

async function readRound(
  round: Round,
  ledger: Ledger,
  before: RoundState | undefined,
  model?: MeteredModel,
): Promise<Pick<RoundState, 'notes' | 'failure'>> {
  if (!model) return { notes: readRoundOffline(round, ledger) };
  try {
    return { notes: await readRoundWithModel(model, round, ledger, before?.notes.narrative ?? null) };
  } catch (error) {
    if (!hasCode(error, 'model_failed')) throw error;
    return { notes: readRoundOffline(round, ledger), failure: messageOf(error) };
  }
}

/** Each round's notes and summary. Only a round that is new, or follows a change, goes to an engine. */
export async function workThrough(
  payer: Payer,
  sessionId: string,
  rounds: Round[],
  kept: RoundState[],
  model?: MeteredModel,
): Promise<{ states: RoundState[]; summaries: string[] }> {
  const options = { engine: engineNameOf(payer.options), ...withoutUndefined(noteOptionsSchema.parse(payer.options)) };
  const [states, summaries] = [[] as RoundState[], [] as string[]];
  let ledger = new Ledger();
  for (const [index, round] of rounds.entries()) {
    const [before, earlier] = [states.at(-1), kept[index]];
    const said = round.entries.map(({ role, content, consensus }) => [role, content, Boolean(consensus)]);
    const basis = digest(JSON.stringify([before?.basis, before?.notes, round.question, said]));
    const state =
      earlier && stillHolds(earlier, basis, payer)
        ? earlier
        : { basis, options, ...(await readRound(round, ledger, before, model)) };
    states.push(state);
    ledger = ledger.after(round.entries, state.notes);
    const failed = states.flatMap(({ failure }, place) => (failure === undefined ? [] : place + 1));
    const caveat = failed.length
      ? `This summary is partial: the model failed in round ${failed.slice(-10).join(', ')}, and the offline engine stood in.`
      : undefined;
    summaries.push(
      renderSummary(
        sessionId,
        round,
        ledger,
        state.notes,
        [caveat ?? [], state.notes.warnings.map((warning) => `${warning}.`)].flat(),
      ),
    );
  }
  return { states, summaries };
}
