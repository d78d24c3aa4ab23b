import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildHierarchy, drawChart, LAYOUTS } from '@gistree/hierarchy';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { ROOT } from '../support/cli.ts';

const example = (name: string) => readFileSync(join(ROOT, 'examples/hierarchies', name), 'utf8');
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Each with whether a slide has room for all of it. */
const CASES: Record<string, [content: string, isWhole: boolean]> = {
  '3 entities': ['R&D <script>alert(1)</script>\n  Отдел „Продажби“\n  "Q" & \'A\'', true],
  '24 entities': [example('school.md'), true],
  '300 entities': [example('company.csv'), false],
  'a ladder in Cyrillic': [example('bloom-bg.txt'), true],
  'the widest letters': [
    `${'ЩЖШ '.repeat(20)}\n  ${'W'.repeat(90)}\n    ${'M@%m '.repeat(12)}\n  Ελληνικά Übergrößenträger\n  ${'組織図'.repeat(12)}`,
    true,
  ],
  'one family of 400': [`Everyone\n${lines(400, (index) => `  Member number ${index}`)}`, false],
  'a chain of 60': [lines(60, (index) => `${' '.repeat(index * 2)}Rank ${index}`), false],
};

let browser: Browser;
let page: Page;
beforeAll(async () => {
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
});
afterAll(() => browser?.close());

/** Runs in the page: what is wrong with the labels, as the browser has really set them. */
function inspect(font: string) {
  const svg = document.documentElement;
  if (svg.localName !== 'svg' || document.querySelector('parsererror, script'))
    return { faults: ['not a plain SVG'], words: '' };
  svg.setAttribute('font-family', font);
  const luminance = (colour) => {
    const [red, green, blue] = colour
      .match(/\d+/g)
      .map((value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const shapeAt = ({ x, y }) =>
    document
      .elementsFromPoint(x, y)
      .find((found) => /rect|path/.test(found.localName) && getComputedStyle(found).fill !== 'none');
  const faults = [];
  const labels = [...document.querySelectorAll('text')];
  for (const [index, label] of labels.entries()) {
    const name = label.textContent;
    const [matrix, box] = [label.getScreenCTM(), label.getBoundingClientRect()];
    const corners = [...label.children].flatMap((line) => {
      const { x, y, width, height } = line.getBBox();
      return [x, x + width].flatMap((across) =>
        [y + 2, y + height - 2].map((down) => new DOMPoint(across, down).matrixTransform(matrix)),
      );
    });
    const [shape, ...others] = new Set(corners.map(shapeAt));
    if (!shape || others.length) faults.push(`clipped: ${name}`);
    else {
      const ratio = luminance(getComputedStyle(shape).fill) / luminance(getComputedStyle(label).fill);
      if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`faint: ${name}`);
    }
    if (Number(label.getAttribute('font-size')) * Math.hypot(matrix.a, matrix.b) < 12.9) faults.push(`tiny: ${name}`);
    for (const other of labels.slice(0, index)) {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      if (left < box.right && box.left < right && top < box.bottom && box.top < bottom)
        faults.push(`overlap: ${name} and ${other.textContent}`);
    }
  }
  return { faults, words: labels.map((label) => label.textContent).join('\n') };
}

async function look(svg: string, font: string) {
  await page.goto(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`);
  return page.evaluate(inspect, font);
}

const squashed = (text: string) => text.replace(/\s/g, '');

describe.each(LAYOUTS)('%s', (layout) => {
  test.each(Object.keys(CASES))('of %s is legible, and names everything or says what it folded', async (name) => {
    const [content, isWhole] = CASES[name];
    const { chart } = await buildHierarchy({ content, layout, yes: true }, 5000);
    const { entities } = chart.hierarchy;
    for (const font of ['Arial, "Liberation Sans"', '"DejaVu Sans", Verdana']) {
      const { faults, words } = await look(drawChart(chart), font);
      expect(faults).toEqual([]);
      if (isWhole) for (const entity of entities) expect(squashed(words)).toContain(squashed(entity.name).slice(0, 25));
      const shown = Number(/Showing (\d+) of/.exec(words)?.[1] ?? entities.length);
      const folded = [...words.matchAll(/\+(\d+)/g)].reduce((all, [, count]) => all + Number(count), 0);
      expect([shown + folded, folded === 0]).toEqual([entities.length, isWhole]);
    }
  });
});

test.each(LAYOUTS)('%s has its root at the top or in the centre', async (layout) => {
  const content = 'Root\n  A\n    E\n    F\n  B\n    G\n    H\n  C\n    I\n    J\n  D\n    K\n    L';
  await look(drawChart((await buildHierarchy({ content, layout, yes: true }, 5000)).chart), 'Arial');
  const labels = await page.$$eval('.entity text', (texts) =>
    texts.map((text) => {
      const { x, y, width, height } = text.getBoundingClientRect();
      // A band has its level's name too, at the height of its entities' names.
      const names = Array.from(text.closest('.entity').querySelectorAll('text'), (one) => one.textContent);
      return { names, x: x + width / 2, y: y + height / 2 };
    }),
  );
  const mean = (axis) => labels.reduce((all, label) => all + label[axis], 0) / labels.length;
  const distanceOf = ({ x, y }) => (/radial|sunburst/.test(layout) ? Math.hypot(x - mean('x'), y - mean('y')) : y);
  expect(labels.toSorted((a, b) => distanceOf(a) - distanceOf(b))[0].names).toContain('Root');
});

test('the inspection itself notices labels that outgrow their places', async () => {
  const { chart } = await buildHierarchy({ content: example('school.md'), yes: true }, 5000);
  const { faults } = await look(drawChart(chart).replaceAll('font-size="16"', 'font-size="40"'), 'Arial');
  expect(faults.join()).toMatch(/clipped.*overlap/);
});
