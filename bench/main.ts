// npm run bench -- [FOLDER] [--only run,model,readers,follow-ups,viewer,search,cost,service,soak] [--meetings 10000] [--seed 1]
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { inScratch } from './measure.ts';
import { inventFolder } from './meetings.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    meetings: { type: 'string', default: '10000' },
    seed: { type: 'string', default: '1' },
  },
});
const meetings = Number(values.meetings);
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

await inScratch(async (scratch) => {
  const given = positionals[0];
  const folder = given
    ? resolve(process.env.INIT_CWD ?? '', given)
    : inventFolder(join(scratch, 'meetings'), 180, 8000);
  const parts: Record<string, () => Promise<void>> = {
    run: async () => (await import('./run.ts')).benchRun(folder),
    model: async () => (await import('./model.ts')).benchModel(folder),
    readers: async () => (await import('./readers.ts')).benchReaders(),
    'follow-ups': async () => (await import('./follow-ups/score.ts')).benchFollowUps(),
    viewer: async () => (await import('./viewer.ts')).benchViewer(),
    search: async () => (await import('./search.ts')).benchSearch(meetings),
    async cost() {
      (await import('../test/support/services.ts')).provideServices();
      await (await import('./cost.ts')).benchCost([Math.ceil(meetings / 10), meetings]);
    },
    async service() {
      (await import('../test/support/services.ts')).provideServices();
      await (await import('./service.ts')).benchService(meetings);
    },
    async soak() {
      (await import('../test/support/services.ts')).provideServices();
      await (await import('./soak/main.ts')).benchSoak(meetings, Number(values.seed));
    },
  };
  console.log(
    `${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}; ${given ?? 'invented meetings'}`,
  );
  for (const name of values.only?.split(',') ?? Object.keys(parts)) {
    const part = parts[name];
    if (!part) throw new Error(`--only takes ${Object.keys(parts).join(', ')}; not ${name}`);
    console.log(`\n${name}`);
    await part();
  }
});
