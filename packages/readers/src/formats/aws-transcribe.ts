import { z } from 'zod';
import { type Context, type JsonFormat, type Speech, said } from '../format.ts';
import {
  byStart,
  dig,
  eachEntry,
  entriesOf,
  hasList,
  list,
  segmentSchema,
  speakerSchema,
  timeSchema,
} from '../pieces/json.ts';
import { joinWords } from '../pieces/words.ts';

const timed = { start_time: timeSchema, end_time: timeSchema, speaker_label: speakerSchema };
const itemSchema = z.object({
  ...timed,
  channel_label: speakerSchema,
  alternatives: z.array(z.object({ content: z.string() })).min(1),
});
const labelSchema = z.object({ ...timed, items: z.array(z.object(timed)).catch([]) });
const channelSchema = z.object({ channel_label: speakerSchema, items: list });

/** Older jobs list the speakers apart from the words, and only the start time joins the two. */
function speakersByStart(results: unknown, context: Context): Map<number | null, string | null> {
  const segments = entriesOf(labelSchema, dig(results, 'speaker_labels', 'segments') ?? [], context);
  const starts = segments.flatMap((segment) =>
    [segment, ...segment.items].map(
      ({ start_time, speaker_label }) => [start_time, speaker_label ?? segment.speaker_label] as const,
    ),
  );
  return new Map(starts.filter(([start]) => start !== null));
}

export const awsTranscribe: JsonFormat = {
  whole: {
    detect: (record) =>
      hasList(record, 'results', 'transcripts') || hasList(record, 'results', 'items', 0, 'alternatives'),
    read: (record, context) => {
      const results = dig(record, 'results');
      const speakers = speakersByStart(results, context);
      function* wordsOf(items: unknown, channel: string | null): Generator<Speech> {
        for (const item of eachEntry(itemSchema, items, context)) {
          const speaker = item.speaker_label ?? speakers.get(item.start_time) ?? item.channel_label ?? channel;
          yield said(speaker, item.alternatives[0]?.content ?? '', item.start_time, item.end_time);
        }
      }
      const channels = entriesOf(channelSchema, dig(results, 'channel_labels', 'channels') ?? [], context);
      if (channels.length)
        return {
          speech: channels
            .flatMap(({ items, channel_label }) => joinWords(wordsOf(items, channel_label)))
            .sort(byStart),
        };
      if (dig(results, 'items', 0)) return { speech: joinWords(wordsOf(dig(results, 'items'), null)) };
      return {
        speech: entriesOf(segmentSchema, dig(results, 'audio_segments') ?? dig(results, 'transcripts'), context),
      };
    },
  },
};
