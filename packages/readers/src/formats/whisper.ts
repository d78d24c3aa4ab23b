import { z } from 'zod';
import { type JsonFormat, said } from '../format.ts';
import {
  dig,
  eachEntry,
  entriesOf,
  hasList,
  isObject,
  segmentSchema,
  speakerSchema,
  timeSchema,
  wordSchema,
} from '../pieces/json.ts';
import { joinWords } from '../pieces/words.ts';

const PLAIN_KEYS = /^(?:text|task|language|duration|usage|words|segments)$/;

/** Whisper, WhisperX and OpenAI's transcription API. The text at the top repeats the segments. */
export const whisper: JsonFormat = {
  whole: {
    detect: (record) =>
      (hasList(record, 'segments') &&
        (record as { segments: unknown[] }).segments
          .slice(0, 5)
          .some((segment) => typeof dig(segment, 'start') === 'number' && dig(segment, 'text') !== undefined)) ||
      (isObject(record) && typeof record.text === 'string' && Object.keys(record).every((key) => PLAIN_KEYS.test(key))),
    read: (record, context) => {
      if (dig(record, 'segments', 0) !== undefined)
        return { speech: entriesOf(segmentSchema, dig(record, 'segments'), context) };
      const words = joinWords(eachEntry(wordSchema, dig(record, 'words') ?? [], context));
      // Timed words come without punctuation, so the text is better, and they give it its start and end.
      return { speech: [said(null, String(dig(record, 'text') ?? ''), words[0]?.start, words.at(-1)?.end)] };
    },
  },
};

const rangeSchema = z.object({ from: timeSchema, to: timeSchema }).optional();
const cppSegmentSchema = z.object({
  text: z.string(),
  offsets: rangeSchema,
  timestamps: rangeSchema,
  speaker: speakerSchema,
  speaker_turn_next: z.unknown().optional(),
});

export const whisperCpp: JsonFormat = {
  whole: {
    detect: (record) =>
      hasList(record, 'transcription') && ['offsets', 'timestamps'].some((key) => dig(record, 'transcription', 0, key)),
    read: (record, context) => ({
      speech: entriesOf(cppSegmentSchema, dig(record, 'transcription'), context).map(
        ({ text, offsets, timestamps, speaker }, index, all) => {
          const timeOf = (edge: 'from' | 'to'): number | null => {
            const milliseconds = offsets?.[edge] ?? null;
            return milliseconds === null ? (timestamps?.[edge] ?? null) : milliseconds / 1000;
          };
          const speech = said(
            speaker === '?' ? null : speaker,
            text.replace('[SPEAKER_TURN]', ''),
            timeOf('from'),
            timeOf('to'),
          );
          return { ...speech, opensTurn: all[index - 1]?.speaker_turn_next === true };
        },
      ),
    }),
  },
};
