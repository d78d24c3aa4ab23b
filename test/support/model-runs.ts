import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { filesIn, gistree, scratch, start } from './cli.ts';
import { type Script, startModel } from './model.ts';

export const QUICK_RETRIES = { GISTREE_MODEL_BACKOFF_MS: '5', GISTREE_MODEL_ATTEMPTS: '2' };
export const SMALL = ['--context-tokens', '4096'];

/** A stand-in, a folder of `files`, and the model engine between them. */
export async function withModel(files: Record<string, string>, script: Script = {}, variables = {}) {
  const server = await startModel(script);
  onTestFinished(() => server.close());
  const [sources, archive] = [scratch(files), join(scratch(), 'archive')];
  const env = { ...server.env, ...QUICK_RETRIES, ...variables };
  const words = ['run', sources, '--out', archive, '--json'];
  const read = (path: string) => readFileSync(join(archive, path), 'utf8');
  const all = (folder: string) => filesIn(join(archive, folder)).map((name) => JSON.parse(read(`${folder}/${name}`)));
  return {
    ...{ server, sources, archive, env, read },
    start: (...flags: string[]) => start([...words, '--engine', 'openai', ...flags], { env }),
    /** Runs, and gives the report with the calls that it made. */
    async run(...flags: string[]) {
      const before = server.calls.length;
      const { status, stderr, json } = await gistree([...words, '--engine', 'openai', ...flags], { env });
      return { ...json, status, stderr, calls: server.calls.slice(before) };
    },
    record: () => all('records')[0],
    tree: () => all('trees')[0],
    verify: async () => expect(await gistree(['verify', archive])).toMatchObject({ status: 0 }),
  };
}

export const windowsIn = (calls) => calls.filter(({ name }) => name === 'window_notes');

export const nodesIn = (node) => [node, ...(node.subnodes ?? []).flatMap(nodesIn)];

export const leavesIn = (tree) => nodesIn(tree).filter(({ body }) => body);

export const isModels = ({ headline }) => headline.startsWith('Model:');
