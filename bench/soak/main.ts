import { formatCount, sum } from '@gistree/core';
import { startMinio, startRedis } from '../../test/support/services.ts';
import { report, timed } from '../measure.ts';
import { soakRound } from './round.ts';

/** At the tests' pace, a long round on busy cores spends more on polls and renewals than on meetings. */
const settings = { GISTREE_LEASE_MS: '3000', GISTREE_POLL_MS: '300', GISTREE_RECOVER_MS: '1500' };
const ROUND = { meetings: 500, faults: 50, milliseconds: 800, settings };

/** Rounds with the seeds from `seed` on, each on servers of its own. A problem makes the exit status 1. */
export async function benchSoak(meetings: number, seed: number): Promise<void> {
  const rounds = Math.ceil(meetings / ROUND.meetings);
  const all: Record<string, number> = {};
  let problems = 0;
  for (let next = seed; next < seed + rounds; next++) {
    const [minio, redis] = await Promise.all([startMinio(), startRedis()]);
    Object.assign(process.env, minio.env);
    const { seconds, value } = await timed(() => soakRound({ minio, redis }, { ...ROUND, seed: next })).finally(() =>
      Promise.all([minio.remove(), redis.remove()]),
    );
    report(
      `Seed ${next}`,
      `${sum(Object.values(value.faults))} faults, ${value.jobs} jobs, ${seconds.toFixed(0)} s, ${value.problems.length} problems`,
    );
    for (const problem of value.problems.slice(0, 20)) console.log(`    ${problem}`);
    for (const [name, count] of Object.entries(value.faults)) all[name] = (all[name] ?? 0) + count;
    problems += value.problems.length;
  }
  for (const name of Object.keys(all).sort()) report(name, `${all[name]}`);
  const size = `${formatCount(sum(Object.values(all)))} faults over ${formatCount(rounds * ROUND.meetings)} meetings`;
  report(size, `${problems} problems`, 'none');
  if (problems) process.exitCode = 1;
}
