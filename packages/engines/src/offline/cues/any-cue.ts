import { memoised } from '@gistree/core/language';

/** Matches where any of some case-blind patterns does, in one pass. They must have no back-references or named groups. */
export const anyCueOf = memoised(
  (cues: readonly (readonly [RegExp, number])[]): RegExp =>
    new RegExp(cues.map(([{ source }]) => source).join('|') || '(?!)', 'i'),
);
