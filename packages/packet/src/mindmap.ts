import { clip, countTokens } from '@gistree/core';
import { FILES, type PacketFile, type WrittenFile } from './files.ts';
import { isSure } from './sections/items.ts';
import type { MeetingView } from './view.ts';

const LABEL_CHARACTERS = 80;

interface Branch {
  label: string;
  children: Branch[];
}

const branch = (text: string, children: Branch[] = []): Branch => ({
  label: clip(text.toWellFormed().replace(/\p{Cc}/gu, ' '), LABEL_CHARACTERS) || '…',
  children,
});

/** Topics, then what was decided and promised in each or, where nothing was, its steps. */
function mapOf(view: MeetingView): Branch {
  const topics = view.record.topics.map(({ title }, index) => {
    const settled = (view.itemsByTopic.get(index) ?? [])
      .filter(({ kind, item }) => (kind === 'decisions' || kind === 'actionItems') && isSure(item))
      .map(({ kind, item }) => `${kind === 'decisions' ? 'Decided' : 'To do'} – ${item.text}`);
    const steps = (view.leavesByTopic.get(index) ?? [])
      .map(({ headline }) => headline)
      .filter((step) => step !== title);
    return branch(
      title,
      (settled.length || steps.length < 2 ? settled : steps).map((label) => branch(label)),
    );
  });
  return branch(view.record.title, topics);
}

/** Mermaid reads almost any ASCII punctuation as syntax. Only marks that follow a letter inside a sentence are safe. */
const mermaidLabel = (label: string): string =>
  label.replace(/(?<=\p{L})[,.'?-]|([!-/:-@[-`{-~])/gu, (mark, unsafe) => (unsafe ? `#${mark.charCodeAt(0)};` : mark));

function asMermaid(root: Branch): string {
  let count = 0;
  const lines = ({ label, children }: Branch, depth: number): string[] => [
    `${'  '.repeat(depth)}n${count++}["${mermaidLabel(label)}"]`,
    ...children.flatMap((child) => lines(child, depth + 1)),
  ];
  return `mindmap\n${lines(root, 1).join('\n')}\n`;
}

function asText(root: Branch): string {
  const lines = ({ children }: Branch, indent: string): string[] =>
    children.flatMap((child, index) => {
      const isLast = index === children.length - 1;
      return [
        `${indent}${isLast ? '`--' : '|--'} ${child.label}`,
        ...lines(child, indent + (isLast ? '    ' : '|   ')),
      ];
    });
  return `${[root.label, ...lines(root, '')].join('\n')}\n`;
}

function keepFirst({ label, children }: Branch, most: number): Branch {
  const rest = children.length - most;
  return { label, children: rest > 0 ? [...children.slice(0, most), branch(`… ${rest} more`)] : children };
}

/** Ever smaller maps: the deepest level thins out and goes, and then the topics do. */
function* prunings(root: Branch): Generator<Branch> {
  for (const most of [Infinity, 6, 2])
    yield { ...root, children: root.children.map((topic) => keepFirst(topic, most)) };
  const topics = { ...root, children: root.children.map(({ label }) => ({ label, children: [] })) };
  for (let most = topics.children.length; most >= 0; most = Math.ceil(most * 0.8) - 1) yield keepFirst(topics, most);
}

function fit(file: PacketFile, root: Branch, draw: (root: Branch) => string): WrittenFile {
  for (const pruned of prunings(root)) {
    const text = draw(pruned);
    const tokens = countTokens(text);
    if (tokens <= file.limit) return { file, path: file.path, text, tokens };
  }
  throw new Error(`The title alone does not fit ${file.path}`);
}

export function writeMindmaps(view: MeetingView): WrittenFile[] {
  const root = mapOf(view);
  return [fit(FILES.mindmap, root, asMermaid), fit(FILES.textMindmap, root, asText)];
}
