import { posix } from 'node:path';
import {
  countTokens,
  formatCount,
  groupBy,
  ITEM_KINDS,
  joinQuotes,
  lettersOf,
  type MeetingRecord,
  sum,
} from '@gistree/core';
import { FILES, hubPath, INDEX, MOST_INDEX_ROWS } from './files.ts';
import { anchorsIn } from './links.ts';

const LIMITS = new Map([INDEX, ...Object.values(FILES)].map(({ path, limit }) => [path, limit]));
/** What every release writes. Older packets lack a file that was added since, and the index of a newer one links to it. */
const REQUIRED = [
  ...(['summary', 'speakers', 'topics', ...ITEM_KINDS, 'timeline', 'sentiment'] as const),
  ...(['mindmap', 'textMindmap', 'tasks', 'transcript'] as const),
].map((name) => FILES[name]);
const INDEX_FIELDS = ['Session', 'Date', 'Duration', 'Speakers', 'Total Tokens', 'Processed'];

interface Link {
  path: string;
  anchor: string;
}

interface Page {
  path: string;
  text: string;
  tokens: number;
  anchors: Set<string>;
  links: Link[];
}

const withoutEscapes = (markdown: string): string => markdown.replace(/\\./g, ' ');

const linksIn = (from: string, markdown: string): Link[] =>
  Array.from(withoutEscapes(markdown).matchAll(/\]\(([^)#\s]*)#?([^)\s]*)\)/g), ([, path, anchor = '']) => {
    return { path: path ? posix.join(posix.dirname(from), path) : from, anchor };
  });

function* checkPage(page: Page, pages: Map<string, Page>, sessionId: string): Generator<string> {
  const { path, text, tokens, links } = page;
  const limit = LIMITS.get(hubPath(path));
  if (!limit) return yield `${path} is a stray file`;
  if (tokens > limit) yield `${path} has ${formatCount(tokens)} tokens; its limit is ${formatCount(limit)}`;
  if (path === FILES.mindmap.path && !text.startsWith('mindmap\n')) yield `${path} is not a Mermaid mind map`;
  if (!path.endsWith('.md')) return;
  if (!text.includes(sessionId)) yield `${path} does not name its session`;
  if (path !== INDEX.path && !links.some((link) => link.path === INDEX.path)) yield `${path} has no link to the index`;
  if (/<(?!a id="[^"]*"><\/a>|\/a>|br>)[a-z!/?]/i.test(withoutEscapes(text))) yield `${path} holds live HTML`;
  for (const link of links) {
    const target = pages.get(link.path);
    if (!target) yield `${path} has a dead link to ${link.path}`;
    else if (link.anchor && !target.anchors.has(link.anchor))
      yield `${path} has a dead link to ${link.path}#${link.anchor}`;
  }
}

function* checkParts(hub: Page | undefined, parts: Page[]): Generator<string> {
  const linksTo = (from: Page | undefined, to: Page): boolean => !!from?.links.some(({ path }) => path === to.path);
  for (const [index, part] of parts.entries()) {
    if (!linksTo(hub, part)) yield `${part.path} is not listed by its hub`;
    for (const neighbour of [parts[index - 1], parts[index + 1]]) {
      if (neighbour && !linksTo(part, neighbour)) yield `${part.path} has no link to ${neighbour.path}`;
    }
  }
}

function* checkIndex({ text }: Page, others: Page[]): Generator<string> {
  for (const field of INDEX_FIELDS) if (!text.includes(`> **${field}:**`)) yield `the index has no ${field}`;
  const rows = new Map<string, number>();
  for (const [, path = '', tokens = ''] of text.matchAll(/\]\((\S+)\) ?\| ?([\d,]+) ?\| ?(?:COMPLETE|PARTIAL) ?\|/g)) {
    rows.set(posix.normalize(path), Number(tokens.replaceAll(',', '')));
  }
  for (const { path, tokens } of others) {
    const listed = rows.get(path);
    if (listed === undefined && (others.length < MOST_INDEX_ROWS || hubPath(path) === path)) {
      yield `the index has no row for ${path}`;
    } else if (listed !== undefined && listed !== tokens)
      yield `${path} has ${tokens} tokens; the index says ${listed}`;
  }
  const total = `${formatCount(sum(others.map(({ tokens }) => tokens)))} (across ${others.length} files)`;
  if (!text.includes(`**Total Tokens:** ${total}`)) yield `the index's total is not ${total}`;
}

function* checkAgainst(record: MeetingRecord, families: Map<string, Page[]>): Generator<string> {
  const linked = (from: string, to: string): Set<string> => {
    const links = (families.get(from) ?? []).flatMap((page) => page.links);
    return new Set(links.filter(({ path }) => hubPath(path) === to).map(({ anchor }) => anchor));
  };
  for (const kind of ITEM_KINDS) {
    const [out, back] = [
      linked(FILES[kind].path, FILES.transcript.path),
      linked(FILES.transcript.path, FILES[kind].path),
    ];
    for (const { id, evidence } of record[kind]) {
      if (!joinQuotes(record.utterances, evidence).every(({ utterance }) => out.has(`u${utterance}`)))
        yield `${id} has no link to the transcript`;
      if (!back.has(id.toLowerCase())) yield `the transcript has no link back to ${id}`;
    }
  }
  const index = families.get(INDEX.path)?.[0]?.text ?? '';
  if (/\| ?PARTIAL ?\|/.test(index) !== (record.status === 'partial'))
    yield "the index's statuses disagree with the record";
  const counts = {
    'Topics Detected': record.topics,
    'Action Items': record.actionItems,
    'Decisions Made': record.decisions,
  };
  for (const [name, { length }] of Object.entries(counts)) {
    if (!index.includes(`| ${name} | ${length} |`)) yield `the index's ${name} is not ${length}`;
  }

  const shown = lettersOf((families.get(FILES.transcript.path) ?? []).map(({ text }) => text).join(''));
  let position = 0;
  for (const [utterance, { text }] of record.utterances.entries()) {
    // Letter by letter, because a part may end inside an utterance.
    for (const letter of lettersOf(text)) {
      position = shown.indexOf(letter, position) + 1;
      if (!position) return yield `the transcript leaves out speech, by utterance ${utterance} at the latest`;
    }
  }
}

/** Names every fault in a packet's files, given by path. With the record, it also checks that they agree with it. */
export function checkPacket(files: ReadonlyMap<string, string>, record?: MeetingRecord): string[] {
  const pages = new Map<string, Page>();
  for (const path of [...files.keys()].sort()) {
    const text = files.get(path) ?? '';
    const links = path.endsWith('.md') ? linksIn(path, text) : [];
    pages.set(path, {
      path,
      text,
      links,
      tokens: countTokens(text),
      anchors: new Set(anchorsIn(withoutEscapes(text))),
    });
  }
  const index = pages.get(INDEX.path);
  if (!index) return ['the packet is unfinished: it has no index'];
  const sessionId = record?.sessionId ?? /\*\*Session:\*\* (\S+)/.exec(index.text)?.[1] ?? '';
  const families = groupBy(pages.values(), ({ path }) => hubPath(path));
  const required = REQUIRED.filter((file) => file !== FILES.sentiment || record?.sentiment);
  const faults = [
    ...required.filter(({ path }) => !pages.has(path)).map(({ path }) => `${path} is missing`),
    ...[...pages.values()].flatMap((page) => [...checkPage(page, pages, sessionId)]),
    ...[...families].flatMap(([hub, family]) => [
      ...checkParts(
        pages.get(hub),
        family.filter(({ path }) => path !== hub),
      ),
    ]),
    ...checkIndex(
      index,
      [...pages.values()].filter((page) => page !== index),
    ),
    ...(record ? checkAgainst(record, families) : []),
  ];
  return [...new Set(faults)];
}
