import { z } from 'zod';
import { type JsonFormat, said } from '../format.ts';
import { checkWordsAhead } from '../limits.ts';
import { dig, entriesOf, hasList, list, speakerSchema, textIn, timeSchema } from '../pieces/json.ts';
import { joinWords } from '../pieces/words.ts';

const monologueSchema = z.object({ speaker: speakerSchema, speaker_name: speakerSchema, elements: list });
const elementSchema = z.object({
  value: z.string(),
  ts: timeSchema,
  end_ts: timeSchema,
  timestamp: timeSchema,
  end_timestamp: timeSchema,
});

/** Spaces are elements too, so values are joined as they are. */
export const revAi: JsonFormat = {
  whole: {
    detect: (record) => hasList(record, 'monologues'),
    read: (record, context) => {
      const monologues = entriesOf(monologueSchema, dig(record, 'monologues'), context);
      checkWordsAhead(
        monologues.flatMap(({ elements }) => elements),
        textIn,
        context.limits,
      );
      const speech = monologues.flatMap(({ speaker, speaker_name, elements }) => {
        const words = entriesOf(elementSchema, elements, context).map(
          ({ value, ts, end_ts, timestamp, end_timestamp }) =>
            said(speaker_name ?? speaker, value, ts ?? timestamp, end_ts ?? end_timestamp),
        );
        return joinWords(
          words,
          words.some(({ text }) => text.includes(' ')),
        );
      });
      return { speech };
    },
  },
};
