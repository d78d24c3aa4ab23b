import { at, GistreeError, sum } from '@gistree/core';
import type { Chart } from '../compose.ts';
import type { Layout } from '../schema.ts';
import { type Shown, viewsOf } from './fold.ts';
import { drawOrgChart } from './org-chart.ts';
import { drawPyramid } from './pyramid.ts';
import { drawRadialTree } from './radial-tree.ts';
import { drawSunburst } from './sunburst.ts';
import { CENTRE, element, escapeXml, MUTED, SLIDE, STAGE, text } from './svg.ts';
import { squeeze } from './text.ts';

const FONTS = 'Arial, Helvetica, "Liberation Sans", "DejaVu Sans", sans-serif';
const LEGEND = { y: 848, swatch: 16, gap: 26, mostLevels: 8 };

interface Drawing {
  body: string;
  /** How many entities it names. */
  count: number;
}

const levelsIn = ({ level, children }: Shown): number[] => [level, ...children.flatMap(levelsIn)];

/** Says which colour is which level, unless the labels say so themselves. */
function legendOf({ hierarchy }: Chart, root: Shown): string {
  const shown = new Set(levelsIn(root));
  const levels = hierarchy.level_map.filter(({ level_number }) => shown.has(level_number));
  if (
    levels.length > LEGEND.mostLevels ||
    levels.some(
      ({ level_number, level_name }) =>
        level_number === 1 && level_name === root.name && hierarchy.hierarchy_stats.max_width === 1,
    )
  )
    return '';
  const room = STAGE.width / levels.length - LEGEND.swatch - LEGEND.gap - 8;
  const labels = levels.map(({ level_name }) => squeeze(level_name, [16, 14], room, 20));
  const widths = labels.map(({ width }) => LEGEND.swatch + 8 + width + LEGEND.gap);
  const entries = levels.map(({ level_number }, index) => {
    const x = CENTRE.x - (sum(widths) - LEGEND.gap) / 2 + sum(widths.slice(0, index));
    const fill = at(hierarchy.rendering_hints.level_colors, level_number - 1);
    const swatch = element('rect', {
      x,
      y: LEGEND.y - LEGEND.swatch / 2,
      width: LEGEND.swatch,
      height: LEGEND.swatch,
      rx: 4,
      fill,
    });
    return swatch + text(at(labels, index), x + LEGEND.swatch + 8, LEGEND.y, { anchor: 'start', fill: MUTED });
  });
  return entries.join('\n');
}

/** Draws the fullest view that a layout can keep legible. */
const folding =
  (draw: (root: Shown) => string | null) =>
  (chart: Chart): Drawing => {
    for (const { root, count } of viewsOf(chart)) {
      const body = draw(root);
      if (body) return { body: `${body}\n${legendOf(chart, root)}`, count };
    }
    throw new GistreeError('internal', 'Even the smallest view of the hierarchy does not fit its picture');
  };

const LAYOUTS: Record<Layout, (chart: Chart) => Drawing> = {
  pyramid: (chart) => drawPyramid(chart, false),
  inverted_pyramid: (chart) => drawPyramid(chart, true),
  org_chart: folding(drawOrgChart),
  radial_tree: folding(drawRadialTree),
  sunburst: folding(drawSunburst),
};

/** A standalone SVG slide in the hierarchy's recommended layout. The same chart always gives the same bytes. */
export function drawChart(chart: Chart): string {
  const { hierarchy, subject, wording } = chart;
  const { body, count } = LAYOUTS[hierarchy.rendering_hints.recommended_layout](chart);
  const total = hierarchy.entities.length;
  const parts = [
    element('title', {}, escapeXml(subject)),
    element('rect', { ...SLIDE, fill: '#ffffff' }),
    text(squeeze(subject, [38, 32, 26], STAGE.width, 66, true), CENTRE.x, 54),
    body,
    count < total
      ? text(squeeze(wording.folded(count, total), [15], STAGE.width, 20), CENTRE.x, 878, { fill: MUTED })
      : '',
  ];
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${SLIDE.width} ${SLIDE.height}`,
    ...SLIDE,
    role: 'img',
    'font-family': FONTS,
  };
  return `${element('svg', attributes, `\n${parts.filter(Boolean).join('\n')}\n`)}\n`;
}
