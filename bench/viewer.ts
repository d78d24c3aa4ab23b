// npm run bench -- --only viewer, after a build: the browser's work for a very long meeting, beside an ordinary one.
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser } from '../test/support/browser.ts';
import { formOf, spawnServer } from '../test/support/service.ts';
import { inScratch, MEASURED } from './measure.ts';
import { inventMeeting } from './meetings.ts';

const SIZES = [8000, 200_000];
const SCROLLED_FRAMES = 120;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds of the thread's CPU time. */
  tdur?: number;
  args: { name?: string };
}

/** CPU time on the page's main thread, which is what makes a page stutter: its longest task, and all of them. */
async function costOf(browser: Browser, page: Page, work: () => Promise<unknown>): Promise<string> {
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await work();
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))');
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
  const mains = new Set(events.filter(({ args }) => args.name === 'CrRendererMain').map(threadOf));
  const tasks = events.filter((event) => event.name === 'RunTask' && mains.has(threadOf(event)));
  const times = tasks.map(({ tdur = 0 }) => tdur / 1000);
  return `${Math.round(Math.max(...times))} ms of ${Math.round(times.reduce((a, b) => a + b))} ms`;
}

async function measure(browser: Browser, meeting: string, middle: number): Promise<Record<string, string>> {
  const page = await browser.newPage();
  const visit = (view: string, sign: string) => async (): Promise<void> => {
    await page.goto(meeting + view);
    await page.waitForSelector(sign, { state: 'attached' });
  };
  const scroll = `(async () => { for (let frame = 0; frame < ${SCROLLED_FRAMES}; frame++) {
    scrollBy(0, -80); await new Promise(requestAnimationFrame); } })()`;
  const steps = {
    'load the overview': visit('', '.summary'),
    'open the transcript in its middle': visit(`?u=${middle}`, '.transcript:not([aria-busy=true])'),
    [`scroll for ${SCROLLED_FRAMES} frames`]: () => page.evaluate(scroll),
    'jump to another place': visit('?u=5', '[data-utterance="5"]'),
    'leave it for the tree': visit('/tree', '.headline'),
    'open the timeline': visit('/timeline', '.chart'),
  };
  const costs: Record<string, string> = {};
  for (const [name, step] of Object.entries(steps)) costs[name] = await costOf(browser, page, step);
  await page.close();
  return costs;
}

export const benchViewer = (): Promise<void> =>
  inScratch(async (scratch) => {
    const browser = await launchBrowser();
    const server = await spawnServer(join(scratch, 'archive'), [], { env: MEASURED });
    try {
      const table: Record<string, Record<string, string>> = {};
      for (const words of SIZES) {
        const job = await server.finish('/v1/jobs', { body: formOf({ 'Meeting.txt': inventMeeting(words, words) }) });
        const id = (await server.call(job.results.items)).json.items[0].sessionId;
        const { utterances } = (await server.call(`/v1/meetings/${id}`)).json;
        const costs = await measure(browser, `${server.url}/#/meetings/${id}`, utterances.length >> 1);
        for (const [step, cost] of Object.entries(costs)) table[step] = { ...table[step], [`${words} words`]: cost };
      }
      console.log('The longest task, of all main-thread CPU time');
      console.table(table);
    } finally {
      await Promise.all([browser.close(), server.kill()]);
    }
  });
