import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { conversationFlow, inputJobId, inputOptions, inspectRedis, Queues, WaitingChildrenError } from '@gistree/queue';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT, until } from '../support/cli.ts';
import { startRedis } from '../support/services.ts';
import { redis } from '../support/shared.ts';

describe.each([
  ['embedded', () => ({ seedFile: join(ROOT, 'packages/queue/dist/queue-seed.tar.gz') })],
  ['Redis', () => ({ redisUrl: redis.url, prefix: 'test' })],
])('the %s queue', (_, placeOf) => {
  test('tries a step as often as it is told to, and then lets its parents run', async () => {
    const rules = { attempts: 3, backoffMilliseconds: 5, lockMilliseconds: 60_000 };
    let [end, fail] = [(_?: unknown) => {}, (_: Error) => {}];
    const ended = new Promise((...settlers) => ([end, fail] = settlers));
    const queues = await Queues.open(placeOf(), rules, fail);
    const input = { ticket: { id: 'job', attempt: 1, kind: 'meetings' as const }, plan: 'plan', index: 0 };
    const steps: string[] = [];
    const processors = {
      async chunk(job, token) {
        if (steps.push('chunk') > 1) return end();
        const step = { ticket: input.ticket, inputJob: inputJobId(input), work: 'work' };
        await queues.flows.add(conversationFlow(step, 1, rules, job.queueQualifiedName));
        if (await job.moveToWaitingChildren(token)) throw new WaitingChildrenError();
        end();
      },
      summarize: () => Promise.reject(new Error(`try ${steps.push('summarize') - 1}`)),
      combine: async (job) => steps.push(`combine after ${Object.values(await job.getIgnoredChildrenFailures())}`),
      assemble: async () => steps.push('assemble'),
    };
    const workers = Object.entries(processors).map(([stage, processor]) => queues.startWorker(stage, processor, 1));
    onTestFinished(async () => {
      await Promise.all(workers.map((worker) => worker.close()));
      await queues.close();
    });
    await queues.of.chunk.add('input', input, inputOptions(input, rules));
    await ended;
    expect(steps.slice(1, 6)).toEqual(['summarize', 'summarize', 'summarize', 'combine after try 3', 'assemble']);
  });
});

test('after a failover, the queue and its workers leave the Redis that became a replica', async () => {
  const [old, next] = await Promise.all([startRedis(), startRedis()]);
  let primary = old;
  // One address that leads new connections to the primary, as a managed Redis has.
  const address = createServer((socket) => {
    const onward = connect(primary.port, '127.0.0.1').on('error', () => socket.destroy());
    socket
      .on('error', () => onward.destroy())
      .pipe(onward)
      .pipe(socket);
  });
  await once(address.listen(0, '127.0.0.1'), 'listening');
  const rules = { attempts: 1, backoffMilliseconds: 20, lockMilliseconds: 60_000 };
  const place = { redisUrl: `redis://127.0.0.1:${address.address().port}`, prefix: 'test' };
  const queues = await Queues.open(place, rules, () => {});
  const done = new Set();
  const worker = queues.startWorker('index', async ({ data }) => void done.add(data.id), 1);
  onTestFinished(async () => {
    await worker.close(true);
    await queues.close();
    address.close();
    await Promise.all([old.remove(), next.remove()]);
  });
  // Again and again, as the caretaker does.
  const carryOut = (id: string) =>
    until(
      id,
      () =>
        queues.enqueue({ id, attempt: 1, kind: 'meetings' }).then(
          () => done.has(id),
          () => false,
        ),
      100,
    );
  await carryOut('before');

  await old.call('replicaof', '127.0.0.1', String(next.port));
  primary = next;
  await carryOut('after');
  expect((await inspectRedis(old.url)).concerns).toEqual([expect.stringContaining('is a replica')]);
});
