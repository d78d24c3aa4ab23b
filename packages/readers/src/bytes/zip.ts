import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { GistreeError } from '@gistree/core';
import { type Entry, fromBufferPromise, getFileNameLowLevel, type ZipFile } from 'yauzl';

export interface ZipEntry {
  /** Only ever a label: nothing is written under this name. */
  name: string;
  /** From the zip's directory. `unpack` never gives more, so limits can be checked before anything is unpacked. */
  size: number;
  unpack(): Promise<Buffer>;
}

const UTF8_NAME = 0x800;

export const isZip = (bytes: Buffer): boolean => ['504b0304', '504b0506'].includes(bytes.toString('hex', 0, 4));

function refuseAsDamaged(): never {
  throw new GistreeError('malformed', 'the zip or docx is damaged or cut short: download it again');
}

/** macOS writes names in UTF-8 without saying so. */
const nameOf = ({ fileNameRaw, extraFields }: Entry): string =>
  getFileNameLowLevel(isUtf8(fileNameRaw) ? UTF8_NAME : 0, fileNameRaw, extraFields, false);

async function unpack(zip: ZipFile, entry: Entry): Promise<Buffer> {
  if (entry.isEncrypted()) throw new GistreeError('unreadable', 'it is protected by a password: unpack the zip first');
  if (!entry.canDecodeFileData()) {
    const message = `it is packed with method ${entry.compressionMethod}, not deflate: unpack the zip first`;
    throw new GistreeError('unsupported_format', message);
  }
  // Filled in place, so that a large entry is in memory once.
  const bytes = Buffer.allocUnsafe(entry.uncompressedSize);
  let filled = 0;
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) filled += chunk.copy(bytes, filled);
  } catch {
    refuseAsDamaged();
  }
  return filled === bytes.length && crc32(bytes) === entry.crc32 ? bytes : refuseAsDamaged();
}

/** The files in a zip, without its folders. */
export async function entriesIn(bytes: Buffer): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  try {
    // When yauzl decodes the names itself, one such as `../a.txt` costs the whole zip.
    const zip = await fromBufferPromise(bytes, { decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      entries.push({ name: nameOf(entry), size: entry.uncompressedSize, unpack: () => unpack(zip, entry) });
    }
  } catch {
    refuseAsDamaged();
  }
  return entries.filter(({ name }) => name && !name.endsWith('/'));
}
