import axe from 'axe-core';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

export const DESK = { width: 1280, height: 720 };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/** The same patience as the rest of the suite: no test judges speed. */
export const PATIENCE = 60_000;

export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: PATIENCE });

export const link = (page: Page | Locator, name: string) => page.getByRole('link', { name, exact: true });
export const button = (page: Page | Locator, name: string) => page.getByRole('button', { name, exact: true });
export const title = (page: Page, name: string | RegExp) => page.getByRole('heading', { name, level: 1 }).waitFor();
export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

/** No violation of WCAG 2.1 A or AA, and nothing wider than the screen. */
export async function expectUsable(page: Page): Promise<void> {
  await page.locator('.loading, div[aria-busy=true]').first().waitFor({ state: 'detached' });
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], resultTypes: ['violations'], preload: false, selectors: false })`,
  );
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect(found, page.url()).toEqual([]);
  const width = await page.evaluate<number>('document.documentElement.scrollWidth');
  expect(width, page.url()).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
}

/** Wide and light, then narrow and dark. */
export async function expectUsableBothWays(page: Page): Promise<void> {
  await expectUsable(page);
  await Promise.all([page.setViewportSize(PHONE.viewport), page.emulateMedia({ colorScheme: 'dark' })]);
  await expectUsable(page).finally(() =>
    Promise.all([page.setViewportSize(DESK), page.emulateMedia({ colorScheme: 'light' })]),
  );
}

/** Shows each address, waits for its sign, and checks it. */
export async function expectAllUsable(page: Page, signs: Record<string, string>): Promise<void> {
  for (const [hash, sign] of Object.entries(signs)) {
    await page.goto(new URL(hash, page.url()).href);
    await page.locator(sign).first().waitFor();
    await expectUsableBothWays(page);
  }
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
