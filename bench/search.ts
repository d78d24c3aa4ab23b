import { statSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount, sum } from '@gistree/core';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { filesIn, ROOT, spawnGistree } from '../test/support/cli.ts';
import { spawnServer } from '../test/support/service.ts';
import { inScratch, MEASURED, measureCommand, percentile, report, resourcesOf, timed } from './measure.ts';
import { inventFolder } from './meetings.ts';

const WORDS = 1500;
const [ROUNDS, COLD_ROUNDS] = [20, 7];

// Invented meetings have few distinct words, so nearly every word here matches far more than it would in a real archive.
const REQUESTS = {
  search: [
    'q=budget',
    'q=warehouse+euros',
    'q=%22landing+page%22',
    'q=audit&speaker=cleo',
    'q=postpone&kind=decision',
    'q=invoices&from=2024-03-01&to=2024-03-31',
    'q=512+hours',
    'q=nowhere',
    'q=deliver*',
    'q=refund+OR+brochure',
  ].map((query) => `/v1/search?${query}`),
  ask: [
    'Why did the audit slip?',
    'What did Cleo say about the landing page?',
    'How much did the cost of the warehouse rise last month?',
    'Who will review the rollout plan and send figures by Friday?',
    'What was decided about the hiring plan and the salary bands?',
    'How many problems were counted with the delivery vans and the loading dock?',
    'Summarize the discussion about refund requests',
    'Did anyone mention the brochrue?',
    'What happened to the zeppelin?',
    'What did team 77 decide about the budget?',
  ].map((question) => `/v1/ask?q=${encodeURIComponent(question)}`),
  'the meeting list': ['', '?q=team+77', '?from=2025-01-01&limit=50', '?cursor=2024-06'].map(
    (query) => `/v1/meetings${query}`,
  ),
  'action items': ['', '?owner=ada', '?kind=decision&from=2025-06-01', '?dueBy=2024-02-01'].map(
    (query) => `/v1/actions${query}`,
  ),
};

async function benchColdMcp(out: string): Promise<void> {
  const [versions, lists]: [number[], number[]] = [[], []];
  for (let round = 0; round < COLD_ROUNDS; round++) {
    versions.push((await timed(() => spawnGistree(['--version']).ended)).seconds);
    const client = new Client({ name: 'bench', version: '1' });
    const args = [join(ROOT, 'bin/gistree.js'), 'mcp', '--out', out];
    const { seconds } = await timed(async () => {
      await client.connect(new StdioClientTransport({ command: process.execPath, args }));
      await client.listTools();
    });
    lists.push(seconds);
    await client.close();
  }
  const [version, list] = [percentile(versions, 0.5), percentile(lists, 0.5)];
  report(
    'From a cold `mcp` to its tools; `--version`',
    `${list.toFixed(2)} s; ${version.toFixed(2)} s`,
    `under ${(2 * version + 0.5).toFixed(2)} s`,
  );
}

/** Requests to a running server over an archive of invented meetings. */
export const benchSearch = (meetings: number): Promise<void> =>
  inScratch(async (scratch) => {
    const [out, cache] = [join(scratch, 'archive'), join(scratch, 'cache')];
    await measureCommand(['run', inventFolder(join(scratch, 'sources'), meetings, WORDS), '--out', out]);
    const build = await measureCommand(['search', 'budget', '--out', out], { GISTREE_CACHE: cache });
    const bytes = sum(filesIn(cache).map((path) => statSync(join(cache, path)).size));
    report(
      `The index of ${formatCount(meetings)} meetings`,
      `${Math.round(bytes / 2 ** 20)} MB, built in ${build.seconds.toFixed(0)} s with ${build.megabytes} MB`,
    );

    const server = await spawnServer(out, [], { env: { ...MEASURED, GISTREE_CACHE: cache } });
    try {
      const times = new Map<string, number[]>(Object.keys(REQUESTS).map((name) => [name, []]));
      // In turns, so that a slow minute falls on every kind of request alike.
      for (let round = 0; round <= ROUNDS; round++) {
        for (const [name, paths] of Object.entries(REQUESTS)) {
          for (const path of paths) {
            const { seconds, value } = await timed(() => server.call(path));
            if (value.status !== 200) throw new Error(`${path}: ${value.text}`);
            // The first round starts the thread and loads the catalogue.
            if (round) times.get(name)?.push(seconds * 1000);
          }
        }
      }
      const p95 = (name: string): number => percentile(times.get(name) ?? [], 0.95);
      for (const [name, own] of times) {
        const figures = `${percentile(own, 0.5).toFixed(0)} and ${p95(name).toFixed(0)} ms`;
        report(`p50 and p95 of ${name}`, figures, name === 'ask' ? '' : 'p95 under 100');
      }
      report("ask's p95 against search's", (p95('ask') / p95('search')).toFixed(2), 'at most 3');
      report(
        "The server's peak memory, with its embedded queue",
        `${resourcesOf(await server.kill('SIGTERM')).megabytes} MB`,
      );
    } finally {
      await server.kill();
    }
    await benchColdMcp(out);
  });
