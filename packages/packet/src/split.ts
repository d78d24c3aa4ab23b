import { at, clip, countTokens, escapeMarkdown, plural, sum } from '@gistree/core';
import { INDEX, type PacketFile, partPath, type WrittenFile } from './files.ts';
import { anchorsIn, type Locate, link, relativePath, resolveLinks } from './links.ts';
import type { MeetingView } from './view.ts';

/** What a file is split between. */
export interface Entry {
  /** Markdown that starts with neither white space nor `/`: then no token spans two entries, and their counts add up. */
  text: string;
  /** What a hub calls it, as plain text. */
  label: string;
}

export interface Section {
  file: PacketFile;
  intro: string;
  entries: Entry[];
}

interface Block extends Entry {
  /** With every link at its longest. */
  tokens: number;
}

/** Room for a part's number and the links to its neighbours. */
const NAVIGATION_TOKENS = 80;

/** `compute`, run once for each path. All packets have the same few. */
function perPath<Value>(compute: (path: string) => Value): (path: string) => Value {
  const values = new Map<string, Value>();
  return (path) => {
    if (!values.has(path)) values.set(path, compute(path));
    return values.get(path) as Value;
  };
}

const longestPath = perPath((path) => partPath(path, 1));
const tokensOfPath = perPath(countTokens);

export const headingOf = ({ title, record }: MeetingView, name: string, navigation = ''): string =>
  `# ${name}: ${title}\n\n> Session ${record.sessionId} · ${link('Index', INDEX)}${navigation}`;

/** The most tokens that some text can have, wherever its links turn out to land. */
export const mostTokens = (text: string, { path }: PacketFile): number =>
  countTokens(`${resolveLinks(text, path, longestPath)}\n\n`);

/** Cuts an entry that is too long alone at spaces, but never inside a link or an anchor. */
function blocksOf({ text, label }: Entry, file: PacketFile, room: number): Block[] {
  const tokens = mostTokens(text, file);
  if (tokens <= room) return [{ text, label, tokens }];
  const words = text.match(/(?:\\.|\[(?:\\.|[^\]\\])*\]|<a id|\S)+\s*/g) ?? [];
  let [middle, length] = [0, 0];
  while (middle < words.length - 1 && length < text.length / 2) length += at(words, middle++).length;
  const halves = [words.slice(0, middle).join('').trimEnd(), `…${words.slice(middle).join('')}`];
  if (!middle) throw new Error(`An unbroken run does not fit ${file.path}`);
  return halves.flatMap((half) => blocksOf({ text: half, label }, file, room));
}

function splitSection(view: MeetingView, { file, intro, entries }: Section): Block[][] {
  if (!entries.length) return [[]];
  const room = file.limit - mostTokens(`${headingOf(view, file.title)}\n\n${intro}`, file) - NAVIGATION_TOKENS;
  const parts: Block[][] = [[]];
  let used = 0;
  for (const block of entries.flatMap((entry) => blocksOf(entry, file, room))) {
    if (used + block.tokens > room) {
      parts.push([]);
      used = 0;
    }
    at(parts, parts.length - 1).push(block);
    used += block.tokens;
  }
  return parts;
}

/** No token spans either end of a part's number, so a block's count changes just as those of its links' paths do. */
function writeBlock({ text, tokens }: Block, path: string, locate: Locate): Pick<Block, 'text' | 'tokens'> {
  let change = 0;
  const resolved = resolveLinks(text, path, (target, id) => {
    const home = locate(target, id);
    change += tokensOfPath(home) - tokensOfPath(longestPath(target));
    return home;
  });
  return { text: `${resolved}\n\n`, tokens: tokens + change };
}

function writePage(file: PacketFile, path: string, top: string, blocks: Block[], locate: Locate): WrittenFile {
  const pieces = [{ text: top, label: '', tokens: 0 }, ...blocks].map((block, index) => {
    const isLast = index === blocks.length;
    if (index > 0 && !isLast) return writeBlock(block, path, locate);
    const text = resolveLinks(block.text, path, locate) + (isLast ? '\n' : '\n\n');
    return { text, tokens: countTokens(text) };
  });
  return { file, path, text: pieces.map(({ text }) => text).join(''), tokens: sum(pieces.map(({ tokens }) => tokens)) };
}

function writeSplit(view: MeetingView, { file, intro }: Section, parts: Block[][], locate: Locate): WrittenFile[] {
  const toPart = (text: string, index: number): string =>
    `[${text}](${relativePath(file.path, partPath(file.path, index + 1))})`;
  const pages = parts.map((blocks, index) => {
    const navigation = [
      link('All parts', file),
      ...(index > 0 ? [toPart('Previous', index - 1)] : []),
      ...(index < parts.length - 1 ? [toPart('Next', index + 1)] : []),
    ];
    const top = headingOf(view, `${file.title}, part ${index + 1} of ${parts.length}`, ` · ${navigation.join(' · ')}`);
    return writePage(file, partPath(file.path, index + 1), top, blocks, locate);
  });

  const writeHub = (labelLength: number): WrittenFile => {
    const rows = parts.map((blocks, index) => {
      const ends = new Set([at(blocks, 0), at(blocks, blocks.length - 1)].map(({ label }) => clip(label, labelLength)));
      const covers = labelLength > 1 ? `: ${[...ends].map(escapeMarkdown).join(' → ')}` : '';
      return `- ${toPart(`Part ${index + 1}`, index)} (${plural(at(pages, index).tokens, 'token')})${covers}`;
    });
    return writePage(file, file.path, [headingOf(view, file.title), intro, rows.join('\n')].join('\n\n'), [], locate);
  };
  const hub = [120, 24].map(writeHub).find(({ tokens }) => tokens <= file.limit) ?? writeHub(1);
  return [hub, ...pages];
}

/** Writes each section within its limit: as one file, or as numbered parts with a hub. Nothing is dropped. */
export function writeSections(view: MeetingView, sections: Section[]): WrittenFile[] {
  const split = sections.map((section) => ({ section, parts: splitSection(view, section) }));
  const homes = new Map<string, string>();
  for (const { section, parts } of split.filter(({ parts }) => parts.length > 1)) {
    const { path } = section.file;
    parts.forEach((blocks, index) => {
      for (const id of blocks.flatMap(({ text }) => anchorsIn(text)))
        homes.set(`${path}#${id}`, partPath(path, index + 1));
    });
  }
  const locate: Locate = (path, id) => homes.get(`${path}#${id}`) ?? path;

  return split.flatMap(({ section, parts }) => {
    const { file, intro } = section;
    if (parts.length > 1) return writeSplit(view, section, parts, locate);
    return writePage(file, file.path, `${headingOf(view, file.title)}\n\n${intro}`, at(parts, 0), locate);
  });
}
