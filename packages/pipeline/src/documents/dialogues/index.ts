export { snapshotPath, statusOf } from '@gistree/dialogue';
export * from '@gistree/dialogue/schema';
export { appendRound, createDialogue, endDialogue, listDialogues, loadDialogue } from './append.ts';
export { type DialogueOutcome, runDialogues } from './run.ts';
export { loadCurrentSummary } from './state.ts';
