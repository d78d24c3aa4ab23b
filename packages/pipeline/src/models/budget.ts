import { addUsage, NO_USAGE, type Store, sum, type Usage, usageSchema } from '@gistree/core';
import { z } from 'zod';
import { readJson, updateJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';

const budgetSchema = z.object({
  spent: usageSchema,
  /**
   * The most that each call with no bill yet can cost. One that was lost, to a crash or a timeout, stays here: the
   * server may have billed it, so it still counts against the cap.
   */
  reserved: z.record(z.string(), z.number()),
});
export type Budget = z.infer<typeof budgetSchema>;

const UNTOUCHED: Budget = { spent: NO_USAGE, reserved: {} };

export const readBudget = async (store: Store, batchId: string): Promise<Budget> =>
  (await readJson(store, KEYS.spending(batchId), budgetSchema)) ?? UNTOUCHED;

/** What a batch has used so far, in all of its processes and tries. */
export const spentBy = async (store: Store, batchId: string): Promise<Usage> =>
  (await readBudget(store, batchId)).spent;

export const forgetSpending = (store: Store, batchId: string): Promise<void> => store.delete([KEYS.spending(batchId)]);

export const hasRoom = ({ spent, reserved }: Budget, dollars: number, cap: number): boolean =>
  (spent.costUsd ?? Infinity) + sum(Object.values(reserved)) + dollars <= cap;

/** Sets money aside for a call, unless that could pass the cap. */
export async function reserve(
  store: Store,
  batchId: string,
  call: string,
  dollars: number,
  cap: number,
): Promise<boolean> {
  const { reserved } = await updateJson(store, KEYS.spending(batchId), budgetSchema, (current) => {
    const budget = current ?? UNTOUCHED;
    return hasRoom(budget, dollars, cap) ? { ...budget, reserved: { ...budget.reserved, [call]: dollars } } : budget;
  });
  return call in reserved;
}

/** Replaces a call's reservation, if it has one, with what it used. */
export async function settle(store: Store, batchId: string, call: string, used: Usage): Promise<void> {
  await updateJson(store, KEYS.spending(batchId), budgetSchema, (current) => {
    const { spent, reserved } = current ?? UNTOUCHED;
    const { [call]: _, ...others } = reserved;
    return { spent: addUsage(spent, used), reserved: others };
  });
}

/** Ends a batch that ran in this process, and gives what it used. The store also knows the calls of a thread that died. */
export async function closeSpending(store: Store, batchId: string): Promise<Usage> {
  const usage = await spentBy(store, batchId);
  // Only litter is left if this fails.
  await forgetSpending(store, batchId).catch(() => {});
  return usage;
}
