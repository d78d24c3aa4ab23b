import { isUtf8 } from 'node:buffer';
import { crc32, inflateRawSync } from 'node:zlib';
import { GistreeError } from '@gistree/core';
import iconv from 'iconv-lite';

// Zip libraries unpack everything at once, or trust the sizes that a file declares. Here each entry is unpacked on
// demand, and never past its declared size, so the limits can be checked from the directory alone.

export interface ZipEntry {
  /** Only ever a label: nothing is written under this name. */
  name: string;
  size: number;
  unpack(): Buffer;
}

const [END, END_64, LOCATOR_64, DIRECTORY_ENTRY, LOCAL_ENTRY] = [
  0x06054b50, 0x06064b50, 0x07064b50, 0x02014b50, 0x04034b50,
];
const [STORED, DEFLATED] = [0, 8];
const SEE_ZIP_64 = 0xffffffff;

export const isZip = (bytes: Buffer): boolean =>
  bytes.length >= 4 && [LOCAL_ENTRY, END].includes(bytes.readUInt32LE(0));

const damaged = (): GistreeError =>
  new GistreeError('malformed', 'the zip or docx is damaged or cut short: download it again');

/** Reading past the end and bad compressed data both throw. */
function orDamaged<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof GistreeError ? error : damaged();
  }
}

function directoryStart(zip: Buffer): number {
  const end = zip.lastIndexOf('504b0506', -22, 'hex');
  if (end < 0) throw damaged();
  if (end < 20 || zip.readUInt32LE(end - 20) !== LOCATOR_64) return zip.readUInt32LE(end + 16);
  const end64 = Number(zip.readBigUInt64LE(end - 12));
  if (zip.readUInt32LE(end64) !== END_64) throw damaged();
  return Number(zip.readBigUInt64LE(end64 + 48));
}

/** The numbers of an entry that did not fit in 32 bits follow in an extra field, in a fixed order. */
function widen(numbers: number[], extra: Buffer): number[] {
  let at = 0;
  while (at + 4 <= extra.length && extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let taken = 0;
  return numbers.map((number) =>
    number === SEE_ZIP_64 ? Number(extra.readBigUInt64LE(at + 4 + 8 * taken++)) : number,
  );
}

function entryAt(zip: Buffer, at: number): [entry: ZipEntry, next: number] {
  const extraStart = at + 46 + zip.readUInt16LE(at + 28);
  const extraEnd = extraStart + zip.readUInt16LE(at + 30);
  const rawName = zip.subarray(at + 46, extraStart);
  const name = (isUtf8(rawName) ? rawName.toString() : iconv.decode(rawName, 'cp437')).replaceAll('\\', '/');
  const numbers = [24, 20, 42].map((field) => zip.readUInt32LE(at + field));
  const [size = 0, packedSize = 0, local = 0] = widen(numbers, zip.subarray(extraStart, extraEnd));

  function unpack(): Buffer {
    const method = zip.readUInt16LE(at + 10);
    if (zip.readUInt16LE(at + 8) & 1)
      throw new GistreeError('unreadable', 'it is protected by a password: unpack the zip first');
    if (method !== STORED && method !== DEFLATED) {
      throw new GistreeError(
        'unsupported_format',
        `it is packed with method ${method}, not deflate: unpack the zip first`,
      );
    }
    const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
    const packed = zip.subarray(start, start + packedSize);
    const bytes =
      method === STORED ? packed : inflateRawSync(packed, { maxOutputLength: size + 1, chunkSize: size + 64 });
    if (bytes.length !== size || crc32(bytes) !== zip.readUInt32LE(at + 16)) throw damaged();
    return bytes;
  }
  return [{ name, size, unpack: () => orDamaged(unpack) }, extraEnd + zip.readUInt16LE(at + 32)];
}

/** The files in a zip, without its folders. */
export function entriesIn(zip: Buffer): ZipEntry[] {
  return orDamaged(() => {
    const entries: ZipEntry[] = [];
    let at = directoryStart(zip);
    while (zip.readUInt32LE(at) === DIRECTORY_ENTRY) {
      const [entry, next] = entryAt(zip, at);
      if (entry.name && !entry.name.endsWith('/')) entries.push(entry);
      at = next;
    }
    if (![END, END_64].includes(zip.readUInt32LE(at))) throw damaged();
    return entries;
  });
}
