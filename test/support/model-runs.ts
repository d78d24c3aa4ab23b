import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAllDone } from '@gistree/core';
import type { ArchiveOptions, RunOptions } from '@gistree/pipeline';
import { expect, onTestFinished } from 'vitest';
import { filesIn, type Surroundings, scratch, start } from './cli.ts';
import { command } from './in-process.ts';
import { open } from './library.ts';
import { type Script, type StandIn, startModel } from './model.ts';

export const QUICK_RETRIES = { GISTREE_MODEL_BACKOFF_MS: '5', GISTREE_MODEL_ATTEMPTS: '2' };
export const SMALL = { contextTokens: 4096 };

/** An archive in this process, whose model is the stand-in. */
export function openWith({ env }: StandIn, store?: string, settings: ArchiveOptions['model'] = {}) {
  const server = { baseUrl: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY };
  return open(store, {
    leaseMilliseconds: 1500,
    model: { ...server, backoffMilliseconds: 5, attempts: 2, ...settings },
  });
}

/** A stand-in, a folder of `files`, and the model engine between them. */
export async function withModel(
  files: Record<string, string>,
  script: Script = {},
  settings?: ArchiveOptions['model'],
) {
  const server = await startModel(script);
  onTestFinished(() => server.close());
  const [sources, out] = [scratch(files), join(scratch(), 'archive')];
  const archive = await openWith(server, out, settings);
  const read = (path: string) => readFileSync(join(out, path), 'utf8');
  const all = (folder: string) => filesIn(join(out, folder)).map((name) => JSON.parse(read(`${folder}/${name}`)));
  const lineOf = (flags: string[], variables: object): [string[], Surroundings] => [
    ['run', sources, '--out', out, '--engine', 'openai', ...flags],
    { env: { ...server.env, ...QUICK_RETRIES, ...variables } },
  ];
  return {
    ...{ server, sources, out, archive, read },
    /** Runs, and gives the report with the calls that it made. */
    async run(options?: RunOptions) {
      const before = server.calls.length;
      const report = await archive.run(sources, { engine: 'openai', ...options });
      return { ...report, isDone: isAllDone(report.counts) && !report.error, calls: server.calls.slice(before) };
    },
    /** The same run as the command, here and as a real process. */
    command: (flags: string[] = [], variables = {}) => command(...lineOf(flags, variables)),
    start: (flags: string[] = [], variables = {}) => start(...lineOf(flags, variables)),
    record: () => all('records')[0],
    tree: () => all('trees')[0],
    verify: async () => expect((await archive.verify()).faults).toEqual([]),
  };
}

export const windowsIn = (calls) => calls.filter(({ name }) => name === 'window_notes');

export const nodesIn = (node) => [node, ...(node.subnodes ?? []).flatMap(nodesIn)];

export const leavesIn = (tree) => nodesIn(tree).filter(({ body }) => body);

export const isModels = ({ headline }) => headline.startsWith('Model:');
