import { at, sum } from '@gistree/core';
import { labelOf, type Shown } from './fold.ts';
import { CENTRE, CONNECTOR, element, figure, path, SMALLEST_TEXT, STAGE, text } from './svg.ts';
import type { Label } from './text.ts';

/** In the chart's own units, which are then scaled to the slide. */
const [SIZE, PADDING, GAP, ROW_GAP, LIST_GAP, INDENT] = [16, 8, 14, 44, 7, 20];
const TEXT_WIDTHS = [260, 200, 160, 130, 100];
const LARGEST_SCALE = 2.2;

interface Card {
  shown: Shown;
  label: Label;
  depth: number;
  children: Card[];
  /** It and all below it, parents first. */
  family: Card[];
}

/** A part of the chart. It is drawn from its left edge, and `stem` is where the line from above meets it. */
interface Block {
  width: number;
  bottom: number;
  stem: number;
  draw(x: number): string;
}

/** Cards stand in rows down to `listDepth`; from there on they hang in lists, of about `rows` cards each. */
interface Plan {
  listDepth: number;
  rows: number;
}

const line = (d: string): string => element('path', { d, ...CONNECTOR });

function box({ shown, label }: Card, x: number, y: number, width: number, height: number): string {
  const rectangle = element('rect', { x, y, width, height, rx: 7, fill: shown.fill });
  return figure(shown.tooltip, rectangle, text(label, x + width / 2, y + height / 2, { fill: shown.ink }));
}

/** Cards one under another, each indented below its parent, on a spine that starts at `spineTop`. */
function listOf(cards: Card[], top: number, spineTop: number, least = 0): Block {
  const first = at(cards, 0).depth;
  const indentOf = ({ depth }: Card): number => (depth - first + 1) * INDENT;
  const all = ([] as Card[]).concat(...cards.map(({ family }) => family));
  const width = Math.max(least, ...all.map((card) => indentOf(card) + card.label.width + 2 * PADDING));
  const draw = (x: number): string => {
    const spines = new Map([[first, spineTop]]);
    let y = top;
    return all
      .map((card) => {
        const [left, height, from] = [x + indentOf(card), card.label.height + 1.5 * PADDING, y];
        y += height + LIST_GAP;
        spines.set(card.depth + 1, from + height);
        const hook = line(path`M${left - INDENT / 2} ${spines.get(card.depth) ?? 0}V${from + height / 2}H${left}`);
        return hook + box(card, left, from, x + width - left, height);
      })
      .join('\n');
  };
  const bottom = top + sum(all.map(({ label }) => label.height + 1.5 * PADDING + LIST_GAP)) - LIST_GAP;
  return { width, bottom, stem: INDENT / 2, draw };
}

/** Parts siblings into lists of about equal length. */
function columnsOf(cards: Card[], rows: number): Card[][] {
  const sizes = cards.map((card) => card.family.length);
  const length = Math.ceil(sum(sizes) / Math.max(1, Math.ceil(sum(sizes) / rows)));
  const columns: Card[][] = [];
  let used = Infinity;
  for (const [index, card] of cards.entries()) {
    if (used + at(sizes, index) / 2 > length) {
      columns.push([]);
      used = 0;
    }
    columns.at(-1)?.push(card);
    used += at(sizes, index);
  }
  return columns;
}

function arrange(root: Card, { listDepth, rows }: Plan): Block {
  const rowOf = (depth: number): Label[] =>
    root.family.filter((card) => card.depth === depth).map(({ label }) => label);
  const sizes = Array.from({ length: listDepth }, (_, depth) => ({
    width: Math.max(70, ...rowOf(depth).map(({ width }) => width)) + 2 * PADDING + (depth ? 0 : 24),
    height: Math.max(...rowOf(depth).map(({ height }) => height)) + 2.5 * PADDING,
  }));

  function blockOf(card: Card, top: number): Block {
    const { width: own, height } = at(sizes, card.depth);
    const [foot, bus, next] = [top + height, top + height + ROW_GAP / 2, top + height + ROW_GAP];
    const columns = card.depth + 1 === listDepth ? columnsOf(card.children, rows) : [];
    if (!card.children.length || columns.length === 1) {
      const list = card.children.length ? listOf(card.children, foot + 1.5 * LIST_GAP, foot, own) : undefined;
      const width = Math.max(own, list?.width ?? 0);
      const draw = (x: number): string => `${list?.draw(x) ?? ''}\n${box(card, x, top, width, height)}`;
      return { width, bottom: list?.bottom ?? foot, stem: width / 2, draw };
    }
    const blocks = columns.length
      ? columns.map((column) => listOf(column, next - 8, bus))
      : card.children.map((child) => blockOf(child, next));
    const offsets = blocks.map((_, index) => sum(blocks.slice(0, index).map(({ width }) => width + GAP)));
    const stems = blocks.map(({ stem }, index) => at(offsets, index) + stem);
    const span = sum(blocks.map(({ width }) => width + GAP)) - GAP;
    const centre = columns.length ? span / 2 : (at(stems, 0) + at(stems, stems.length - 1)) / 2;
    // A parent that is nearly above a child stands right above it, so that the line has no kink.
    const middle = stems.find((stem) => Math.abs(stem - centre) < 30) ?? centre;
    const shift = Math.max(0, own / 2 - middle);
    const draw = (left: number): string => {
      const x = left + shift;
      const drops = columns.length ? [] : stems.map((stem) => path`M${x + stem} ${bus}V${next}`);
      const ends = [Math.min(middle, ...stems), Math.max(middle, ...stems)].map((end) => x + end);
      const lines = line(path`M${x + middle} ${foot}V${bus}M${at(ends, 0)} ${bus}H${at(ends, 1)}` + drops.join(''));
      const below = blocks.map((block, index) => block.draw(x + at(offsets, index)));
      return [lines, box(card, x + middle - own / 2, top, own, height), ...below].join('\n');
    };
    const bottom = Math.max(...blocks.map((block) => block.bottom));
    return { width: shift + Math.max(span, middle + own / 2), bottom, stem: shift + middle, draw };
  }
  return blockOf(root, 0);
}

/** Tries several arrangements, and takes the one with the largest text. Null if even that is too small to read. */
export function drawOrgChart(root: Shown): string | null {
  let best: { block: Block; scale: number; worth: number } | undefined;
  for (const width of TEXT_WIDTHS) {
    const cardOf = (shown: Shown, depth: number): Card => {
      const label = labelOf(shown, SIZE, depth ? width : 420);
      const children = shown.children.map((child) => cardOf(child, depth + 1));
      const card: Card = { shown, label, depth, children, family: [] };
      card.family = [card].concat(...children.map(({ family }) => family));
      return card;
    };
    const top = cardOf(root, 0);
    const cards = top.family;
    const smallest = Math.min(...cards.map(({ label }) => label.lines.at(-1)?.size ?? SIZE));
    const depths = Math.max(...cards.map(({ depth }) => depth)) + 1;
    for (let listDepth = depths; listDepth > 0; listDepth--) {
      // Rows show rank better than lists do, so they are worth somewhat smaller text.
      const worthAt = (scale: number): number =>
        Math.min(scale, 1.35) * 0.88 ** (depths - listDepth) * (listDepth === 1 ? 0.85 : 1);
      const beatsBest = (scale: number): boolean => worthAt(scale) > (best?.worth ?? 0) * 1.02;
      if (!beatsBest(LARGEST_SCALE)) break;
      for (const rows of listDepth === depths
        ? [Infinity]
        : [Infinity, ...[16, 11, 7, 4].filter((most) => most < cards.length - 1)]) {
        const block = arrange(top, { listDepth, rows });
        const scale = Math.min(STAGE.width / block.width, STAGE.height / block.bottom, LARGEST_SCALE);
        if (smallest * scale >= SMALLEST_TEXT && beatsBest(scale)) best = { block, scale, worth: worthAt(scale) };
      }
    }
  }
  if (!best) return null;
  const { block, scale } = best;
  const spare = STAGE.height - block.bottom * scale;
  const transform = `${path`translate(${CENTRE.x - (block.width * scale) / 2} ${STAGE.y + spare * 0.4})`} scale(${scale.toFixed(4)})`;
  return element('g', { transform }, block.draw(0));
}
