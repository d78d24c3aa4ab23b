import { INK } from '../colours.ts';
import { type Label, LINE_HEIGHT } from './text.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A 16:9 slide, and the part of it between the title and the legend. */
export const SLIDE = { width: 1600, height: 900 };
export const STAGE: Box = { x: 40, y: 104, width: 1520, height: 716 };
export const CENTRE = { x: STAGE.x + STAGE.width / 2, y: STAGE.y + STAGE.height / 2 };
export const SMALLEST_TEXT = 13;
export const MUTED = '#4a5568';
export const CONNECTOR = { fill: 'none', stroke: '#8b97a8', 'stroke-width': 1.5 };

export const escapeXml = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ')
    .replace(/[&<>"]/g, (mark) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt' }[mark] ?? 'quot'};`);

const short = (number: number): string => String(Math.round(number * 100) / 100);

/** Path data or a transform, with its numbers rounded. */
export const path = (parts: TemplateStringsArray, ...numbers: number[]): string =>
  String.raw(parts, ...numbers.map(short));

/** `content` is markup; attributes are escaped here. */
export function element(
  name: string,
  attributes: Record<string, string | number | undefined>,
  content?: string,
): string {
  const written = Object.entries(attributes).map(([key, value]) => {
    return value === undefined ? '' : ` ${key}="${typeof value === 'number' ? short(value) : escapeXml(value)}"`;
  });
  return `<${name}${written.join('')}${content === undefined ? '/>' : `>${content}</${name}>`}`;
}

export interface Setting {
  fill?: string;
  anchor?: 'start' | 'middle' | 'end';
  /** Clockwise, in degrees, about the label's place. */
  turn?: number;
}

/** A label whose middle is at height `y`. */
export function text(
  { lines, height }: Label,
  x: number,
  y: number,
  { fill = INK, anchor = 'middle', turn }: Setting = {},
): string {
  let top = y - height / 2;
  const smallest = Math.min(...lines.map((line) => line.size));
  // The space that parts lines, for those who copy the text, counts as part of the line before it.
  const nudge = smallest * 0.28 * { start: 0, middle: 0.5, end: 1 }[anchor];
  const spans = lines.map(({ text, size, isBold }, index) => {
    const baseline = top + size * 0.96;
    top += size * LINE_HEIGHT;
    return element(
      'tspan',
      {
        x: index < lines.length - 1 ? x + nudge : x,
        y: baseline,
        'font-size': size,
        'font-weight': isBold ? 'bold' : undefined,
      },
      escapeXml(text),
    );
  });
  const transform = turn ? path`rotate(${turn} ${x} ${y})` : undefined;
  return lines.length
    ? element('text', { fill, 'font-size': smallest, 'text-anchor': anchor, transform }, spans.join(' '))
    : '';
}

/** A shape with its label, and the words that a pointer shows. */
export const figure = (tooltip: string, ...parts: string[]): string =>
  element('g', { class: 'entity' }, element('title', {}, escapeXml(tooltip)) + parts.join(''));

export const around = (x: number, y: number, width: number, height: number): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

export const touches = (a: Box, b: Box, gap: number): boolean =>
  a.x < b.x + b.width + gap && b.x < a.x + a.width + gap && a.y < b.y + b.height + gap && b.y < a.y + a.height + gap;

export const anyTouch = (boxes: readonly Box[], gap: number): boolean =>
  boxes.some((box, index) => boxes.some((other, place) => place < index && touches(box, other, gap)));
