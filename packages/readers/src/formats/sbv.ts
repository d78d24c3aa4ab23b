import { mostly, type TextFormat } from '../format.ts';
import { COMMA_TIMING, readCues } from '../pieces/cues.ts';

/** YouTube's captions, and Meet's in-call chat. */
export const sbv: TextFormat = {
  detect: ({ opening }) => mostly(opening, COMMA_TIMING, 0.1),
  read: (document) => readCues(document, COMMA_TIMING),
};
