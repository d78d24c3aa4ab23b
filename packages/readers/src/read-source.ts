import { GistreeError, limitsOf, type Options, sha256, type Transcript } from '@gistree/core';
import { isKnownEncoding, toUtf8 } from './bytes/decode.ts';
import { textOfDocx } from './bytes/docx.ts';
import { jsonIn } from './bytes/json-records.ts';
import { entriesIn, isZip, type ZipEntry } from './bytes/zip.ts';
import type { Context } from './format.ts';
import { TEXT_READERS } from './formats/index.ts';
import { slackNamesIn } from './formats/slack.ts';
import { withoutSideFiles } from './grouping/side-files.ts';
import { checkLimit, checkTextBulk, spendOnUnpacking } from './limits.ts';
import { ADVICE, baseName, FORMATS } from './names.ts';
import { holdsConversations, readJson } from './read-json.ts';
import { readText } from './read-text.ts';
import { readZip } from './read-zip.ts';
import { type Origin, orFailure, type Reading, type SourceFile, wholeOf } from './reading.ts';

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

const bufferOf = ({ buffer, byteOffset, byteLength }: Uint8Array): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

function decodeText(utf8: Buffer, { limits }: Context): string {
  checkTextBulk(utf8, limits);
  return utf8.toString();
}

/** A Word document's text; nothing for an ordinary zip. */
async function textOfOfficeFile(entries: ZipEntry[], context: Context): Promise<string | undefined> {
  const advice = OTHER_OFFICE_FILES.find(([part]) => entries.some(({ name }) => name === part))?.[1];
  if (advice) throw new GistreeError('unsupported_format', advice);
  const body = entries.find(({ name }) => /^word\/document\d?\.xml$/.test(name));
  if (!body) return undefined;
  spendOnUnpacking(body.size, context);
  return textOfDocx(await body.unpack(), context.limits);
}

async function* readPacked(bytes: Buffer, context: Context): AsyncGenerator<Reading> {
  const entries = await entriesIn(bytes);
  const text = await textOfOfficeFile(entries, context);
  if (text === undefined) yield* readZip(entries, readFile, context);
  else yield { key: '', transcript: readText(text, true, originOf(bytes, context), context) };
}

/** Text or JSON, in any character set. */
export function* readUnpacked(bytes: Buffer, context: Context): Generator<Reading> {
  const utf8 = toUtf8(bytes, context);
  const { format = '' } = context.options;
  const json = Object.hasOwn(TEXT_READERS, format) ? undefined : jsonIn(utf8, context);
  if (json && ACCOUNT_DATA.test(baseName(context.path)) && !holdsConversations(json, context)) {
    yield { key: '', skipped: "an export's account data, not a conversation" };
  } else if (json) yield* readJson(json, originOf(bytes, context), context);
  else yield { key: '', transcript: readText(decodeText(utf8, context), false, originOf(bytes, context), context) };
}

async function* readFile(bytes: Buffer, context: Context): AsyncGenerator<Reading> {
  checkLimit('maxFileBytes', bytes.length, context.limits);
  yield* isZip(bytes) ? readPacked(bytes, context) : readUnpacked(bytes, context);
}

export function contextOf(path: string, options: Options): Context {
  checkReadOptions(options);
  return { path, options, limits: limitsOf(options), warnings: [], zipDepth: 0, unpacked: { bytes: 0 } };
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
export function readSource(file: SourceFile, options: Options): AsyncIterable<Reading> {
  const { path, bytes, companion, wasFound, series } = file;
  const context = contextOf(path, options);
  const slackNames = companion && new Map(slackNamesIn(bufferOf(companion), context.limits));
  const readings = orFailure(readFile(bufferOf(bytes), { ...context, slackNames, series }));
  return wasFound ? withoutSideFiles(readings, context) : readings;
}

/** The conversation that a file is, if it is exactly one, even where it would be no meeting alone. */
export const readWhole = (file: SourceFile, options: Options): Promise<Transcript | undefined> =>
  wholeOf(readSource({ ...file, wasFound: false }, options));

/** All the text of a text file in any character set, or of a Word document, whether or not anyone speaks in it. */
export async function readPlainText({ path, bytes }: SourceFile, options: Options): Promise<string> {
  const [buffer, context] = [bufferOf(bytes), contextOf(path, options)];
  checkLimit('maxFileBytes', buffer.length, context.limits);
  if (!isZip(buffer)) return decodeText(toUtf8(buffer, context), context);
  const text = await textOfOfficeFile(await entriesIn(buffer), context);
  if (text === undefined) throw new GistreeError('unsupported_format', 'it is a zip: unpack it first');
  return text;
}
