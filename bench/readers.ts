import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEFAULT_LIMITS } from '@gistree/core';
import { readSource } from '@gistree/readers';
import { YOUNG_MEGABYTES } from '../packages/pipeline/src/threads/pool.ts';
import { chatgptConversation, docx, EXPORTS, remarks, zip } from '../packages/readers/src/testing/exports.ts';

const MEGABYTE = 1e6;

interface Outcome {
  conversations: number;
  error?: string;
  seconds: number;
  peakMegabytes: number;
}

async function read(path: string, bytes: Uint8Array): Promise<Pick<Outcome, 'conversations' | 'error'>> {
  let [conversations, error]: [number, string?] = [0];
  for await (const reading of readSource({ path, bytes }, {})) {
    if ('transcript' in reading) conversations++;
    if ('error' in reading) error ??= reading.error.message;
  }
  return { conversations, error };
}

/** In a process that is set up as the threads are that read in a run or a worker. V8 divides the young generation in three. */
function benchGrowth(): void {
  const script = fileURLToPath(new URL('reader-growth.ts', import.meta.url));
  execFileSync(process.execPath, [`--max-semi-space-size=${YOUNG_MEGABYTES / 3}`, '--import', 'tsx', script], {
    stdio: 'inherit',
  });
}

/** In a process of its own, so that the memory is this file's alone. */
function readApart(path: string, heapMegabytes: number): Outcome {
  const flags = [`--max-old-space-size=${heapMegabytes}`, '--import', 'tsx', fileURLToPath(import.meta.url), path];
  const { status, stdout, stderr } = spawnSync(process.execPath, flags, { encoding: 'utf8' });
  if (status !== 0) throw new Error(`Reading ${path} crashed: ${stderr.slice(0, 500)}`);
  return JSON.parse(stdout);
}

function writeChatExport(path: string, bytes: number): void {
  const file = openSync(path, 'w');
  for (let written = 0, index = 0; written < bytes; index++) {
    written += writeSync(
      file,
      `${index ? ',' : '['}${JSON.stringify(chatgptConversation(remarks(2400, index), `é${index}`))}`,
    );
  }
  writeSync(file, ']');
  closeSync(file);
}

const filled = (text: string, megabytes: number): Buffer => Buffer.alloc(megabytes * MEGABYTE, text);

const PAST_A_LIMIT: Record<string, () => string | Buffer> = {
  'a file of 257 MiB': () => Buffer.alloc(DEFAULT_LIMITS.maxFileBytes + 2 ** 20, 'a '),
  'a zip of 1.2 GB': () => {
    const part = filled('a ', 200);
    return zip(Object.fromEntries([...'abcdef'].map((name) => [`${name}.txt`, part])));
  },
  'JSON 50 million deep': () => filled('[', 50),
  '510,000 words of text': () => EXPORTS.text(remarks(510_000)),
  '510,000 words of VTT': () => EXPORTS.vtt(remarks(510_000)),
  '510,000 words of docx': () => EXPORTS.teams(remarks(510_000)),
  '510,000 words of JSON segments': () => EXPORTS.segments(remarks(510_000)),
  '510,000 timed words in JSON': () => EXPORTS.deepgram(remarks(510_000)),
  '510,000 words of a chat export': () => EXPORTS.chatgpt(remarks(510_000)),
  '2 million rows of CSV': () => `speaker,text\n${'Ana,Yes\n'.repeat(2e6)}`,
  '2 million JSON messages': () => `{"messages":[${Array(2e6).fill('{"role":"user","content":"Yes"}')}]}`,
  '250 MB of text': () => filled('Ana: We wait for the tiles.\n', 250),
  '250 MB of Japanese': () => filled('来月の展示会について話しましょう。', 255).subarray(0, 51 * 4_900_000),
  '250 MB of messages': () => filled('{"role":"user","content":"We wait for the tiles."}\n', 250),
  'a docx paragraph of 200 MB': () => docx(['so '.repeat(66 * MEGABYTE)]),
};

function benchLargeFiles(folder: string): void {
  const path = join(folder, 'input');
  writeChatExport(path, 200 * MEGABYTE);
  const { conversations, error, seconds, peakMegabytes } = readApart(path, 1024);
  if (error) throw new Error(error);
  console.log(
    `A 200 MB chat export: ${conversations} conversations in ${seconds} s, peak ${peakMegabytes} MB (at most 1,500)`,
  );

  const rows = Object.entries(PAST_A_LIMIT).map(([name, make]) => {
    writeFileSync(path, make());
    const { error, seconds } = readApart(path, 512);
    const flag = /--max-[\w-]+/.exec(error ?? '')?.[0];
    if (!flag) throw new Error(`${name} was not refused: ${error}`);
    return [name, { 'refused by': flag, 'seconds in a 512 MB heap (under 2)': seconds }];
  });
  console.table(Object.fromEntries(rows));
}

export async function benchReaders(): Promise<void> {
  benchGrowth();
  const folder = mkdtempSync(join(tmpdir(), 'gistree-readers-'));
  try {
    benchLargeFiles(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function reportOn(path: string): Promise<void> {
  const result = await read(path, readFileSync(path));
  const { user, system } = process.cpuUsage(atStart);
  const outcome: Outcome = {
    ...result,
    seconds: Number(((user + system) / 1e6).toFixed(2)),
    peakMegabytes: peakMegabytes(),
  };
  console.log(JSON.stringify(outcome));
}

const atStart = process.cpuUsage();
const peakMegabytes = (): number => Math.round((process.resourceUsage().maxRSS * 1024) / MEGABYTE);

// Run by itself, this file is the benchmark or, given a path, the process that `readApart` starts.
if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv[2]) await reportOn(process.argv[2]);
  else await benchReaders();
}
