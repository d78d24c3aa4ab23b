import { setTimeout } from 'node:timers/promises';
import { type Account, GistreeError } from '@gistree/core';
import type { Setup } from '../setup.ts';
import { sendToCommand } from './command.ts';
import type { Request } from './request.ts';
import { sendToServer } from './server.ts';
import { type Reply, TooLong } from './transport.ts';

const LONGEST_BACKOFF_MILLISECONDS = 60_000;
/** Waiting out a rate limit costs nothing, so it gets this many times the tries of a failure. */
const PATIENCE = 3;
const MOST_CORRECTIONS = 8;

/** Gets a reply. This is the only layer of retries: the SDK's are off, and the queue does not repeat a model's failure. */
export async function call(request: Request, setup: Setup, account: Account): Promise<Reply> {
  const send = setup.command === undefined ? sendToServer : sendToCommand;
  const tries = { busy: 0, failed: 0, corrected: 0 };
  const backoff = (count: number): number =>
    Math.min(LONGEST_BACKOFF_MILLISECONDS, setup.backoffMilliseconds * 2 ** (count - 1)) * (1 + Math.random() / 4);

  for (;;) {
    const result = await send(request, setup, account);
    if ('content' in result) return result;
    const { kind, message, waitMilliseconds } = result;
    if (kind === 'overflow') throw new TooLong(message);
    if (kind === 'corrected' && ++tries.corrected <= MOST_CORRECTIONS) continue;
    if (kind === 'busy' && ++tries.busy < setup.attempts * PATIENCE) {
      if (!waitMilliseconds) await account.pause(backoff(tries.busy));
    } else if ((kind === 'passing' || kind === 'unreachable') && ++tries.failed < setup.attempts) {
      await setTimeout(backoff(tries.failed));
    } else throw new GistreeError(kind === 'unreachable' ? 'model_rejected' : 'model_failed', message);
  }
}
