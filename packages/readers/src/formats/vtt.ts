import type { TextFormat } from '../format.ts';
import { ARROW_TIMING, readCues } from '../pieces/cues.ts';

/** WebVTT, as Zoom, Teams, Webex, Meet, YouTube and Whisper write it. */
export const vtt: TextFormat = {
  detect: ({ opening }) =>
    /^WEBVTT\b/i.test(opening[0] ?? '') ||
    (opening.some((line) => /^WEBVTT\b|^<v[ .]/.test(line)) && opening.some((line) => ARROW_TIMING.test(line))),
  read: (document) => readCues(document, ARROW_TIMING, true),
};
