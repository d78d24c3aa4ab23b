import { hasCode } from '@gistree/core';

/** As `Promise.all`, but calls that are under way end before a failure is passed on, so that they are kept and counted. */
export async function allEnded<T>(work: Promise<T>[]): Promise<T[]> {
  const results = await Promise.allSettled(work);
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length) throw errors.find((error) => !hasCode(error, 'model_failed')) ?? errors[0];
  return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}
