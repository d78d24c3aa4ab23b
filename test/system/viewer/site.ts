import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openArchive } from '@gistree/pipeline';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../support/browser.ts';
import { CACHE, EXAMPLES, writeFiles } from '../../support/cli.ts';
import { type StandIn, startModel } from '../../support/model.ts';
import { QUICK_RETRIES } from '../../support/model-runs.ts';
import { type Server, spawnServer } from '../../support/service.ts';
import { redis } from '../../support/shared.ts';
import { DESK, PATIENCE } from './page.ts';

export let folder: string;
export let model: StandIn;
export let server: Server;
let browser: Browser;
let sharedTab: Tab;

interface Tab {
  page: Page;
  faults: string[];
}

/** Notes each console error, exception, dialog and request to another host. */
async function newTab(url: string, options: BrowserContextOptions = {}): Promise<Tab> {
  const context = await browser.newContext({ viewport: DESK, ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('dialog', (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== url) faults.push(`a request for ${request.url()}`);
  });
  return { page, faults };
}

export async function openSite(): Promise<void> {
  folder = mkdtempSync(join(tmpdir(), 'gistree-'));
  [browser, model] = [await launchBrowser(), await startModel()];
  const env = { ...model.env, ...QUICK_RETRIES, REDIS_URL: redis.url };
  server = await spawnServer(join(folder, 'store'), ['--source-root', EXAMPLES], { env });
  sharedTab = await newTab(server.url);
}

export async function closeSite(): Promise<void> {
  await Promise.all([browser?.close(), server?.kill()]);
  await model?.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** In this process, which has the engine loaded already. */
export async function addMeetings(files: Record<string, string | Uint8Array>, store = 'store'): Promise<void> {
  const sources = mkdtempSync(join(folder, 'sources-'));
  writeFiles(sources, files);
  const archive = await openArchive(join(folder, store), { cacheFolder: CACHE });
  await archive.run(sources).finally(() => archive.close());
}

interface Visit {
  /** The error statuses that the test brings about, which the browser logs. */
  refusals?: number[];
  /** With either of these, the test has a tab of its own. */
  device?: BrowserContextOptions;
  url?: string;
}

/** Opens the viewer. Any fault that the tab notes fails the test. */
export async function open(hash: string, { refusals = [], device, url = server.url }: Visit = {}): Promise<Page> {
  const isShared = !device && url === server.url;
  const { page, faults } = isShared ? sharedTab : await newTab(url, device);
  onTestFinished(async () => {
    if (isShared) {
      await page.unrouteAll();
      await page.goto(`${url}/#/between-tests`);
    } else await page.context().close();
    const isExpected = (fault: string) => refusals.some((status) => fault.includes(`with a status of ${status}`));
    expect(faults.splice(0).filter((fault) => !isExpected(fault))).toEqual([]);
  });
  await page.goto(`${url}/${hash || '#/'}`);
  return page;
}
