import { countWords, oneLine, splitSentences } from '@gistree/core';
import { blocksOf, LIST_ITEM } from '../own-words.ts';
import { SECTIONS } from '../render.ts';
import { type Stance, stanceOf, stanceOfLabel } from './cues.ts';

/** A paragraph or a list item, with what the layout around it says. */
export interface Passage {
  text: string;
  /** The subject that a heading or a bold label gives it. */
  title: string;
  /** The stance that a heading, a label or a line such as "I agree with:" gives it. */
  implied: Stance | undefined;
  /** Passages about one point share this. */
  group: number;
}

interface Section {
  depth: number;
  stance: Stance | undefined;
  title: string;
  /** Where it starts, and whether anything has been said in it. */
  index: number;
  isOpened: boolean;
  /** It repeats, or mimics, a section of the summary, and is no part of the debate. */
  isEcho: boolean;
}

const HEADING = /^\s*(?:(#{1,6})\s+(.*)|\*\*([^*\n]{1,120}[^*\n.!?])\*\*:?\s*)(?:\n|$)/;
const LABEL = /^(?:\*\*([^*\n]{1,80}?)(?::\*\*|\*\*\s*[:—–-]|\.\*\*)|([\p{L}\d #-]{3,30}):)\s+/u;
const TICK = /^\s*(?:\[[ x]\]|(?:\p{Extended_Pictographic}\uFE0F?|✓)+)?\s*/u;
/** Tables, rules, and lines that mimic a summary's own fields. */
const NOT_PROSE = /^\s*(?:\||[-=*_]{3,}\s*$|[*_]*(?:status|round)[*_: ]+(?:IN_PROGRESS|CONVERGED|FAILED|\d+)\W*$)/i;
const LONGEST_BLOCK = 4000;

export const plainText = (markdown: string): string =>
  oneLine(
    markdown.replace(/!?\[([^\][]*)\]\([^()]*\)/g, '$1').replace(/\*{2,3}|__|`+|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)/g, ''),
  );

/** "Concern 2: Cache invalidation" gives a stance and a subject; most labels give only one of them. */
function readLabel(label: string, isItem: boolean): Pick<Section, 'stance' | 'title'> {
  const words = plainText(label).replace(/^\P{L}*\d+[.)]\s*|^[^\p{L}\p{N}]+|[:.]$/gu, '');
  const [, kind = '', rest = ''] = /^([^:]*):\s*(.*)$/.exec(words) ?? [];
  if (stanceOfLabel(kind)) return { stance: stanceOfLabel(kind), title: rest };
  // An item under "Concerns" may be called "Schema design" and still be a concern.
  const stance = isItem && !/^\S+(?: #?\d+)?$/.test(words) ? undefined : stanceOfLabel(words);
  return { stance, title: stance ? '' : words };
}

function enter(sections: Section[], depth: number, heading: string, index: number): void {
  while ((sections.at(-1)?.depth ?? 0) >= depth) sections.pop();
  const outer = sections.findLast((section) => section.depth > 1);
  const isNumbered = /^\W*\d/.test(heading);
  const { stance, title } = readLabel(heading, isNumbered && outer?.stance !== undefined);
  const namesPoint = stance !== undefined || outer?.stance !== undefined || isNumbered;
  sections.push({
    depth,
    stance: stance ?? outer?.stance,
    title: namesPoint ? title : '',
    index,
    isOpened: false,
    isEcho: SECTIONS.some((name) => name === heading.trim()),
  });
}

export function passagesOf(content: string): Passage[] {
  const [passages, sections, blocks] = [[] as Passage[], [] as Section[], blocksOf(content)];
  let lead: Stance | undefined;
  for (const [index, whole] of blocks.entries()) {
    const [heading = '', hashes, hashed, bold] = HEADING.exec(whole) ?? [];
    if (heading) enter(sections, hashes?.length ?? 7, hashed ?? bold ?? '', index);
    const block = whole.slice(heading.length, LONGEST_BLOCK);
    const [isItem, section] = [LIST_ITEM.test(block), sections.at(-1)];
    if (!isItem) lead = undefined;
    if (!block.trim() || section?.isEcho || NOT_PROSE.test(block)) continue;
    const body = block.replace(LIST_ITEM, '').replace(TICK, '');
    const isDetail = isItem && /^\s{2,}/.test(block);
    const leadsList = !isItem && LIST_ITEM.test(blocks[index + 1] ?? '');
    // Only the first words under a titled heading make its point; the words before a list only introduce it.
    const inherits = !isDetail && (section?.title ? !section.isOpened : !leadsList);
    const inherited = inherits ? (lead ?? section?.stance) : isDetail ? undefined : lead;
    const [labelled = '', boldLabel, bareLabel = ''] = LABEL.exec(body) ?? [];
    const label = boldLabel ?? (countWords(bareLabel) <= 3 && stanceOfLabel(bareLabel) ? bareLabel : '');
    // "**I disagree.**" is a sentence in bold, not a label.
    const own =
      label && !/^(?:I|We|You)\b/.test(label) && !labelled.includes('.**')
        ? readLabel(label, isItem && inherited !== undefined)
        : undefined;
    passages.push({
      text: own ? body.slice(labelled.length) : body,
      title: own?.title || (section?.title ?? ''),
      implied: own?.stance ?? inherited,
      group: section?.title ? section.index : isDetail ? (passages.at(-1)?.group ?? index) : index,
    });
    if (section) section.isOpened = true;
    if (leadsList && /:\W*$/.test(body)) {
      const last = plainText(splitSentences(body).at(-1) ?? '');
      lead = stanceOf(last) ?? stanceOfLabel(last);
    }
  }
  return passages;
}
