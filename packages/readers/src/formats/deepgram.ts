import { z } from 'zod';
import { type Context, type JsonFormat, type Speech, said } from '../format.ts';
import {
  byStart,
  dig,
  eachEntry,
  entriesOf,
  hasList,
  idSchema,
  list,
  segmentSchema,
  speakerSchema,
  wordSchema,
} from '../pieces/json.ts';
import { joinWords } from '../pieces/words.ts';

const paragraphSchema = z.object({ speaker: speakerSchema, sentences: list });

/** The same words are there several times. The first copy found is the one with the most structure. */
function speechOf(alternative: unknown, context: Context): Speech[] {
  if (dig(alternative, 'paragraphs', 'paragraphs', 0)) {
    return entriesOf(paragraphSchema, dig(alternative, 'paragraphs', 'paragraphs'), context).flatMap(
      ({ speaker, sentences }) =>
        entriesOf(segmentSchema, sentences, context).map((sentence) => ({ ...sentence, speaker })),
    );
  }
  if (dig(alternative, 'words', 0)) return joinWords(eachEntry(wordSchema, dig(alternative, 'words'), context));
  return entriesOf(segmentSchema, [alternative], context).map(({ text }) => said(null, text));
}

/** `metadata.created` is when the job ran, not when people met. */
export const deepgram: JsonFormat = {
  whole: {
    detect: (record) => hasList(record, 'results', 'channels') || hasList(record, 'results', 'utterances'),
    read: (record, context) => {
      const channels = list.catch([]).parse(dig(record, 'results', 'channels'));
      const nameOf = (speaker: string | null, channel: unknown): string | null =>
        channels.length > 1
          ? `Channel ${Number(channel) || 0}${speaker === null || speaker === 'Speaker 0' ? '' : `, ${speaker}`}`
          : speaker;
      if (dig(record, 'results', 'utterances', 0)) {
        const schema = z.intersection(segmentSchema, z.object({ channel: idSchema }));
        const utterances = entriesOf(schema, dig(record, 'results', 'utterances'), context);
        return { speech: utterances.map((one) => ({ ...one, speaker: nameOf(one.speaker, one.channel) })) };
      }
      const speech = channels.flatMap((channel, index) =>
        speechOf(dig(channel, 'alternatives', 0), context).map((one) => ({
          ...one,
          speaker: nameOf(one.speaker, index),
        })),
      );
      return { speech: channels.length > 1 ? speech.sort(byStart) : speech };
    },
  },
};
