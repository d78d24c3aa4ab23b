// Runs the model engine against a real model in llama.cpp's server, with the smallest context that gistree supports.
// Usage: npx tsx bench/real-model.ts MODEL.gguf TRANSCRIPT...
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { ITEM_KINDS, type Outcome, recordSchema } from '@gistree/core';
import { spawnGistree, until } from '../test/support/cli.ts';
import { freePort } from '../test/support/services.ts';

const CONTEXT_TOKENS = '4096';
/** A tiny model repeats a phrase without end. This looks back too short a way to hinder quoting. */
const AGAINST_LOOPS = ['--dry-multiplier', '1', '--dry-penalty-last-n', '96'];

/** Prints what became of a meeting, and says whether every quote holds. */
function inspect(archive: string, { sessionId, status }: Outcome): boolean {
  const record = recordSchema.parse(JSON.parse(readFileSync(join(archive, `records/${sessionId}.json`), 'utf8')));
  const items = ITEM_KINDS.flatMap((kind) => record[kind]);
  const quotes = [...items.flatMap(({ evidence }) => evidence), ...(record.sentiment ?? [])];
  const unfound = quotes.filter(({ utterance, quote }) => !record.utterances[utterance]?.text.includes(quote));
  console.log(`\n${sessionId}: ${status}; ${items.length} items, ${quotes.length} quotes, ${unfound.length} not found`);
  for (const line of [record.summary, ...record.warnings]) console.log(`  ${line}`);
  return !unfound.length;
}

const [model, ...transcripts] = process.argv.slice(2).map((path) => resolve(path));
if (!model || !transcripts.length) throw new Error('Usage: npx tsx bench/real-model.ts MODEL.gguf TRANSCRIPT...');

const folder = mkdtempSync(join(tmpdir(), 'gistree-real-model-'));
const [archive, log] = [join(folder, 'archive'), openSync(join(folder, 'server.log'), 'w')];
const port = await freePort();
const address = ['--host', '127.0.0.1', '--port', `${port}`];
const server = spawn(
  'llama-server',
  ['--model', model, '--ctx-size', CONTEXT_TOKENS, '--parallel', '1', ...address, ...AGAINST_LOOPS],
  { stdio: ['ignore', log, log] },
);
try {
  await once(server, 'spawn');
  await until('llama-server', async () => {
    if (server.exitCode !== null) throw new Error(`llama-server ended; see ${folder}/server.log`);
    return (await fetch(`http://127.0.0.1:${port}/health`).catch(() => null))?.ok;
  });
  // On a busy processor, one call can take longer than the usual timeout.
  const patience = { GISTREE_MODEL_CONCURRENCY: '1', GISTREE_MODEL_TIMEOUT_MS: '3600000' };
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1`, ...patience };
  const options = ['--engine', 'openai', '--model', basename(model, '.gguf'), '--context-tokens', CONTEXT_TOKENS];
  const run = await spawnGistree(['run', ...transcripts, '--out', archive, ...options, '--json'], { env }).ended;
  const outcomes: Outcome[] = run.json.items ?? [];
  const written = outcomes.filter(({ status }) => status === 'completed' || status === 'partial');
  console.log(run.stderr.match(/^gistree: .*/m)?.[0] ?? run.json.usage);
  const areQuoted = written.map((outcome) => inspect(archive, outcome)).every(Boolean);
  const verdict = await spawnGistree(['verify', archive]).ended;
  console.log(`\n${verdict.stdout}The archive and the server's log are in ${folder}`);
  const hasRun = run.json.usage?.calls > 0 && written.length === outcomes.length;
  process.exitCode = hasRun && areQuoted && verdict.status === 0 ? 0 : 1;
} finally {
  server.kill();
}
