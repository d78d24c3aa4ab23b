import { isUtf8 } from 'node:buffer';
import { GistreeError, plural } from '@gistree/core';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import type { Context } from '../format.ts';
import { ADVICE } from '../names.ts';

const SAMPLE_BYTES = 32_768;

const BYTE_ORDER_MARKS: [mark: string, encoding: string][] = [
  ['efbbbf', 'utf-8'],
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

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

/** Without a mark, UTF-16 shows in its spaces and line ends, whose other byte is zero and always on the same side. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  if (!sample.includes(0)) return undefined;
  let [even, odd] = [0, 0];
  for (let index = 0; index + 1 < sample.length; index += 2) {
    if (sample[index] === 0 && sample[index + 1] !== 0) even++;
    else if (sample[index] !== 0 && sample[index + 1] === 0) odd++;
  }
  if (Math.max(even, odd) < Math.max(2, sample.length / 100, Math.min(even, odd) * 4)) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

/** Control characters other than white space, and than the end-of-file and escape marks that old programs write. */
const CONTROLS = /[^\s\cZ-\xff]/g;

function checkIsText(sample: Buffer): void {
  const controls = countOf(sample.toString('latin1'), CONTROLS);
  if (controls > Math.max(2, sample.length / 50) || controls === sample.length) {
    throw new GistreeError('binary', 'the file is binary, not text: export the transcript as .vtt, .docx or .txt');
  }
}

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Signs of a wrong code page: symbols and capitals inside words, mixed scripts, and words made of accents alone. */
const GARBLED =
  /[\ufffd\x80-\x9f]|\p{L}[^\p{L}\p{M}\0-\x7f\s’‘“”«»–—…\u3000-\u303f\u30fb\uff00-\uff65،؟](?=\p{L})|\p{Ll}(?=[^\0-\x7f])\p{Lu}|[a-z](?=[^\p{sc=Latin}\P{L}])|[^\p{sc=Latin}\P{L}](?=[a-z])|[À-ÿ]{3}/gu;

const WINDOWS_PAGES: Record<string, string> = {
  'ISO-8859-1': 'windows-1252',
  'ISO-8859-2': 'windows-1250',
  'ISO-8859-7': 'windows-1253',
  'ISO-8859-8': 'windows-1255',
  'ISO-8859-9': 'windows-1254',
};

/** chardet ranks the code pages, but is often wrong on little text, so a reading that is less garbled beats its rank. */
function guessCodePage(sample: Buffer): string {
  const lines = sample.toString('latin1').split(/[\r\n]+/);
  const telling = Buffer.from(lines.filter((line) => /[\x80-\xff]/.test(line)).join('\n'), 'latin1');
  const ranked = analyse(sample).flatMap(({ name }) => [WINDOWS_PAGES[name] ?? [], name].flat());
  const pages = [...new Set([...ranked, 'windows-1252', 'windows-1251', 'windows-1250'])]
    .filter((name) => isKnownEncoding(name) && !/^(?:utf|ascii)/i.test(name))
    .map((name) => ({ name, garbled: countOf(iconv.decode(telling, name), GARBLED) }));
  return pages.reduce((best, page) => (page.garbled < best.garbled ? page : best)).name;
}

function guessEncoding(bytes: Buffer, { warnings }: Context): string {
  const utf16 = unmarkedUtf16(bytes.subarray(0, SAMPLE_BYTES));
  if (utf16) return utf16;
  if (isUtf8(bytes)) return 'utf-8';
  checkIsText(bytes.subarray(0, SAMPLE_BYTES));
  const from = Math.max(0, bytes.findIndex((byte) => byte > 127) - 1000);
  const sample = bytes.subarray(from, from + SAMPLE_BYTES);
  const asUtf8 = sample.toString();
  if (countOf(asUtf8, /[^\0-\x7f\ufffd]/g) >= countOf(asUtf8, /\ufffd/g) * 2) return 'utf-8';
  const page = guessCodePage(sample);
  warnings.push(`The file is not UTF-8, and was read as ${page}. If letters look wrong, set --encoding.`);
  return page;
}

/** A text file as UTF-8 without a byte order mark. A file that already is that is not copied. */
export function toUtf8(bytes: Buffer, context: Context): Buffer {
  if (!bytes.length) throw new GistreeError('empty', 'the file is empty: export the transcript again');
  const start = bytes.toString('latin1', 0, 200);
  const advice = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  if (advice && context.options.format !== 'text') throw new GistreeError('unsupported_format', advice);

  const [mark = '', marked] = BYTE_ORDER_MARKS.find(([mark]) => bytes.toString('hex', 0, 4).startsWith(mark)) ?? [];
  const body = bytes.subarray(mark.length / 2);
  // In a folder of mixed files, a code page that was asked for does not spoil those that are plainly UTF-8.
  const asked = context.options.encoding;
  const isPlainlyUtf8 = asked && !/utf|ucs/i.test(asked) && isUtf8(body);
  const encoding = marked ?? (isPlainlyUtf8 ? undefined : asked) ?? guessEncoding(body, context);
  const isClean = /^utf-?8$/i.test(encoding) && isUtf8(body);
  const utf8 = isClean ? body : transcode(body, encoding, context);
  if (!utf8.some((byte) => byte > 32))
    throw new GistreeError('empty', 'the file is blank: export the transcript again');
  checkIsText(utf8.subarray(0, SAMPLE_BYTES));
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
