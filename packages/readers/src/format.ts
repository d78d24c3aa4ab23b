import type { Limits, Options, Utterance } from '@gistree/core';

/** What a reader knows besides the content. */
export interface Context {
  path: string;
  options: Options;
  limits: Limits;
  /** Readers add to this. */
  warnings: string[];
  /** How many zips the file is inside, and what has been unpacked from the outermost. */
  zipDepth: number;
  unpacked: { bytes: number };
  /** The name that the file has in common with those of other days. */
  series?: string | undefined;
  /** The names behind a Slack export's user and channel ids. */
  slackNames?: ReadonlyMap<string, string>;
}

/** A decoded text file, or the text of a Word document. */
export interface Document extends Context {
  text: string;
  lines: string[];
  /** The first lines that are not blank, trimmed and cut short: enough to tell the format. */
  opening: string[];
  isWord: boolean;
}

/** An utterance of any length, perhaps empty. */
export interface Speech extends Utterance {
  /** Another person starts here, though the file does not say who. */
  opensTurn?: boolean;
  /** What stands before it in the conversation text, on a line of its own: headings, details, a list's mark. */
  above?: string | undefined;
}

export interface Heading {
  title?: string;
  date?: string;
  /** The line that gave the date, which may name its weekday. */
  dateLine?: string;
  /** The title to use when the file's name says nothing. */
  fallbackTitle?: string;
}

/** What a reader found. `transcriptOf` turns it into a transcript that keeps every invariant. */
export interface Draft extends Heading {
  speech: Speech[];
  /** Written messages keep their line breaks. Speech is put on one line. */
  isWritten?: boolean;
  /** The chat that ran beside a meeting. */
  isMeetingChat?: boolean;
  /** The file broke off, so the end is missing. */
  cutShort?: boolean;
  /** The file is the conversation text. `speech` is then final, and these are its offsets. */
  verbatim?: { text: string; offsets: number[] };
}

export interface TextFormat {
  detect(document: Document): boolean;
  read(document: Document): Draft;
}

/** A JSON file is a list of records: the elements of its array, its lines, or its one object. */
export interface JsonFormat {
  /** For records that each hold a conversation. */
  whole?: {
    detect(record: unknown): boolean;
    read(record: unknown, context: Context): Draft;
  };
  /** For records that together make one conversation. */
  rows?: {
    detect(record: unknown): boolean;
    read(records: unknown[], context: Context): Draft;
    /** Why to skip a file without speech, where that is normal. */
    whenEmpty?: string;
  };
}

export const said = (
  speaker: string | null,
  text: string,
  start: number | null = null,
  end: number | null = null,
): Speech => ({ speaker, start, end, text });

/** Whether at least `share` of the lines, and at least one, match. */
export function mostly(lines: readonly string[], pattern: RegExp, share: number): boolean {
  const matches = lines.filter((line) => pattern.test(line)).length;
  return matches > 0 && matches >= lines.length * share;
}
