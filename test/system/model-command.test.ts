import { expect, test } from 'vitest';
import { gistree, scratch, start, until } from '../support/cli.ts';
import { setUp } from '../support/library.ts';
import { hangingCommand, newLog, startCommand } from '../support/model-command.ts';
import { formOf, startServer } from '../support/service.ts';
import { redis } from '../support/shared.ts';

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

test('doctor tries the command', async () => {
  const env = { GISTREE_MODEL_COMMAND: `echo '{"ready":true}'` };
  const { json } = await gistree(['doctor', '--json', '--out', scratch(), '--engine', 'command'], { env });
  expect(json.checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(json.checks.at(-1).detail).toContain('answered a test prompt');
});

test("a job runs the server's command and never its own, on a meeting of the archive too, until it is cancelled", async () => {
  const shed = FILES['talk.txt'];
  const { run, out, archive, sources } = await setUp({ '2026-03-02 Shed.txt': shed, '2026-03-09 Shed.txt': shed });
  await run();
  const [hanging, answering, log] = [hangingCommand(), await startCommand(), newLog()];
  const line = `p=$(cat); case "$p" in *barn*) ${hanging.line};; *) printf %s "$p" | ${answering.line};; esac`;
  const { call, ending, finish } = await startServer(out, ['--model-command', line, '--source-root', sources], {
    env: { REDIS_URL: redis.url },
  });

  const options = { engine: 'command', modelCommand: `date > ${log.path}` };
  const schedule = { cron: '0 2 * * *', timezone: 'UTC', source: sources, options };
  const refusals = await Promise.all([
    call('/v1/jobs', { body: formOf(FILES, options) }),
    call('/v1/jobs', { body: { source: sources, options } }),
    call('/v1/schedules/nightly', { method: 'PUT', body: schedule }),
  ]);
  for (const { status, text } of refusals)
    expect([status, text]).toEqual([400, expect.stringContaining('modelCommand')]);

  const job = await finish('/v1/jobs', { body: { options: { meeting: '03-09', engine: 'command' } } });
  expect(job).toMatchObject({ status: 'completed', counts: { total: 1, completed: 1 } });
  const engines = ['02', '09'].map(async (day) => (await archive.meeting(`2026-03-${day}-00-00-shed`)).engine);
  expect(await Promise.all(engines)).toEqual(['offline', 'command']);
  const badChoices = [{ options: { meeting: 'barn' } }, {}, formOf(FILES, { meeting: '03-09' })];
  const statuses = badChoices.map(async (body) => (await call('/v1/jobs', { body })).status);
  expect(await Promise.all(statuses)).toEqual([404, 400, 400]);

  const barn = formOf({ 'barn.txt': shed.replaceAll('shed', 'barn') }, { engine: 'command' });
  const { id } = (await call('/v1/jobs', { body: barn })).json;
  await until('the command', hanging.started);
  await call(`/v1/jobs/${id}/cancel`, { method: 'POST' });
  expect(await ending(id)).toMatchObject({ status: 'cancelled', counts: { pending: 1 } });
  await expect.poll(hanging.running).toEqual([]);
  expect(log.lines()).toEqual([]);
});
