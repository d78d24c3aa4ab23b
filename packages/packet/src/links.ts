import type { PacketFile } from './files.ts';

// Which part of a split file holds an anchor is known only after every file is split, so a link's target starts as a
// placeholder. Escaped speech has no control characters, and cannot forge one.
const MARK = '\u0001';
const PLACEHOLDER = new RegExp(`${MARK}([^#]+)#([^${MARK}]*)${MARK}`, 'g');

/** Gives the path of the file, or of the part of it, that holds an anchor. */
export type Locate = (path: string, anchor: string) => string;

export const link = (text: string, { path }: PacketFile, anchor = ''): string =>
  `[${text}](${MARK}${path}#${anchor}${MARK})`;

export const anchor = (id: string): string => `<a id="${id}"></a>`;

export const anchorsIn = (text: string): string[] =>
  Array.from(text.matchAll(/<a id="([^"]+)"><\/a>/g), ([, id]) => String(id));

/** A packet's files lie at most one folder deep. */
export function relativePath(from: string, to: string): string {
  const folder = from.slice(0, from.indexOf('/') + 1);
  if (to.startsWith(folder)) return `./${to.slice(folder.length)}`;
  return `../${to}`;
}

export function resolveLinks(text: string, from: string, locate: Locate): string {
  if (!text.includes(MARK)) return text;
  return text.replace(PLACEHOLDER, (_, path: string, id: string) =>
    id ? `${relativePath(from, locate(path, id))}#${id}` : relativePath(from, path),
  );
}
