import type { Context, Draft, JsonFormat } from '../format.ts';
import { checkWordsAhead } from '../limits.ts';
import { columnsOf, readRows } from '../pieces/columns.ts';
import { instantOf } from '../pieces/dates.ts';
import { dig, idSchema, isObject, optionalText, textIn } from '../pieces/json.ts';

const LISTS = [
  'segments',
  'utterances',
  'transcript',
  'turns',
  'messages',
  'conversation',
  'conversations',
  'dialogue',
  'sentences',
];
const MOST_KEYS = 100;

const keysOf = (record: unknown): string[] => (isObject(record) ? Object.keys(record).slice(0, MOST_KEYS) : []);

/** Stricter than a table's header, since much JSON that is no transcript has a `name` and a `text`. */
function isSegment(record: unknown): boolean {
  const keys = keysOf(record);
  const text = keys[columnsOf(keys)?.text ?? -1];
  const isSpoken =
    keys.some((key) => /^speaker|^start(?:_?time|_?ms)?$/i.test(key)) || (keys.includes('from') && text === 'value');
  return text !== undefined && typeof dig(record, text) === 'string' && isSpoken;
}

/** The keys of all the segments, in the order in which they first come. */
function headerOf(records: unknown[]): string[] {
  const header = new Set<string>();
  for (const record of records) {
    const unseen = keysOf(record).filter((key) => !header.has(key));
    if (unseen.length && header.size < MOST_KEYS && isSegment(record)) for (const key of unseen) header.add(key);
  }
  return [...header].slice(0, MOST_KEYS);
}

function read(records: unknown[], context: Context): Draft {
  checkWordsAhead(records, textIn, context.limits);
  const keys = headerOf(records);
  const columns = columnsOf(keys);
  if (!columns) return { speech: [] };
  const rows = records.flatMap((record, index) => {
    const place = `Entry ${index + 1}`;
    const cells = keys.map((key) => idSchema.parse(dig(record, key, 'name') ?? dig(record, key)) ?? '');
    if (typeof dig(record, keys[columns.text] ?? '') === 'string') return { place, cells };
    context.warnings.push(`${place} has no ${keys[columns.text]}, and was left out.`);
    return [];
  });
  return readRows(rows, columns, context);
}

const segmentsIn = (record: unknown): unknown[] | undefined =>
  LISTS.map((key) => dig(record, key))
    .filter(Array.isArray)
    .find((entries) => entries.slice(0, 5).some(isSegment));

/** Any list of `{speaker, text, start}`, whose keys are read as a table's header is. */
export const segments: JsonFormat = {
  rows: { detect: isSegment, read },
  whole: {
    detect: (record) => segmentsIn(record) !== undefined,
    read: (record, context) => {
      const { speech, date } = read(segmentsIn(record) ?? [], context);
      return {
        speech,
        title: optionalText.parse(dig(record, 'title')),
        date: instantOf(dig(record, 'date'), context) ?? date,
      };
    },
  },
};
