import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { type Account, addUsage, failureOf, GistreeError, hasCode, NO_USAGE, reachOf, type Usage } from '@gistree/core';
import PQueue from 'p-queue';
import pRetry from 'p-retry';
import type { OpenArchive } from '../archive/open-archive.ts';
import { isCancelled, type Run, throwIfStopped } from '../run/run.ts';
import { hasRoom, readBudget, reserve, settle } from './budget.ts';
import { Gate } from './gate.ts';

/** Who pays: the limits are those of `archive`, and the cap is that of the batch `id`. */
export type Payer = Pick<Run, 'id' | 'archive' | 'options'> & Partial<Pick<Run, 'stop'>>;

export interface MeteredAccount extends Account {
  /** What has been spent through this account so far. */
  readonly usage: Usage;
}

const LONGEST_POLL_MILLISECONDS = 200;

/** The calls of one batch in this thread. */
interface Line {
  /** Those that wait to start. Only the first polls the store. */
  waiting: PQueue;
  members: number;
  /** A failure that every other call would meet too. */
  fatal?: unknown;
}

const linesOf = (): Map<string, Line> => new Map();

/** One for the archive, so that one write renews all of this thread's slots. */
const gateOf = ({ store, settings }: OpenArchive): Gate => new Gate(store, settings.leaseMilliseconds);

async function inLine<T>({ archive, id: batchId }: Payer, work: (line: Line) => Promise<T>): Promise<T> {
  const lines = archive.keep(linesOf);
  const line = lines.get(batchId) ?? { waiting: new PQueue({ concurrency: 1 }), members: 0 };
  lines.set(batchId, line);
  line.members++;
  try {
    return await work(line);
  } finally {
    if (--line.members === 0) lines.delete(batchId);
  }
}

/** Whether a call fits under the cap now. Throws if it will not, even when the calls under way have ended. */
async function isAffordable(
  { archive: { store }, id }: Payer,
  gate: Gate,
  dollars: number | null,
  cap: number,
): Promise<boolean> {
  if (dollars === null) throw new GistreeError('cost_cap', "--max-cost needs the model's price; give it with --prices");
  const budget = await readBudget(store, id);
  if (hasRoom(budget, dollars, cap)) return true;
  const underWay = await gate.callsUnderWay();
  if (underWay.some((call) => call in budget.reserved)) return false;
  // A call may have ended between the two readings.
  if (JSON.stringify(await readBudget(store, id)) !== JSON.stringify(budget)) return false;
  const spent = Number(budget.spent.costUsd?.toFixed(6));
  const message = `The next model call could pass the cost cap of $${cap} ($${spent} is spent). What is done is kept: to go on, run or submit it again, which starts a new cap.`;
  throw new GistreeError('cost_cap', message);
}

/** The flag is set from another thread, so it can only be watched. */
async function untilCancelled<T>({ stop }: Payer, work: (cancelled: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const watch = setInterval(() => {
    if (stop && isCancelled({ stop })) controller.abort(new GistreeError('cancelled', 'The batch was stopped first'));
  }, LONGEST_POLL_MILLISECONDS);
  return work(controller.signal).finally(() => clearInterval(watch));
}

/** What has been paid for is worth waiting out a short outage of the store. */
const persist = (write: () => Promise<void>): Promise<void> =>
  pRetry(write, { retries: 3, shouldRetry: ({ error }) => hasCode(error, 'unavailable') });

export function rememberIn(archive: OpenArchive, prefix: string): Account['remember'] {
  const { store } = archive;
  return async (name, ask) => {
    const key = prefix + name;
    const recall = async (): Promise<string | undefined> => (await store.get(key))?.bytes.toString();
    const askOnce = async (): Promise<string> => {
      const answer = await ask();
      await persist(() => store.put(key, answer));
      return answer;
    };
    return (await recall()) ?? archive.withLease(key, async () => (await recall()) ?? askOnce());
  };
}

/** An account whose answers are kept under `prefix`. */
export function openAccount(payer: Payer, prefix: string, keeper: OpenArchive = payer.archive): MeteredAccount {
  const { archive, id, options, stop } = payer;
  const [{ store, settings }, gate] = [archive, archive.keep(gateOf)];
  // Older accounts go first, so that a batch that is cut short leaves whole meetings, and few halves.
  const priority = -performance.now();
  let usage = NO_USAGE;

  async function tryToStart(line: Line, call: string, { inputTokens, outputTokens, costUsd }: Usage): Promise<boolean> {
    const cap = options.maxCost;
    if (line.fatal) throw line.fatal;
    if (stop) throwIfStopped({ stop });
    if (cap !== undefined && !(await isAffordable(payer, gate, costUsd, cap))) return false;
    if (!(await gate.tryToEnter(call, inputTokens + outputTokens, settings.model))) return false;
    let mayStart = false;
    try {
      mayStart = !line.fatal && (cap === undefined || (await reserve(store, id, call, costUsd ?? Infinity, cap)));
    } finally {
      if (!mayStart) await gate.leave(call);
    }
    return mayStart;
  }

  async function waitToStart(line: Line, call: string, most: Usage): Promise<void> {
    for (let pause = 5; !(await tryToStart(line, call, most)); pause *= 1.5) {
      await setTimeout(Math.min(LONGEST_POLL_MILLISECONDS, pause));
    }
  }

  return {
    get usage() {
      return usage;
    },
    remember: rememberIn(keeper, prefix),
    pause: (milliseconds) => gate.pause(milliseconds),

    spend: (most, makeCall) =>
      inLine(payer, async (line) => {
        const call = randomUUID();
        await line.waiting.add(() => waitToStart(line, call, most), { priority });
        let used: Usage | undefined;
        const report = (reported: Usage): void => {
          used = reported;
          usage = addUsage(usage, reported);
        };
        try {
          return await untilCancelled(payer, (cancelled) => makeCall(report, cancelled));
        } catch (error) {
          if (reachOf(failureOf(error)) === 'fatal') line.fatal = error;
          throw error;
        } finally {
          await persist(async () => used && settle(store, id, call, used)).finally(() => gate.leave(call));
        }
      }),
  };
}
