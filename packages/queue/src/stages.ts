/** A queue for each. `index` runs a batch: it lists and feeds its inputs, and ends with the catalogue. */
export const STAGES = ['chunk', 'summarize', 'combine', 'assemble', 'index'] as const;

export type Stage = (typeof STAGES)[number];
