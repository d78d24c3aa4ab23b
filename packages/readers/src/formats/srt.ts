import { mostly, type TextFormat } from '../format.ts';
import { ARROW_TIMING, readCues } from '../pieces/cues.ts';

/** SubRip, and any other list of `start --> end` cues without a header. */
export const srt: TextFormat = {
  detect: ({ opening }) => mostly(opening, ARROW_TIMING, 0.1),
  read: (document) => readCues(document, ARROW_TIMING),
};
