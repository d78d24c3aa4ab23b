import { at, floorIndex } from '@gistree/core';
import { type HierarchyPointNode, hierarchy, tree } from 'd3-hierarchy';
import { labelOf, type Shown } from './fold.ts';
import { anyTouch, around, type Box, CENTRE, CONNECTOR, element, figure, path, STAGE, text, touches } from './svg.ts';

const SIZES = [34, 26, 22, 19, 17, 15, 13];
/** In ems. */
const TEXT_WIDTHS = [11, 7.5, 16];
const STEPS = 360;

interface Ring {
  across: number;
  down: number;
}

/**
 * Maps a share of the way round to an angle, clockwise from the top. Wide labels need more of the ellipse where it runs
 * across than where it runs down, so the way is measured in labels, not in degrees.
 */
function spacingOf({ across, down }: Ring, width: number, height: number): (share: number) => number {
  const lengths = [0];
  for (let step = 0; step < STEPS; step++) {
    const angle = ((step + 0.5) / STEPS) * 2 * Math.PI;
    lengths.push(
      at(lengths, step) +
        Math.max(Math.abs(across * Math.cos(angle)) / width, Math.abs(down * Math.sin(angle)) / height),
    );
  }
  return (share) => {
    const length = (share % 1) * at(lengths, STEPS);
    const step = Math.min(STEPS - 1, floorIndex(lengths, length));
    return ((step + (length - at(lengths, step)) / (at(lengths, step + 1) - at(lengths, step))) / STEPS) * 2 * Math.PI;
  };
}

type Point = [x: number, y: number];
type Curve = [from: Point, bend: Point, to: Point];

/** A link that runs under a third card would seem to end there. */
function passesUnder([from, bend, to]: Curve, box: Box): boolean {
  const isInside = (share: number): boolean => {
    const [x = 0, y = 0] = [0, 1].map(
      (axis) =>
        (1 - share) ** 2 * at(from, axis) + 2 * share * (1 - share) * at(bend, axis) + share ** 2 * at(to, axis),
    );
    return touches(around(x, y, 0, 0), box, -3);
  };
  return !isInside(0) && !isInside(1) && [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8].some(isInside);
}

function attempt(
  nodes: HierarchyPointNode<Shown>[],
  size: number,
  ems: number,
  turn: number,
  isStrict: boolean,
): string | null {
  const cards = nodes.map((node) => {
    const label = labelOf(node.data, node.depth ? size : size * 1.15, size * ems);
    return { node, label, width: label.width + size * 0.9, height: label.height + size * 0.7 };
  });
  const outer = cards.filter(({ node }) => node.depth > 0);
  const [widths, heights] = [outer.map(({ width }) => width), outer.map(({ height }) => height)];
  const rings = at(nodes, 0).height;
  const ring = {
    across: Math.min((STAGE.width - Math.max(...widths)) / 2, rings * 260 + nodes.length * 30 + 100),
    down: (STAGE.height - Math.max(...heights)) / 2,
  };
  const mean = (numbers: number[]): number => numbers.reduce((all, number) => all + number) / numbers.length;
  const angleAt = spacingOf(ring, mean(widths) + 10, mean(heights) + 10);
  const isChain = nodes.length === rings + 1;
  const pointAt = (node: HierarchyPointNode<Shown>, depth = node.depth): Point => {
    // A chain winds outwards, or it would be a row.
    const angle = isChain ? 0.6 + depth * 1.1 + turn * 7 : angleAt(node.x + turn);
    const reach = depth ? (depth + 0.25) / (rings + 0.25) : 0;
    return [CENTRE.x + Math.sin(angle) * ring.across * reach, CENTRE.y - Math.cos(angle) * ring.down * reach];
  };
  const boxes = cards.map(({ node, width, height }) => around(...pointAt(node), width, height));
  if (anyTouch(boxes, 5) || at(boxes, 0).height > STAGE.height) return null;

  const guides = Array.from({ length: rings }, (_, index) => {
    const reach = (index + 1.25) / (rings + 0.25);
    return element('ellipse', {
      cx: CENTRE.x,
      cy: CENTRE.y,
      rx: ring.across * reach,
      ry: ring.down * reach,
      fill: 'none',
      stroke: '#d9e0ea',
    });
  });
  const curves = nodes.flatMap((node): Curve[] =>
    node.parent ? [[pointAt(node.parent), pointAt(node, node.depth - 0.55), pointAt(node)]] : [],
  );
  if (isStrict && curves.some((curve) => boxes.some((box) => passesUnder(curve, box)))) return null;
  const links = curves.map(([from, bend, to]) => {
    return element('path', { d: path`M${from[0]} ${from[1]}Q${bend[0]} ${bend[1]} ${to[0]} ${to[1]}`, ...CONNECTOR });
  });
  const figures = cards.map(({ node, label }, index) => {
    const shape = element('rect', { ...at(boxes, index), rx: size * 0.6, fill: node.data.fill });
    return figure(node.data.tooltip, shape, text(label, ...pointAt(node), { fill: node.data.ink }));
  });
  return [...guides, ...links, ...figures].join('\n');
}

/** Levels on rings around the root, with upright labels. Null when they cannot be kept apart. */
export function drawRadialTree(root: Shown): string | null {
  const layout = tree<Shown>()
    .size([1, 1])
    .separation((a, b) => (a.parent === b.parent ? 1 : 1.15) / a.depth);
  const nodes = layout(hierarchy(root)).descendants();
  for (const [size, isStrict] of [true, false].flatMap((strict) => SIZES.map((one) => [one, strict] as const))) {
    for (const ems of TEXT_WIDTHS) {
      for (const turn of [0, 0.02, 0.05, 0.11, 0.25]) {
        const drawn = attempt(nodes, size, ems, turn, isStrict);
        if (drawn) return drawn;
      }
    }
  }
  return null;
}
