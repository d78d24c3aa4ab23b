import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gistree, scratch, start, until } from '../support/cli.ts';
import { setUp } from '../support/library.ts';
import { hangingCommand, newLog, startCommand } from '../support/model-command.ts';
import { formOf, startServer } from '../support/service.ts';

const FILES = { 'talk.txt': 'Ann: Today is about the shed.\nBob: I will repaint the shed by Friday.\n' };
const byCommand = (line: string): string[] => ['--engine', 'command', '--model-command', line];

test.each(['SIGINT', 'SIGKILL'] as const)('%s to a run ends the command and its children', async (signal) => {
  const hanging = hangingCommand();
  const { child, ended } = start(['run', scratch(FILES), '--out', scratch(), ...byCommand(hanging.line)]);
  await until('the command', hanging.started);
  child.kill(signal);
  await ended;
  await expect.poll(hanging.running).toEqual([]);
});

test('a configuration file cannot name a command', async () => {
  const log = newLog();
  const cwd = scratch({
    'gistree.config.json': JSON.stringify({ engine: 'command', modelCommand: `date > ${log.path}` }),
  });
  const { status, stderr } = await gistree(['run', scratch(FILES), '--out', scratch()], { cwd });
  expect([status, log.lines()]).toEqual([2, []]);
  expect(stderr).toContain('a file cannot name a command');
});

test('a job redoes one meeting from the archive alone', async () => {
  const { run, out, archive } = await setUp({
    '2026-03-02 Shed.txt': FILES['talk.txt'],
    '2026-03-09 Shed.txt': FILES['talk.txt'],
  });
  await run();
  const { url, call } = await startServer(out, ['--model-command', (await startCommand()).line]);
  const { json } = await gistree([
    'submit',
    '--url',
    url,
    '--meeting',
    '03-09',
    '--engine',
    'command',
    '--wait',
    '--json',
  ]);
  expect(json).toMatchObject({ status: 'completed', counts: { total: 1, completed: 1 } });
  const engines = ['02', '09'].map(async (day) => (await archive.meeting(`2026-03-${day}-00-00-shed`)).engine);
  expect(await Promise.all(engines)).toEqual(['offline', 'command']);
  const refusals = [{ options: { meeting: 'barn' } }, {}, formOf(FILES, { meeting: '03-09' })];
  expect(await Promise.all(refusals.map(async (body) => (await call('/v1/jobs', { body })).status))).toEqual([
    404, 400, 400,
  ]);
});

test('doctor tries the command', async () => {
  const env = { GISTREE_MODEL_COMMAND: `echo '{"ready":true}'` };
  const { json } = await gistree(['doctor', '--json', '--out', scratch(), '--engine', 'command'], { env });
  expect(json.checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(json.checks.at(-1).detail).toContain('answered a test prompt');
});

test("a job runs the server's command and never its own, and cancelling it ends that command", async () => {
  const [hanging, log, root] = [hangingCommand(), newLog(), scratch(FILES)];
  const flags = ['--model-command', hanging.line, '--source-root', root];
  const { call, ending } = await startServer(join(scratch(), 'archive'), flags);
  const options = { engine: 'command', modelCommand: `date > ${log.path}` };
  const refusals = await Promise.all([
    call('/v1/jobs', { body: formOf(FILES, options) }),
    call('/v1/jobs', { body: { source: root, options } }),
    call('/v1/schedules/nightly', {
      method: 'PUT',
      body: { cron: '0 2 * * *', timezone: 'UTC', source: root, options },
    }),
  ]);
  for (const { status, text } of refusals)
    expect([status, text]).toEqual([400, expect.stringContaining('modelCommand')]);

  const { id } = (await call('/v1/jobs', { body: formOf(FILES, { engine: 'command' }) })).json;
  await until('the command', hanging.started);
  await call(`/v1/jobs/${id}/cancel`, { method: 'POST' });
  expect(await ending(id)).toMatchObject({ status: 'cancelled', counts: { pending: 1 } });
  await expect.poll(hanging.running).toEqual([]);
  expect(log.lines()).toEqual([]);
});
