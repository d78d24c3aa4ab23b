import { setTimeout } from 'node:timers/promises';
import { MISHAPS, type Mishap } from '../../test/support/proxy.ts';
import type { Rig, Supervised } from './rig.ts';

/** `chance` is from 0 up to 1. A fault gives false if it cannot strike now, and otherwise ends when it is over. */
type Fault = (chance: number) => false | Promise<unknown>;

/** Longer than a lock and a lease, so that some stalls lose both. */
const LONGEST_STALL = 4500;
const COPY_TO_SPARE = `redis.call('select', 1) redis.call('flushdb') redis.call('select', 0)
for _, key in ipairs(redis.call('keys', '*')) do redis.call('copy', key, key, 'db', 1) end`;

/** Each by its name, with how often it comes up. */
export function faultsOf({ server, workers, redis, spells }: Rig): [name: string, weight: number, Fault][] {
  const worker = (chance: number): Supervised | undefined => workers[Math.floor(chance * 1000) % workers.length];
  const kill = (target: Supervised | undefined, signal: NodeJS.Signals) => target?.current?.kill(signal) ?? false;
  function stall(target: Supervised | undefined, chance: number) {
    const child = target?.current?.child;
    return !!child?.kill('SIGSTOP') && setTimeout(chance * LONGEST_STALL).then(() => child?.kill('SIGCONT'));
  }
  let isRedisBusy = false;
  function toRedis(act: () => Promise<unknown>) {
    if (isRedisBusy) return false;
    isRedisBusy = true;
    return act().finally(() => {
      isRedisBusy = false;
    });
  }
  async function restart(chance: number) {
    await redis.stop();
    await setTimeout(chance * 1000);
    await redis.start();
  }
  async function rewind(chance: number) {
    await redis.call('eval', COPY_TO_SPARE, '0');
    await setTimeout(chance * 2500);
    await redis.call('swapdb', '0', '1');
  }
  function spell(mishap: Mishap, chance: number) {
    // A total outage outlasts the SDK's own tries.
    const one = { mishap, share: Math.floor(chance * 1000) % 3 ? 0.2 : 1 };
    spells.add(one);
    return setTimeout(100 + chance * 1200).then(() => spells.delete(one));
  }
  return [
    ['a worker killed', 3, (chance) => kill(worker(chance), 'SIGKILL')],
    ['a worker drained', 1, (chance) => kill(worker(chance), 'SIGTERM')],
    ['a worker stalled', 5, (chance) => stall(worker(chance), chance)],
    ['the server killed', 2, () => kill(server, 'SIGKILL')],
    ['the server stalled', 3, (chance) => stall(server, chance)],
    ['Redis emptied', 4, () => toRedis(() => redis.call('flushall'))],
    ['Redis restarted', 2, (chance) => toRedis(() => restart(chance))],
    ['Redis rewound', 4, (chance) => toRedis(() => rewind(chance))],
    ...MISHAPS.map((mishap): [string, number, Fault] => [`S3: ${mishap}`, 4, (chance) => spell(mishap, chance)]),
  ];
}
