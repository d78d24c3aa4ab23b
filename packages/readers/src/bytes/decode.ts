import { isUtf8 } from 'node:buffer';
import { GistreeError, plural } from '@gistree/core';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import type { Context } from '../format.ts';
import { ADVICE } from '../names.ts';

const SAMPLE_BYTES = 32_768;
const UTF8_MARK = '\xef\xbb\xbf';

/** How files that are not transcripts begin, read as Latin-1. */
const SIGNATURES: [start: RegExp, advice: string][] = [
  [/^%PDF-\d/, ADVICE.pdf],
  [/^\xd0\xcf.\xe0\xa1\xb1/, 'an old or password-protected Office file cannot be read: save it as .docx, .csv or .txt'],
  [/^\{\\rtf/, ADVICE.document],
  [
    /^(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html[\s>]|\?xml )/i,
    'HTML and XML cannot be read: export .vtt, .docx or .txt',
  ],
];

export const isKnownEncoding = (name: string): boolean => iconv.encodingExists(name) && !/^(?:hex|base64)$/i.test(name);

/** Control characters other than white space, and than the end-of-file and escape marks that old programs write. */
const CONTROLS = /[^\s\cZ-\xff]/g;

function isBinary(sample: string): boolean {
  const controls = countOf(sample, CONTROLS);
  return controls > Math.max(2, sample.length / 50) || controls === sample.length;
}

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function encodingOf(bytes: Buffer, { options, warnings }: Context): string {
  const { encoding, confidence } = chardet.detect(bytes, {
    encodingEra: chardet.EncodingEra.MODERN_WEB,
    maxBytes: 2 ** 22,
  });
  // iconv-lite tells the byte order itself.
  const guess = encoding?.replace(/^(utf-(?:16|32|8)).*/i, '$1') ?? '';
  const isUnicode = /^utf/i.test(guess);
  // In a folder of mixed files, a code page that was asked for does not spoil those that are plainly Unicode.
  if (options.encoding && !(isUnicode && confidence > 0.9)) return options.encoding;
  if (!isKnownEncoding(guess)) return 'utf-8';
  if (!isUnicode)
    warnings.push(`The file is not UTF-8, and was read as ${guess}. If letters look wrong, set --encoding.`);
  return guess;
}

/** A text file as UTF-8 without a byte order mark. A file that already is that is not copied. */
export function toUtf8(bytes: Buffer, context: Context): Buffer {
  if (!bytes.length) throw new GistreeError('empty', 'the file is empty: export the transcript again');
  const start = bytes.toString('latin1', 0, 200);
  const advice = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  if (advice && context.options.format !== 'text') throw new GistreeError('unsupported_format', advice);

  // UTF-16 without a mark can be valid UTF-8 too, but it is full of control bytes. One stray NUL says nothing.
  const isWide = start.includes('\0') && isBinary(start);
  const utf8 =
    isUtf8(bytes) && !isWide
      ? bytes.subarray(start.startsWith(UTF8_MARK) ? UTF8_MARK.length : 0)
      : transcode(bytes, encodingOf(bytes, context), context);
  if (!utf8.some((byte) => byte > 32))
    throw new GistreeError('empty', 'the file is blank: export the transcript again');
  if (isBinary(utf8.toString('latin1', 0, SAMPLE_BYTES)))
    throw new GistreeError('binary', 'the file is binary, not text: export the transcript as .vtt, .docx or .txt');
  return utf8;
}

/** In pieces, so that a large file is never one string. */
function transcode(bytes: Buffer, encoding: string, { warnings }: Context): Buffer {
  const [decoder, encoder] = [iconv.getDecoder(encoding as iconv.Encoding), iconv.getEncoder('utf8')];
  const pieces: Buffer[] = [];
  let damaged = 0;
  for (let from = 0; from < bytes.length; from += 2 ** 20) {
    const last = from + 2 ** 20 >= bytes.length;
    const text = decoder.write(bytes.subarray(from, from + 2 ** 20)) + (last ? (decoder.end() ?? '') : '');
    damaged += countOf(text, /\ufffd/g);
    pieces.push(encoder.write(text));
  }
  if (damaged) {
    const count = plural(damaged, 'character');
    warnings.push(`${count} could not be read as ${encoding}. If the file has another character set, set --encoding.`);
  }
  return Buffer.concat(pieces);
}
