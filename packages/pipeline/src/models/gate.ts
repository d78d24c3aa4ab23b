import type { Store } from '@gistree/core';
import { z } from 'zod';
import type { Settings } from '../archive/settings.ts';
import { readJson, updateJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';

/** Times are milliseconds since the epoch, so machines' clocks must agree to well within a lease. */
const stateSchema = z.object({
  /** No call starts before this. Each call moves it on by its share of a minute, and so does a Retry-After. */
  opensAt: z.number(),
  /** The calls under way, and when each is given up for dead unless it is renewed. */
  slots: z.record(z.string(), z.number()),
});
type State = z.infer<typeof stateSchema>;

const MINUTE = 60_000;

function alive(state: State | null): State {
  const slots = Object.entries(state?.slots ?? {}).filter(([, until]) => until > Date.now());
  return { opensAt: state?.opensAt ?? 0, slots: Object.fromEntries(slots) };
}

/** Keeps the rate limits across threads, processes and machines, in one object of the store. */
export class Gate {
  private readonly held = new Set<string>();
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    private readonly leaseMilliseconds: number,
  ) {}

  /** Takes a slot for a call if the limits allow one now. */
  async tryToEnter(id: string, tokens: number, limits: Settings['model']): Promise<boolean> {
    const { concurrency = 8, requestsPerMinute = Infinity, tokensPerMinute = Infinity } = limits;
    const share = Math.max(1 / requestsPerMinute, tokens / tokensPerMinute);
    const { slots } = await updateJson(this.store, KEYS.gate, stateSchema, (current) => {
      const [{ opensAt, slots }, now] = [alive(current), Date.now()];
      if (current && (id in slots || opensAt > now || Object.keys(slots).length >= concurrency)) return current;
      return { opensAt: share && now + share * MINUTE, slots: { ...slots, [id]: now + this.leaseMilliseconds } };
    });
    if (!(id in slots)) return false;
    this.held.add(id);
    // A renewal that fails is made up for by the next.
    this.heartbeat ??= setInterval(() => this.change(() => {}).catch(() => {}), this.leaseMilliseconds / 3);
    return true;
  }

  /** Never fails: a slot that cannot be given back runs out by itself. */
  async leave(id: string): Promise<void> {
    this.held.delete(id);
    if (!this.held.size) {
      clearInterval(this.heartbeat);
      this.heartbeat = undefined;
    }
    await this.change(({ slots }) => delete slots[id]).catch(() => {});
  }

  async pause(milliseconds: number): Promise<void> {
    const until = Date.now() + milliseconds;
    await this.change((state) => {
      state.opensAt = Math.max(state.opensAt, until);
    });
  }

  async callsUnderWay(): Promise<string[]> {
    return Object.keys(alive(await readJson(this.store, KEYS.gate, stateSchema)).slots);
  }

  /** Every write also renews this thread's slots. */
  private change(edit: (state: State) => void): Promise<State> {
    return updateJson(this.store, KEYS.gate, stateSchema, (current) => {
      const state = alive(current);
      for (const id of this.held) state.slots[id] = Date.now() + this.leaseMilliseconds;
      edit(state);
      return state;
    });
  }
}
