import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/** The same patience as the rest of the suite: no test judges speed. */
const PATIENCE = 60_000;

export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: PATIENCE });

export interface Visit extends BrowserContextOptions {
  /** The error statuses that the test brings about, which the browser logs. */
  refusals?: number[];
}

/** Opens the viewer. The test fails on a console error, an exception, a dialog or a request to another host. */
export async function openViewer(
  browser: Browser,
  url: string,
  hash: string,
  { refusals = [], ...options }: Visit = {},
) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('console', (message) => {
    const isExpected = refusals.some((status) => message.text().includes(`responded with a status of ${status}`));
    if (message.type() === 'error' && !isExpected) faults.push(message.text());
  });
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('dialog', (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== url) faults.push(`a request for ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${url}/${hash}`);
  return page;
}

export const link = (page: Page | Locator, name: string) => page.getByRole('link', { name, exact: true });
export const button = (page: Page | Locator, name: string) => page.getByRole('button', { name, exact: true });
export const title = (page: Page, name: string | RegExp) => page.getByRole('heading', { name, level: 1 }).waitFor();
export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

/** No serious accessibility violation, and nothing wider than the screen. */
export async function expectUsable(page: Page): Promise<void> {
  await page.locator('.loading, div[aria-busy=true]').first().waitFor({ state: 'detached' });
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ resultTypes: ["violations"], preload: false })',
  );
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect(found, page.url()).toEqual([]);
  const width = await page.evaluate<number>('document.documentElement.scrollWidth');
  expect(width, page.url()).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
}

/** Waits until the first highlight is `text`, and can be seen: on the screen, with nothing over it. */
export async function expectHighlight(page: Page, text: string): Promise<void> {
  const inSight = () =>
    page.evaluate(() => {
      const mark = document.querySelector('.transcript mark');
      const box = mark?.getClientRects()[0];
      return (
        box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === mark && mark.textContent
      );
    });
  await eventually(inSight).toBe(text);
}

/** Drops files or folders from the disk, as the desktop would. */
export async function drop(page: Page, files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 200,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

/** How far the page is scrolled, once that has stayed the same for a few frames. */
export const restingScroll = (page: Page): Promise<number> =>
  page.evaluate(async () => {
    for (let [before, still] = [-1, 0]; still < 5; before = scrollY) {
      await new Promise(requestAnimationFrame);
      still = scrollY === before ? still + 1 : 0;
    }
    return scrollY;
  });
