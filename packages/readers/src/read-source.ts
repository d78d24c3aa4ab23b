import { GistreeError, limitsOf, type Options, sha256 } from '@gistree/core';
import { isKnownEncoding, toUtf8 } from './bytes/decode.ts';
import { textOfDocx } from './bytes/docx.ts';
import { jsonIn } from './bytes/json-records.ts';
import { entriesIn, isZip } from './bytes/zip.ts';
import type { Context } from './format.ts';
import { TEXT_READERS } from './formats/index.ts';
import { slackNamesIn } from './formats/slack.ts';
import { checkLimit, checkTextBulk, spendOnUnpacking } from './limits.ts';
import { ADVICE, baseName, FORMATS } from './names.ts';
import { holdsConversations, readJson } from './read-json.ts';
import { readText } from './read-text.ts';
import { readZip } from './read-zip.ts';
import { type Origin, orFailure, type Reading, type SourceFile } from './reading.ts';

const OTHER_OFFICE_FILES: [part: string, advice: string][] = [
  ['xl/workbook.xml', ADVICE.spreadsheet],
  ['ppt/presentation.xml', ADVICE.slides],
  ['META-INF/manifest.xml', ADVICE.document],
];

/** What Slack, ChatGPT and Claude put beside the conversations in an export. */
const ACCOUNT_DATA =
  /^(?:users?|org_users|channels|groups|dms|mpims|integration_logs|canvases|lists|file_conversations|huddle_transcripts|content_flags|projects|memories|message_feedback|model_comparisons|shared_conversations|user_settings|export_manifest|sora)\.json$/i;

const originOf = (bytes: Buffer, { path }: Context): Origin => ({
  name: baseName(path).toWellFormed(),
  sha256: sha256(bytes),
});

function* readPacked(bytes: Buffer, context: Context): Generator<Reading> {
  const entries = entriesIn(bytes);
  const advice = OTHER_OFFICE_FILES.find(([part]) => entries.some(({ name }) => name === part))?.[1];
  if (advice) throw new GistreeError('unsupported_format', advice);
  const body = entries.find(({ name }) => /^word\/document\d?\.xml$/.test(name));
  if (!body) return yield* readZip(entries, readFile, context);
  spendOnUnpacking(body.size, context);
  const text = textOfDocx(body.unpack(), context.limits);
  yield { key: '', transcript: readText(text, true, originOf(bytes, context), context) };
}

function* readFile(bytes: Buffer, context: Context): Generator<Reading> {
  checkLimit('maxFileBytes', bytes.length, context.limits);
  if (isZip(bytes)) return yield* readPacked(bytes, context);
  const utf8 = toUtf8(bytes, context);
  const { format = '' } = context.options;
  const json = Object.hasOwn(TEXT_READERS, format) ? undefined : jsonIn(utf8, context);
  if (json && ACCOUNT_DATA.test(baseName(context.path)) && !holdsConversations(json, context)) {
    yield { key: '', skipped: "an export's account data, not a conversation" };
  } else if (json) yield* readJson(json, originOf(bytes, context), context);
  else {
    checkTextBulk(utf8, context.limits);
    yield { key: '', transcript: readText(utf8.toString(), false, originOf(bytes, context), context) };
  }
}

export function checkReadOptions(options: Options): void {
  if (options.format !== undefined && !FORMATS.includes(options.format)) {
    throw new GistreeError('usage', `--format ${options.format} is not known: use one of ${FORMATS.join(', ')}`);
  }
  if (options.encoding !== undefined && !isKnownEncoding(options.encoding)) {
    throw new GistreeError(
      'usage',
      `--encoding ${options.encoding} is not known: use a name such as utf-8 or windows-1251`,
    );
  }
}

/**
 * The conversations in a file, one at a time, and at least one reading. Bad input never throws; only an unknown
 * `format` or `encoding` does, at once.
 */
export function readSource({ path, bytes, companion }: SourceFile, options: Options): Iterable<Reading> {
  checkReadOptions(options);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const limits = limitsOf(options);
  const slackNames = companion && new Map(slackNamesIn(Buffer.from(companion), limits));
  return orFailure(
    readFile(buffer, { path, options, limits, warnings: [], zipDepth: 0, unpacked: { bytes: 0 }, slackNames }),
  );
}
