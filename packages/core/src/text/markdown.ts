import { oneLine } from './words.ts';

const MARKUP = /[\\`*[\]<>|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|#(?=#*$)|!$/gu;
const BLOCK_START = /^(?:[#+=/-]|\d+(?=[.)](?: |$)))/;
/** Most speech is such a line, which needs nothing done. */
const PLAIN = /^[A-Za-z](?: ?[A-Za-z0-9,.?'’:;()-]){0,799}$/;
const UNBROKEN_RUN = /\S{800}(?=\S)/gu;

/**
 * Any text as one line of Markdown that shows that text and nothing else, wherever it stands: alone, in a heading, a
 * link or a table. A very long unbroken run gets spaces, so that it can be counted and split.
 */
export function escapeMarkdown(text: string): string {
  if (PLAIN.test(text)) return text;
  let line = oneLine(text.toWellFormed().replace(/(?![\s\u0085])\p{Cc}/gu, '\uFFFD'));
  if (line.length > 800) line = line.replace(/\S{801,}/g, (run) => run.replace(UNBROKEN_RUN, '$& '));
  return line.replace(MARKUP, '\\$&').replace(BLOCK_START, (start) => (/\d/.test(start) ? `${start}\\` : `\\${start}`));
}
