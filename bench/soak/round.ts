import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { at, sum } from '@gistree/core';
import { openArchive } from '@gistree/pipeline';
import { openStore } from '@gistree/storage';
import { listKeys } from '../../packages/pipeline/src/store/json.ts';
import { startReceiver } from '../../test/support/receiver.ts';
import { copyTo, putAll } from '../../test/support/stores.ts';
import { randomOf } from '../meetings.ts';
import { faultsOf } from './faults.ts';
import { type Rig, type Services, startRig } from './rig.ts';
import { inventSoakMeeting, Users } from './users.ts';

export interface Round {
  /** It decides which faults come. What they meet is up to the processes' timing. */
  seed: number;
  meetings: number;
  faults: number;
  /** The mean of the least time between two faults. They also wait for the work, so that they fall on all of it. */
  milliseconds: number;
  /** Variables for the service, over the tests' quick ones. */
  settings?: Record<string, string>;
}

export interface RoundResult {
  faults: Record<string, number>;
  jobs: number;
  problems: string[];
}

const LEFTOVERS = ['leases', 'work', 'tickets', 'deliveries'].map((name) => `.gistree/${name}/`);
const RESUBMITTED_AT = 0.8;
/** Only ends a hang. It counts from the last sign of progress, so a slow machine is not taken for one. */
const PATIENCE_MILLISECONDS = 240_000;

async function comesTrue(test: () => unknown, progress = (): number => 0): Promise<boolean> {
  for (let last = { seen: 0, at: Date.now() }; Date.now() - last.at < PATIENCE_MILLISECONDS; await setTimeout(200)) {
    if (await test()) return true;
    if (progress() > last.seen) last = { seen: progress(), at: Date.now() };
  }
  return false;
}

/** A seed does not repeat the processes' timing, so what a round leaves is all there is to go on. */
async function keepEvidence({ out, ends }: Rig): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'gistree-soak-'));
  await copyTo(out, join(folder, 'archive'));
  writeFileSync(join(folder, 'log.txt'), ends.map(({ stderr }) => stderr).join('\n'));
  return folder;
}

/** One archive is filled while faults strike. Then it is left alone, and judged. This process needs the AWS variables. */
export async function soakRound(
  services: Services,
  { seed, meetings, faults, milliseconds, settings }: Round,
): Promise<RoundResult> {
  const random = randomOf(seed);
  const receiver = await startReceiver();
  const rig = await startRig(services, randomOf(-seed), { ...receiver.env, ...settings });
  const archive = await openArchive(rig.out);
  const files = Array.from({ length: meetings }, (_, index) => inventSoakMeeting(seed * 10_000 + index));
  await putAll(
    rig.source,
    files.map(({ name, text }) => [name, text]),
  );
  const users = new Users(rig, archive, await openStore(rig.source), [...files], receiver.url);
  const { problems } = users;
  let busy = 0;
  function begin(work: Promise<unknown>): void {
    busy++;
    void work.catch((error) => problems.push(`The soak's own step failed: ${error}`)).finally(() => busy--);
  }
  // Changes fall on a few meetings, so that they meet each other.
  const few = files.filter((_, index) => index % 25 === 0);
  function change(step: number, kind: number, which: number): void {
    const meeting = at(few, Math.floor(which * few.length));
    if (kind < 0.3) begin(users.edit(meeting, step));
    else if (kind < 0.42) begin(users.remove(meeting));
    else if (kind < 0.54) begin(users.upload(inventSoakMeeting(seed * 10_000 + meetings + step)));
    else if (!users.open) begin(users.submit());
  }

  const progress = (): number => sum([...users.done.values()]);
  const struck: Record<string, number> = {};
  try {
    begin(users.submit());
    await comesTrue(() => users.jobs.size && rig.workers.every(({ current }) => current));
    const choices = faultsOf(rig).flatMap(([name, weight, fault]) =>
      Array.from({ length: weight }, () => ({ name, fault })),
    );
    for (let step = 0; sum(Object.values(struck)) < faults; step++) {
      await setTimeout(random() * 2 * milliseconds);
      const due = (meetings * sum(Object.values(struck))) / faults;
      if (!(await comesTrue(() => !users.open || Math.max(...users.done.values()) >= due, progress))) break;
      change(step, random(), random());
      const { name, fault } = at(choices, Math.floor(random() * choices.length));
      const striking = fault(random());
      if (!striking) continue;
      struck[name] = (struck[name] ?? 0) + 1;
      begin(striking);
      // A second job races the first for every meeting that is left, at twice the cost, so it comes late.
      if (sum(Object.values(struck)) === Math.floor(faults * RESUBMITTED_AT)) begin(users.submit());
    }

    if (await comesTrue(() => !busy, progress)) {
      const leftovers = async () => (await Promise.all(LEFTOVERS.map((at) => listKeys(archive.store, at)))).flat();
      if (!(await comesTrue(async () => !(await leftovers()).length))) problems.push(`Left: ${await leftovers()}`);
      await users.checkArchive();
      const told = new Set(receiver.events.map(({ data }) => data.id));
      for (const id of users.jobs) if (!told.has(id)) problems.push(`No webhook told of job ${id}`);
    } else
      problems.push(
        `${users.open} jobs did not end by themselves: ${await listKeys(archive.store, '.gistree/tickets/')}`,
      );
  } finally {
    await rig.end();
    receiver.close();
    await archive.close();
  }
  problems.push(
    ...rig.ends.flatMap(({ status, stderr }) => (status ? `A process crashed: ${stderr.slice(-2000)}` : [])),
  );
  if (problems.length) problems.unshift(`The archive and the logs are kept in ${await keepEvidence(rig)}`);
  return { faults: struck, jobs: users.jobs.size, problems };
}
