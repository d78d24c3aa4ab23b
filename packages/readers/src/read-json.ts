import { clip, errorOf, type Failure, failureOf, GistreeError } from '@gistree/core';
import { type JsonRecord, layoutOf, recordsOf } from './bytes/json-records.ts';
import type { Context, JsonFormat } from './format.ts';
import { JSON_READERS } from './formats/index.ts';
import { checkBulk, checkEntries, checkWordsAhead } from './limits.ts';
import { extensionOf } from './names.ts';
import { dig, idSchema, isObject, textIn } from './pieces/json.ts';
import { type Origin, type Reading, uniqueKey } from './reading.ts';
import { transcriptOf } from './transcript.ts';

/** The format is told from the first record that any reader knows, if it is among this many. */
const RECORDS_TRIED = 20;
/** After this many failures in a row, the rest of the file is not worth a report each. */
const MOST_FAILURES = 100;

const ID_FIELDS = ['conversation_id', 'uuid', 'id'];

type Source = Origin & { format: string };
type Choice = { name: string } & JsonFormat;

function choose(value: unknown, wanted: string | undefined): Choice | undefined {
  for (const [name, { whole, rows }] of Object.entries(JSON_READERS)) {
    if (wanted && name !== wanted) continue;
    if (whole?.detect(value)) return { name, whole };
    if (rows?.detect(value)) return { name, rows };
  }
  return undefined;
}

function whyUnknown([first]: JsonRecord[], wanted: string | undefined): GistreeError {
  if (!first) return new GistreeError('no_speech', 'the JSON list is empty: check the export');
  if ('error' in first) return errorOf(first.error);
  const keys = isObject(first.value) ? clip(Object.keys(first.value).slice(0, 8).join(', '), 120).toWellFormed() : '';
  const shape = `the JSON${keys && ` (with the keys ${keys})`}`;
  const message = wanted
    ? `${shape} is not in the format ${wanted}: check --format`
    : `${shape} is not a known kind of transcript: convert it to a list of {role, content} or {speaker, text}`;
  return new GistreeError('unsupported_format', message);
}

function readRows(
  records: Iterable<JsonRecord>,
  rows: NonNullable<JsonFormat['rows']>,
  source: Source,
  context: Context,
): Reading {
  const values: unknown[] = [];
  // Counting at each doubling stops a huge file early, and no more than doubles the counting.
  let [bulk, nextCount, cutShort] = [0, 1, false];
  for (const record of records) {
    bulk += record.bulk;
    checkBulk(bulk, context.limits);
    if ('value' in record) checkEntries(values.push(record.value), context.limits);
    else if (record.error.code === 'limit_exceeded') throw errorOf(record.error);
    else if (!cutShort) {
      cutShort = record.isCut;
      context.warnings.push(`Line ${record.line}: ${record.error.message}. The rest is kept.`);
    }
    if (values.length >= nextCount) {
      checkWordsAhead(values, textIn, context.limits);
      nextCount *= 2;
    }
  }
  const draft = { ...rows.read(values, context), cutShort };
  if (rows.whenEmpty && !draft.speech.some(({ text }) => text.trim())) return { key: '', skipped: rows.whenEmpty };
  return { key: '', transcript: transcriptOf(draft, source, context) };
}

function* readEach(
  records: Iterable<JsonRecord>,
  whole: NonNullable<JsonFormat['whole']>,
  source: Source,
  context: Context,
): Generator<Reading> {
  const keys = new Set<string>();
  let failures = 0;
  for (const record of records) {
    const value = 'value' in record ? record.value : undefined;
    // Without an id, a conversation's place in the file is what stays the same when more are added.
    const id = ID_FIELDS.map((field) => idSchema.parse(dig(value, field))).find(Boolean);
    const key = uniqueKey(clip(id ?? String(keys.size + 1), 200).toWellFormed(), keys);

    const own = { ...context, warnings: [...context.warnings] };
    let reading: Reading;
    try {
      if ('error' in record) throw errorOf(record.error);
      if (!whole.detect(value))
        throw new GistreeError(
          'malformed',
          `the record at line ${record.line} is not a ${source.format} conversation like the others`,
        );
      const draft = whole.read(value, own);
      reading = {
        key,
        transcript: transcriptOf({ ...draft, title: draft.title?.trim() || draft.fallbackTitle }, source, own),
      };
    } catch (caught) {
      const error: Failure = failureOf(caught);
      // Exports are full of chats that were opened and never used.
      reading =
        error.code === 'no_speech' && !own.warnings.some((warning) => warning.startsWith('Entry'))
          ? { key, skipped: 'a conversation without any text' }
          : { key, error };
    }
    yield reading;
    failures = 'error' in reading ? failures + 1 : 0;
    if (failures === MOST_FAILURES)
      throw new GistreeError(
        'malformed',
        `${failures} records in a row failed, so reading stopped at line ${record.line}: export it again`,
      );
  }
}

export function holdsConversations(utf8: Buffer, { limits }: Context): boolean {
  const [first] = recordsOf(utf8, limits);
  return choose(dig(first, 'value'), undefined) !== undefined;
}

export function* readJson(utf8: Buffer, origin: Origin, context: Context): Generator<Reading> {
  const wanted = context.options.format;
  const records = recordsOf(utf8, context.limits);
  const tried: JsonRecord[] = [];
  let choice: Choice | undefined;
  // One more than is needed, to see whether the file holds several.
  for (let next = records.next(); !next.done; next = records.next()) {
    tried.push(next.value);
    if (choice || tried.length > RECORDS_TRIED) break;
    if ('value' in next.value) choice = choose(next.value.value, wanted);
  }
  if (!choice) throw whyUnknown(tried, wanted);
  function* all(): Generator<JsonRecord> {
    yield* tried.splice(0);
    yield* records;
  }

  const source = { ...origin, format: choice.name };
  const [first, second] = tried;
  const isAlone = !second && layoutOf(utf8) === 'value' && !/^(?:jsonl|ndjson)$/.test(extensionOf(context.path));
  if (choice.rows) yield readRows(all(), choice.rows, source, context);
  else if (choice.whole && isAlone) {
    yield { key: '', transcript: transcriptOf(choice.whole.read(dig(first, 'value'), context), source, context) };
  } else if (choice.whole) yield* readEach(all(), choice.whole, source, context);
}
