export { checkSummary } from './check.ts';
export { Ledger } from './ledger.ts';
export { readRoundWithModel } from './model/read-round.ts';
export { readRoundOffline } from './offline/read-round.ts';
export { renderSummary, snapshotPath } from './render.ts';
export { type Round, roundsOf } from './round.ts';
export * from './schema.ts';
export { statusOf } from './status.ts';
