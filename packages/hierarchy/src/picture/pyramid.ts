import { at, clip, groupBy, sum } from '@gistree/core';
import { inkOn } from '../colours.ts';
import type { Chart } from '../compose.ts';
import type { Entity } from '../schema.ts';
import { CENTRE, element, figure, MUTED, path, SMALLEST_TEXT, STAGE, text } from './svg.ts';
import { fits, type Label, squeeze, stack, wrap } from './text.ts';

const MOST_BANDS = 14;
const MOST_NAMES = 30;
const GAP = 5;
const PANEL = '#f2f4f8';
const SIZES = [28, 25, 22, 20, 18, 16, 15];
const SIDE_SIZES = [24, 22, 20, 18, 16, 15, 14, SMALLEST_TEXT];
/** The pyramid's base, alone and with words beside it. */
const BASES = { alone: 1180, beside: 880 };

interface Band {
  /** Inside the band if it fits, and otherwise beside it. */
  heading: string;
  /** Beside the band. */
  caption?: string;
  names: string[];
  tooltip: string;
  fill: string;
  /** How many entities it stands for without naming them. */
  hidden: number;
}

function bandsOf({ hierarchy, captions, wording }: Chart): Band[] {
  const byLevel = groupBy(hierarchy.entities, ({ level }) => level);
  const isLadder = hierarchy.hierarchy_stats.max_width === 1;
  const nameOf = ({ entity_id, name }: Entity, isAlone: boolean): string => {
    const caption = captions.get(entity_id);
    // A short name stays on one line.
    return isAlone
      ? clip(caption ? `${name}: ${caption}` : name, 300)
      : clip(name, 110).replaceAll(' ', name.length < 22 ? '\u00a0' : ' ');
  };
  const bands = hierarchy.level_map.map(({ level_number: level, level_name, description }): Band => {
    const entities = byLevel.get(level) ?? [];
    const [only] = entities;
    const common = {
      tooltip: `${level_name}: ${description}`,
      fill: at(hierarchy.rendering_hints.level_colors, level - 1),
      hidden: 0,
    };
    if (only && entities.length === 1 && (isLadder || only.name === level_name)) {
      return { ...common, heading: only.name, caption: captions.get(only.entity_id), names: [] };
    }
    return { ...common, heading: level_name, names: entities.map((entity) => nameOf(entity, entities.length === 1)) };
  });
  if (bands.length <= MOST_BANDS) return bands;
  const hidden = hierarchy.entities.filter(({ level }) => level >= MOST_BANDS).length;
  const more = wording.more(hidden);
  return [
    ...bands.slice(0, MOST_BANDS - 1),
    { heading: more, tooltip: more, names: [], fill: at(bands, bands.length - 1).fill, hidden },
  ];
}

/** As many names as fit, and a count of the rest. */
function listIn(
  names: string[],
  width: number,
  height: number,
  more: (count: number) => string,
): { label: Label; hidden: number } {
  const listed = (count: number): string =>
    [...names.slice(0, count), ...(count < names.length ? [more(names.length - count)] : [])].join('\u00a0· ');
  const whole =
    names.length <= MOST_NAMES * 1.5
      ? SIDE_SIZES.slice(0, -2).map((size) => wrap(listed(names.length), size, width))
      : [];
  const label = whole.find((one) => fits(one, width, height));
  if (label) return { label, hidden: 0 };
  if (names.length === 1) return { label: squeeze(at(names, 0), SIDE_SIZES, width, height), hidden: 0 };
  let count = Math.min(names.length, MOST_NAMES);
  while (count > 0 && !fits(wrap(listed(count), 16, width), width, height)) count--;
  return { label: wrap(listed(count), 16, width), hidden: names.length - count };
}

/** Level 1 is at the top either way: at the tip of a pyramid, or on the wide side of an inverted one. */
export function drawPyramid(chart: Chart, isInverted: boolean): { body: string; count: number } {
  const bands = bandsOf(chart);
  // The band at the tip is taller, because it is narrow.
  const weights = bands.map((_, index) =>
    index === (isInverted ? bands.length - 1 : 0) ? Math.min(2.3, 0.9 + bands.length * 0.2) : 1,
  );
  const edges = [0, ...weights.map((_, index) => STAGE.height * (sum(weights.slice(0, index + 1)) / sum(weights)))];
  const widthAt = (y: number, base: number): number => base * (isInverted ? 1 - y / STAGE.height : y / STAGE.height);

  /** The heading sits in the middle of its band, or else against the band's wide edge. */
  function headingIn(
    index: number,
    base: number,
    words = at(bands, index).heading,
  ): { label: Label; y: number } | undefined {
    const [top, bottom] = [at(edges, index), at(edges, index + 1) - GAP];
    for (const size of SIZES.filter((one) => one <= 34 - bands.length * 1.4 || one <= 18)) {
      for (const ems of [60, 30, 18, 12, 8, 1]) {
        const label = wrap(clip(words, 110), size, size * ems, true);
        const slack = (bottom - top - label.height) / 2 - 4;
        const isTip = at(weights, index) > 1;
        for (const shift of isTip ? [slack * 0.6, slack] : [0]) {
          const y = (top + bottom) / 2 + (isInverted ? -shift : shift);
          const narrowest = widthAt(y + (isInverted ? label.height : -label.height) / 2, base);
          if (slack >= 0 && label.width + 8 <= narrowest) return { label, y };
        }
      }
    }
    return undefined;
  }

  const isAlone = bands.every(
    ({ caption, names }, index) => !caption && !names.length && headingIn(index, BASES.alone),
  );
  const base = isAlone ? BASES.alone : BASES.beside;
  const middle = isAlone ? CENTRE.x : STAGE.x + base / 2;
  const [sideLeft, right] = [STAGE.x + base + 24, STAGE.x + STAGE.width];
  let hidden = sum(bands.map((band) => band.hidden));
  const figures = bands.map((band, index) => {
    const [from, to] = [at(edges, index), at(edges, index + 1) - GAP];
    const [top, bottom, upper, lower] = [STAGE.y + from, STAGE.y + to, widthAt(from, base) / 2, widthAt(to, base) / 2];
    const heading = headingIn(index, base);
    const inside = heading ?? headingIn(index, base, String(index + 1));
    const parts = [
      element('path', {
        d: path`M${middle - upper} ${top}H${middle + upper}L${middle + lower} ${bottom}H${middle - lower}Z`,
        fill: band.fill,
      }),
      inside ? text(inside.label, middle, STAGE.y + inside.y, { fill: inkOn(band.fill) }) : '',
    ];
    if (isAlone) return figure(band.tooltip, ...parts);
    const [width, height] = [right - sideLeft - 16, to - from - 6];
    const isShared = band.caption !== undefined || band.names.length > 0;
    const title = heading
      ? stack()
      : squeeze(band.heading, [20, 17, 15], width, isShared ? Math.max(19, height / 2) : height, true);
    const list = listIn(band.caption ? [band.caption] : band.names, width, height - title.height, chart.wording.more);
    hidden += list.hidden;
    const panel = path`M${middle + upper + GAP * 1.3} ${top}H${right}V${bottom}H${middle + lower + GAP * 1.3}Z`;
    const words = text(stack(title, list.label), sideLeft, (top + bottom) / 2, {
      anchor: 'start',
      fill: band.caption ? MUTED : undefined,
    });
    return figure(band.tooltip, element('path', { d: panel, fill: PANEL }), ...parts, words);
  });
  return { body: figures.join('\n'), count: chart.hierarchy.entities.length - hidden };
}
