import { createRequire } from 'node:module';
import type { Tiktoken } from 'tiktoken';
import { wholeCharacterEnd } from './words.ts';

// The pattern with which o200k_base cuts text before merging bytes. No token crosses its pieces, so each distinct
// piece is counted once, which is several times faster than encoding the text.
const LEAD = String.raw`[^\r\n\p{L}\p{N}]?`;
const UPPER = String.raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
const LOWER = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;
const SPACE = String.raw`\p{White_Space}`;
const CONTRACTION = "(?:'(?:[sSſtTmMdD]|[rRvV][eE]|[lL][lL]))?";
const PIECE = new RegExp(
  [
    `${LEAD}${UPPER}*${LOWER}+${CONTRACTION}`,
    `${LEAD}${UPPER}+${LOWER}*${CONTRACTION}`,
    String.raw`\p{N}{1,3}`,
    String.raw` ?[^${SPACE}\p{L}\p{N}]+[\r\n/]*`,
    String.raw`${SPACE}*[\r\n]+`,
    String.raw`${SPACE}+(?!\P{White_Space})`,
    `${SPACE}+`,
  ].join('|'),
  'gu',
);

/** tiktoken is quadratic on an unbroken run, so a longer one is counted in parts. No file that we write has one. */
const LONGEST_EXACT_RUN = 4000;
const MOST_REMEMBERED = 200_000;

/** The bundle has no node_modules, and says where its own copy is. */
const TIKTOKEN = (globalThis as { BUNDLED_TIKTOKEN?: string }).BUNDLED_TIKTOKEN ?? 'tiktoken';

const remembered = new Map<string, number>();
let encoding: Tiktoken | undefined;

/** A slice would keep the whole text that it came from in memory. Short ones are copied anyway. */
const copyOf = (slice: string): string => (slice.length < 13 ? slice : Buffer.from(slice).toString());

function countPiece(piece: string): number {
  // Loaded on first use: it takes a quarter of a second, and most commands count nothing.
  encoding ??= (createRequire(import.meta.url)(TIKTOKEN) as typeof import('tiktoken')).get_encoding('o200k_base');
  let tokens = 0;
  for (let from = 0, to = 0; from < piece.length; from = to) {
    to = wholeCharacterEnd(piece, from + LONGEST_EXACT_RUN);
    tokens += encoding.encode_ordinary(piece.slice(from, to)).length;
  }
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  if (piece.length < 200) remembered.set(copyOf(piece), tokens);
  return tokens;
}

function countPieces(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECE) ?? []) tokens += remembered.get(piece) ?? countPiece(piece);
  return tokens;
}

// Most of any text is words that came before. They are looked up where they stand, without making a string of each:
// a slot holds a word's length, its tokens and its code units, side by side in memory.
const [WORD_SLOTS, SLOT_SIZE] = [1 << 16, 16];
const LONGEST_WORD = SLOT_SIZE - 2;
const slots = new Uint16Array(WORD_SLOTS * SLOT_SIZE);

/** Text is copied here a stretch at a time, because an array is read several times faster than a string. */
const STRETCH = 1 << 15;
const stretchBytes = Buffer.alloc(2 * STRETCH);
const codes = new Uint16Array(stretchBytes.buffer, stretchBytes.byteOffset, STRETCH);

/** The tokens of `codes[from..to]`, which is a copy of the text from `offset` on. */
function countWord(text: string, offset: number, from: number, to: number, hash: number): number {
  const length = to - from;
  if (length > LONGEST_WORD) return countPieces(text.slice(offset + from, offset + to));
  const slot = ((hash ^ (hash >>> 16)) & (WORD_SLOTS - 1)) * SLOT_SIZE;
  let isKnown = slots[slot] === length;
  for (let index = 0; isKnown && index < length; index++) isKnown = slots[slot + 2 + index] === codes[from + index];
  if (!isKnown) {
    slots[slot + 1] = countPieces(text.slice(offset + from, offset + to));
    slots[slot] = length;
    for (let index = 0; index < length; index++) slots[slot + 2 + index] = codes[from + index] ?? 0;
  }
  return slots[slot + 1] ?? 0;
}

const [STARTS_AFTER_ALPHANUMERIC, STARTS_AFTER_VISIBLE] = [1, 2];
const [ALPHANUMERIC, VISIBLE] = [STARTS_AFTER_ALPHANUMERIC << 2, STARTS_AFTER_VISIBLE << 2];

/**
 * Two places where a piece surely starts, whatever lies around: at ASCII after an ASCII letter or digit, unless it is
 * another or an apostrophe; and at a space after a visible character of an alphabet's part of Unicode. A code unit's
 * two low bits say what it starts a piece after, and the next two say what it is.
 */
const TRAITS = new Uint8Array(1 << 16)
  .fill(STARTS_AFTER_ALPHANUMERIC, 0, 128)
  .fill(STARTS_AFTER_VISIBLE | STARTS_AFTER_ALPHANUMERIC, 32, 33)
  .fill(VISIBLE | STARTS_AFTER_ALPHANUMERIC, 33, 127)
  .fill(VISIBLE, 39, 40)
  .fill(VISIBLE | ALPHANUMERIC, 48, 58)
  .fill(VISIBLE | ALPHANUMERIC, 65, 91)
  .fill(VISIBLE | ALPHANUMERIC, 97, 123)
  .fill(VISIBLE, 0xa1, 0x1680);

/** The exact number of o200k_base tokens. Special tokens such as `<|endoftext|>` count as plain text. */
export function countTokens(text: string): number {
  let [tokens, offset] = [0, 0];
  for (let from = -1; from !== 0; offset += from) {
    const length = stretchBytes.write(text.slice(offset, offset + STRETCH), 'utf16le') / 2;
    let [hash, previous] = [0, 0];
    from = 0;
    for (let index = 0; index < length; index++) {
      const code = codes[index] ?? 0;
      const traits = TRAITS[code] ?? 0;
      if (traits & (previous >> 2)) {
        tokens += countWord(text, offset, from, index, hash);
        from = index;
        hash = 0;
      }
      hash = Math.imul(hash ^ code, 16_777_619);
      previous = traits;
    }
    if (offset + length === text.length && length - from <= LONGEST_WORD)
      return length ? tokens + countWord(text, offset, from, length, hash) : 0;
  }
  // What is left has a long run in which no piece surely starts.
  return tokens + countPieces(text.slice(offset));
}
