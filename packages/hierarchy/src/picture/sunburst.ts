import { at, sum } from '@gistree/core';
import { type HierarchyRectangularNode, hierarchy, partition } from 'd3-hierarchy';
import { labelOf, type Shown } from './fold.ts';
import {
  around,
  type Box,
  CENTRE,
  CONNECTOR,
  element,
  figure,
  path,
  SMALLEST_TEXT,
  STAGE,
  text,
  touches,
} from './svg.ts';

const RADIUS = STAGE.height / 2 - 2;
const SIZES = [32, 26, 22, 19, 17, 15, 14, SMALLEST_TEXT];
/** The outermost ring, when its labels stand beside the circle. */
const THIN_RING = 44;
const CALLOUT = { gap: 46, width: STAGE.width / 2 - RADIUS - 56 };
const TURN = 2 * Math.PI;

/** Angles run clockwise from the top. */
interface Sector {
  node: HierarchyRectangularNode<Shown>;
  inner: number;
  outer: number;
  middle: number;
}

const pointAt = (angle: number, radius: number): [number, number] => [
  CENTRE.x + Math.sin(angle) * radius,
  CENTRE.y - Math.cos(angle) * radius,
];

function shapeOf({ node: { x0, x1, data }, inner, outer }: Sector): string {
  const arc = (from: number, to: number, radius: number): string => {
    const [x, y] = pointAt(to, radius);
    return path`A${radius} ${radius} 0 0 ${Number(to > from)} ${x} ${y}`;
  };
  const edge = (from: number, to: number, radius: number): string => {
    const [x, y] = pointAt(from, radius);
    return path`${x} ${y}` + arc(from, (from + to) / 2, radius) + arc((from + to) / 2, to, radius);
  };
  const hole = inner ? (x1 - x0 > TURN - 1e-6 ? 'M' : 'L') + edge(x1, x0, inner) : '';
  return element('path', {
    d: `M${edge(x0, x1, outer)}${hole}Z`,
    fill: data.fill,
    stroke: '#ffffff',
    'stroke-width': 2,
  });
}

/** Points along the edge of a turned rectangle about a place. */
function outlineOf([x, y]: [number, number], width: number, height: number, degrees: number): [number, number][] {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  const shares = [-0.5, -0.25, 0, 0.25, 0.5];
  return shares.flatMap((across) =>
    shares.flatMap((down): [number, number][] => {
      const [dx, dy] = [across * width, down * height];
      return [[x + dx * cos - dy * sin, y + dx * sin + dy * cos]];
    }),
  );
}

function holds({ node: { x0, x1 }, inner, outer }: Sector, [x, y]: [number, number]): boolean {
  const radius = Math.hypot(x - CENTRE.x, y - CENTRE.y);
  const angle = (Math.atan2(x - CENTRE.x, CENTRE.y - y) + TURN) % TURN;
  return radius <= outer - 2 && (!inner || (radius >= inner + 2 && angle >= x0 && angle <= x1));
}

/** Upright if possible, or else along the radius or the ring, and clear of the labels that are placed already. */
function labelInside(sector: Sector, largest: number, taken: Box[]): string | undefined {
  const { node, inner, outer, middle } = sector;
  const degrees = (middle * 180) / Math.PI;
  const upright = (angle: number): number => ((angle + 450) % 180) - 90;
  const place = pointAt(middle, inner && (inner + outer) / 2);
  const sizes = SIZES.filter((size) => size <= largest);
  const tries = [0, upright(degrees), upright(degrees - 90)].flatMap((turn) =>
    sizes.map((size) => ({ turn, size, worth: size - (turn ? 4.5 : 0) })),
  );
  for (const { turn, size } of tries.sort((a, b) => b.worth - a.worth)) {
    for (const ems of [18, 13, 10, 7.5, 5.5, 1]) {
      const label = labelOf(node.data, size, size * ems);
      const outline = outlineOf(place, label.width, label.height, turn);
      if ((turn && !inner) || !outline.every((point) => holds(sector, point))) continue;
      const [width = 0, height = 0] = [0, 1].map(
        (axis) => 2 * Math.max(...outline.map((point) => at(point, axis) - at(place, axis))),
      );
      const box = around(...place, width, height);
      if (taken.some((other) => touches(box, other, 0))) continue;
      taken.push(box);
      return text(label, ...place, { fill: node.data.ink, turn });
    }
  }
  return undefined;
}

/** Labels in a column beside the circle, each as near to its sector as the others allow, with a line to it. */
function calloutsOf(sectors: Sector[], side: 1 | -1, size: number): Map<Sector, string> | undefined {
  const ordered = side > 0 ? sectors : sectors.toReversed();
  const labels = ordered.map(({ node: { data } }) => labelOf(data, size, CALLOUT.width));
  const heights = labels.map(({ height }) => height + 7);
  if (sum(heights) > STAGE.height || labels.some(({ width }) => width > CALLOUT.width)) return undefined;
  const tops: number[] = [];
  for (const [index, { middle }] of ordered.entries()) {
    const wanted = pointAt(middle, RADIUS + 8)[1] - at(heights, index) / 2;
    const lowest = STAGE.y + STAGE.height - sum(heights.slice(index));
    tops.push(Math.min(lowest, Math.max(wanted, index ? at(tops, index - 1) + at(heights, index - 1) : STAGE.y)));
  }
  const x = CENTRE.x + side * (RADIUS + CALLOUT.gap);
  const callouts = ordered.map((sector, index): [Sector, string] => {
    const [from, elbow] = [pointAt(sector.middle, sector.outer), pointAt(sector.middle, RADIUS + 8)];
    const y = at(tops, index) + at(heights, index) / 2;
    // The line leaves the circle before it turns to its label.
    const clear = CENTRE.x + side * Math.sqrt(Math.max(0, (RADIUS + 26) ** 2 - (y - CENTRE.y) ** 2));
    const bend = side * (clear - elbow[0]) > 0 ? clear : elbow[0];
    const line = element('path', {
      d: path`M${from[0]} ${from[1]}L${elbow[0]} ${elbow[1]}L${bend} ${y}H${x - side * 6}`,
      ...CONNECTOR,
      'stroke-width': 1,
    });
    return [sector, line + text(at(labels, index), x, y, { anchor: side > 0 ? 'start' : 'end' })];
  });
  return new Map(callouts);
}

function attempt(nodes: HierarchyRectangularNode<Shown>[], isRimThin: boolean, hub: number): string | null {
  const rings = at(nodes, 0).height;
  const wide = isRimThin ? rings - 1 : rings;
  const room = isRimThin ? RADIUS - (wide ? THIN_RING : RADIUS * 0.42) : RADIUS;
  const edge = (depth: number): number => (depth > wide ? RADIUS : (room * (depth + hub)) / (wide + hub));
  const sectors = nodes.map((node): Sector => {
    return {
      node,
      inner: node.depth && edge(node.depth - 1),
      outer: edge(node.depth),
      middle: (node.x0 + node.x1) / 2,
    };
  });
  const [labels, taken] = [new Map<Sector, string>(), [] as Box[]];
  const largest = nodes.length > 12 ? 17 : 26;
  for (const sector of sectors) {
    const isOutside = isRimThin && sector.node.depth === rings;
    const label = isOutside ? undefined : labelInside(sector, sector.inner ? largest : 32, taken);
    if (label) labels.set(sector, label);
    else if (!isRimThin || sector.node.children) return null;
  }
  const outside = sectors.filter((sector) => !labels.has(sector)).sort((a, b) => a.middle - b.middle);
  for (const size of SIZES.filter((one) => one <= 19)) {
    const right = calloutsOf(
      outside.filter(({ middle }) => middle <= Math.PI),
      1,
      size,
    );
    const left = calloutsOf(
      outside.filter(({ middle }) => middle > Math.PI),
      -1,
      size,
    );
    if (!right || !left) continue;
    const all = new Map([...labels, ...right, ...left]);
    return sectors.map((sector) => figure(sector.node.data.tooltip, shapeOf(sector), all.get(sector) ?? '')).join('\n');
  }
  return null;
}

/** Each entity is a sector outside its parent's. Null when the labels do not fit. */
export function drawSunburst(root: Shown): string | null {
  const nodes = partition<Shown>().size([TURN, 1])(hierarchy(root).count()).descendants();
  for (const isRimThin of [false, true]) {
    for (const hub of [0.8, 1.1, 0.55]) {
      const drawn = attempt(nodes, isRimThin, hub);
      if (drawn) return drawn;
    }
  }
  return null;
}
