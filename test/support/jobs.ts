import { inputAt, isUnderWay, newStopFlag, readJob, runOf, tickBatch } from '@gistree/pipeline/jobs';

/** An accepted job as a worker does it, with a queue that ends its inputs at once, and starts with the last. */
export async function carryOut(archive, { id, attempt, options }) {
  const batch = { id, attempt, timezone: 'UTC', options, stop: newStopFlag() };
  const ended = new Map();
  const fleet = {
    size: 64,
    look: async (indexes) => indexes.map((index) => (ended.has(index) ? { outcomes: () => ended.get(index) } : null)),
    async launch(indexes, { progress }) {
      const work = async (index) =>
        ended.set(index, await archive.here.chunkInput(batch, await inputAt(archive, id, progress, index), 1));
      await Promise.all(indexes.toReversed().map(work));
    },
    async forget() {},
  };
  for (;;) {
    const job = await readJob(archive.store, id);
    if (!isUnderWay(job)) return job;
    await tickBatch(runOf(archive, batch), job, fleet, archive.here);
  }
}
