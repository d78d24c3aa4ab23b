import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch } from './cli.ts';
import { type Script, startModel } from './model.ts';

/** Hands its stdin to the stand-in, as a vendor's command hands it to their server. */
const RELAY = `
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
const [url, key] = process.argv.slice(2);
const [instructions, input] = readFileSync(0, 'utf8').trimEnd().split('\\n\\n# User message\\n\\n');
const schema = JSON.parse(readFileSync(process.env.GISTREE_SCHEMA_FILE, 'utf8'));
const name = /JSON object \\((\\w+)\\)/.exec(instructions)[1];
request(url + '/chat/completions', { method: 'POST', headers: { authorization: 'Bearer ' + key } }, async (response) => {
  const { choices, error } = await json(response);
  if (error) console.error(error.message);
  else console.log(choices[0].message.content);
  process.exitCode = error ? 1 : 0;
}).end(JSON.stringify({
  model: 'relayed',
  messages: [{ role: 'system', content: instructions }, { role: 'user', content: input }],
  response_format: { type: 'json_schema', json_schema: { name, strict: true, schema } },
}));
`;

/** A command line that answers as the stand-in does. */
export async function startCommand(script: Script = {}) {
  const server = await startModel(script);
  onTestFinished(() => server.close());
  const relay = join(scratch({ 'relay.mjs': RELAY }), 'relay.mjs');
  return {
    server,
    line: `"${process.execPath}" "${relay}" ${server.env.OPENAI_BASE_URL} ${server.env.OPENAI_API_KEY}`,
  };
}

/** A file for a command to write to, and its lines so far. */
export function newLog() {
  const path = join(scratch({ log: '' }), 'log');
  return { path, lines: () => readFileSync(path, 'utf8').split('\n').filter(Boolean) };
}

/** A zombie has ended, and only waits for its parent. */
function isRunning(pid: string): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A command that never answers, and has a child that ignores SIGTERM. */
export function hangingCommand() {
  const { path, lines } = newLog();
  return {
    line: `trap '' TERM INT; sleep 60 & printf '%s\\n' $$ $! >> "${path}"; wait`,
    running: () => lines().filter(isRunning),
    started: () => lines().length / 2,
  };
}
