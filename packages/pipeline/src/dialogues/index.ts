export { snapshotPath, statusOf } from '@gistree/dialogue';
export * from '@gistree/dialogue/schema';
export { appendRound, createDialogue, endDialogue, listDialogues, loadDialogue } from './append.ts';
export { type DialogueOutcome, type DialoguesReport, runDialogues } from './run.ts';
export { type CurrentSummary, DIALOGUE_FILES, loadCurrentSummary } from './state.ts';
export { type DialogueResult, summarizeDialogue } from './summarize.ts';
