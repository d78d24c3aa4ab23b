import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { setUp, useEnvironment } from '../support/library.ts';
import { startModel } from '../support/model.ts';
import { hangingCommand, newLog, startCommand } from '../support/model-command.ts';

const talk = (subject: string): string =>
  `Ann: Today is about the ${subject}.\nBob: I will repaint the ${subject} by Friday.\nAnn: Good, thank you.\n`;
const ONE = { '2026-03-02 Shed.txt': talk('shed') };
const MANY = Object.fromEntries(
  Array.from({ length: 20 }, (_, index) => [`2026-03-${10 + index} Talk.txt`, talk(`door ${'x'.repeat(index)}`)]),
);

async function withCommand(command: string, files: Record<string, string> = ONE, settings = {}) {
  const place = await setUp(files, { model: { command, attempts: 2, backoffMilliseconds: 1, ...settings } });
  const run = (options = {}) => place.run({ engine: 'command', ...options });
  const record = async () => place.archive.meeting((await place.archive.list()).items[0].sessionId);
  return { ...place, run, record };
}

describe('a command that answers', () => {
  test('writes the notes, and is asked once for each name of its model', async () => {
    const { server, line } = await startCommand();
    const { run, record, expectSound } = await withCommand(line);
    const planned = await run({ dryRun: true });
    expect([planned.usage.calls, planned.server, server.calls.length]).toEqual([1, 'the model command', 0]);

    expect(await run({ model: 'mine' })).toMatchObject({
      counts: { completed: 1 },
      usage: { calls: 1, costUsd: null },
    });
    expect(await record()).toMatchObject({
      ...{ engine: 'command', model: 'mine' },
      actionItems: [{ assignee: 'Bob', due: '2026-03-06' }],
    });
    expect(server.calls[0].instructions).toContain(
      JSON.stringify(server.calls[0].body.response_format?.json_schema?.schema),
    );
    expect((await run({ force: true })).usage.calls).toBe(0);
    expect((await run({ model: 'another' })).usage.calls).toBe(1);
    await expectSound();
  });

  test("gets speech only on stdin, in an empty folder that is then removed, and none of the service's keys", async () => {
    useEnvironment({ GISTREE_API_KEYS: 'service-secret' });
    const [{ line }, seen, injected] = [await startCommand(), newLog(), newLog()];
    const speech = `Ann: Look: "; echo a >> ${injected.path}; $(echo b >> ${injected.path}) \`echo c >> ${injected.path}\`\n`;
    const files = { 'talk.txt': talk('zeppelin') + speech };
    const { run } = await withCommand(`{ pwd; ls -A | wc -l; echo "$@"; env; } > ${seen.path}; ${line}`, files);
    expect((await run()).counts.completed).toBe(1);
    const [folder, entries] = seen.lines();
    expect([existsSync(folder), entries.trim(), injected.lines()]).toEqual([false, '0', []]);
    expect(seen.lines().join('\n')).not.toMatch(/zeppelin|service-secret/);
  });

  test('is shown no @path that it could attach', async () => {
    const { server, line } = await startCommand();
    const { run, record } = await withCommand(line, {
      'talk.txt': `${talk('shed')}Ann: I will send @notes/plan.txt to you.`,
    });
    await run();
    expect(server.calls[0].input).not.toContain('@');
    expect((await record()).actionItems[1].text).toBe('I will send @notes/plan.txt to you.');
  });

  test('may colour its answer, talk around it and leave a child behind', async () => {
    const [{ line }, left] = [await startCommand(), hangingCommand()];
    const { run } = await withCommand(
      `sh -c '${left.line.replaceAll("'", '"')}' & printf '\\033[1mSure!\\033[0m\\n'; ${line}; echo Done.`,
    );
    expect((await run()).counts.completed).toBe(1);
    await expect.poll(() => [left.started(), left.running()]).toEqual([1, []]);
  });

  test("neither takes nor leaves the name of a server's model, and is not run for the other engine", async () => {
    const [command, server] = [await startCommand(), await startModel()];
    const { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey } = server.env;
    const { run, record } = await withCommand(command.line, ONE, { baseUrl, apiKey });
    const models: unknown[] = [];
    for (const engine of ['openai', 'offline', 'command', 'offline', 'openai']) {
      await run({ engine });
      models.push((await record()).model);
    }
    await server.close();
    expect(models).toEqual(['gpt-6-luna', null, 'command', null, 'gpt-6-luna']);
    expect([server.calls.length, command.server.calls.length]).toEqual([1, 1]);
  });
});

describe('a command that gives no answer', () => {
  test.each([
    ['babbles', 'echo Lovely weather.', 2, /not valid JSON/],
    ['floods', 'yes', 1, /more than the limit of 1 MB/],
  ])('and %s leaves the meeting partial', async (_, command, calls, reason) => {
    const log = newLog();
    const { run, record } = await withCommand(`echo >> ${log.path} call; ${command}`);
    expect((await run()).counts.partial).toBe(1);
    expect((await record()).gaps[0].reason).toMatch(reason);
    expect(log.lines()).toHaveLength(calls);
  });

  test('and hangs is ended with its children at the timeout', async () => {
    const hanging = hangingCommand();
    const { run, record } = await withCommand(hanging.line, ONE, { timeoutMilliseconds: 500, attempts: 1 });
    await run();
    expect((await record()).gaps[0].reason).toBe('the command did not answer in time');
    await expect.poll(() => [hanging.started(), hanging.running()]).toEqual([1, []]);
  });

  test('is ended with its children when the run is stopped', async () => {
    const [hanging, stop] = [hangingCommand(), new AbortController()];
    const running = (await withCommand(hanging.line)).run({ signal: stop.signal });
    await expect.poll(hanging.running, { timeout: 10_000 }).toHaveLength(2);
    stop.abort();
    expect((await running).counts).toMatchObject({ pending: 1, partial: 0 });
    await expect.poll(hanging.running).toEqual([]);
  });

  test.each([
    ['is missing', './no-such-model', /cannot be run: .*no-such-model.*full path/],
    ['is not signed in', 'echo "Not logged in · Please run /login"; exit 1', /not signed in: Not logged in · Please/],
    ['is not signed in, with status 0', 'echo Please sign in first.', /not signed in: Please sign in first/],
    ['fails, echoing its prompt', 'cat >&2; echo The plan is used up. >&2; exit 3', /status 3: The plan is used up\.$/],
    ['says nothing', 'true', /gave no answer: it said nothing/],
  ])('and %s stops the batch after a few calls', async (_, command, message) => {
    const log = newLog();
    const { run } = await withCommand(`echo >> ${log.path} call; ${command}`, MANY, { concurrency: 2 });
    const { counts, error } = await run();
    expect(error).toEqual({ code: 'model_rejected', message: expect.stringMatching(message) });
    expect(counts.pending).toBe(20);
    expect(log.lines().length).toBeLessThanOrEqual(5);
  });

  test('for one meeting only does not stop the others', async () => {
    const { line } = await startCommand({
      answers: { checkup: () => ({ ready: true }) },
      misbehave: ({ input }) => input.includes('shed') && { status: 400, error: { message: 'Blocked.' } },
    });
    const { run, record } = await withCommand(line);
    expect(await run()).not.toHaveProperty('error');
    expect((await record()).gaps[0].reason).toBe('the command ended with status 1: Blocked.');
  });
});

test('the command must be given, and not as an option', async () => {
  const { run } = await setUp(ONE);
  await expect(run({ engine: 'command' })).rejects.toThrow(/needs --model-command/);
  await expect(run({ engine: 'command', modelCommand: 'true' } as never)).rejects.toThrow(/modelCommand/);
});
