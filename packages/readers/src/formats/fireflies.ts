import type { JsonFormat } from '../format.ts';
import { instantOf } from '../pieces/dates.ts';
import { dig, entriesOf, hasList, isObject, optionalText, segmentSchema } from '../pieces/json.ts';

const meetingIn = (record: unknown): unknown =>
  [dig(record, 'data', 'transcript'), dig(record, 'transcript'), record].find((meeting) =>
    hasList(meeting, 'sentences'),
  );

/** The synced file is a bare list of sentences. The API wraps them in a meeting, with its title and date. */
export const fireflies: JsonFormat = {
  rows: {
    detect: (record) => isObject(record) && 'sentence' in record && ('startTime' in record || 'speaker_name' in record),
    read: (records, context) => ({ speech: entriesOf(segmentSchema, records, context) }),
  },
  whole: {
    detect: (record) =>
      ['speaker_name', 'speaker_id', 'start_time'].some(
        (key) => dig(meetingIn(record), 'sentences', 0, key) !== undefined,
      ),
    read: (record, context) => {
      const meeting = meetingIn(record);
      return {
        title: optionalText.parse(dig(meeting, 'title')),
        date: instantOf(dig(meeting, 'date') ?? dig(meeting, 'dateString'), context),
        speech: entriesOf(segmentSchema, dig(meeting, 'sentences'), context),
      };
    },
  },
};
