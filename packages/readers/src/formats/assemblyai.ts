import { clip, GistreeError } from '@gistree/core';
import { type JsonFormat, type Speech, said } from '../format.ts';
import { dig, eachEntry, entriesOf, isObject, optionalText, segmentSchema, wordSchema } from '../pieces/json.ts';
import { joinWords } from '../pieces/words.ts';

const inSeconds = ({ speaker, text, start, end }: Speech): Speech =>
  said(speaker, text, start && start / 1000, end && end / 1000);

/** Its times are milliseconds. `audio_url` can be a signed link, and is never read. */
export const assemblyai: JsonFormat = {
  whole: {
    detect: (record) =>
      isObject(record) &&
      ['text', 'utterances', 'words'].some((key) => key in record) &&
      (['audio_url', 'audio_duration', 'acoustic_model'].some((key) => key in record) ||
        (Number.isInteger(dig(record, 'words', 0, 'start')) &&
          dig(record, 'words', 0, 'confidence') !== undefined &&
          dig(record, 'words', 0, 'text') !== undefined) ||
        (Number.isInteger(dig(record, 'utterances', 0, 'start')) &&
          /^[A-Z]$/.test(optionalText.parse(dig(record, 'utterances', 0, 'speaker')) ?? ''))),
    read: (record, context) => {
      const status = optionalText.parse(dig(record, 'status'));
      if (status && /^(?:queued|processing|error)$/.test(status)) {
        throw new GistreeError(
          'no_speech',
          `the job's status is "${clip(status, 20)}": fetch the transcript once it has completed`,
        );
      }
      if (dig(record, 'utterances', 0))
        return { speech: entriesOf(segmentSchema, dig(record, 'utterances'), context).map(inSeconds) };
      if (dig(record, 'words', 0))
        return { speech: joinWords(eachEntry(wordSchema.transform(inSeconds), dig(record, 'words'), context)) };
      return { speech: [said(null, optionalText.parse(dig(record, 'text')) ?? '')] };
    },
  },
};
