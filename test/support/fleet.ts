// A server and its workers, which the drills of one file share: starting a process costs more than most drills' work.
import { openStore } from '@gistree/storage';
import { listKeys } from '../../packages/pipeline/src/store/json.ts';
import { KEYS } from '../../packages/pipeline/src/store/keys.ts';
import { until } from './cli.ts';
import { type Process, spawnServer, spawnWorker } from './service.ts';
import { freePort } from './services.ts';

export interface Role {
  /** With commas between. The default is all. */
  stages?: string;
  env?: Record<string, string>;
}

const isAlive = ({ child }: Process): boolean => child.exitCode === null && child.signalCode === null;

/** The caller ends it. For a bucket, this process needs the AWS variables. */
export async function startFleet(out: string, settings: Record<string, string>) {
  // Its processes wait through many drills, and every look at the store costs some work.
  const env = { GISTREE_RECOVER_MS: '2000', GISTREE_POLL_MS: '300', ...settings };
  const flags = ['--no-worker', '--port', String(await freePort())];
  const store = await openStore(out);
  const roles = new Map<Process, string>();
  let server = await spawnServer(out, flags, { env });

  async function add(role: Role = {}): Promise<Process> {
    const worker = await spawnWorker(out, role.stages ? ['--stages', role.stages] : [], {
      env: { ...env, ...role.env },
    });
    roles.set(worker, JSON.stringify(role));
    return worker;
  }

  /** Leaves just these workers at work. Those that run already are kept. */
  async function staff(...wanted: Role[]): Promise<Process[]> {
    const spare = new Set([...roles.keys()].filter(isAlive));
    const kept = wanted.map((role) =>
      [...spare].find((worker) => roles.get(worker) === JSON.stringify(role) && spare.delete(worker)),
    );
    await Promise.all([...spare].map((worker) => worker.kill()));
    return Promise.all(wanted.map((role, index) => kept[index] ?? add(role)));
  }

  return {
    ...{ out, store, add, staff },
    /** Its address stays the same. */
    get api() {
      return server;
    },
    async restartServer(): Promise<void> {
      await server.kill();
      server = await spawnServer(out, flags, { env });
    },
    /** Makes the archive as good as new for the next drill. */
    async empty(): Promise<void> {
      await store.delete((await listKeys(store, '')).filter((key) => key !== KEYS.archive));
    },
    submit: async (body: unknown): Promise<string> => (await server.call('/v1/jobs', { body })).json.id,
    // biome-ignore lint/suspicious/noExplicitAny: tests read into whatever was answered
    reaches: (id: string, what: string, isReached: (job: any) => unknown) =>
      until(what, async () => isReached((await server.call(`/v1/jobs/${id}`)).json), 250),
    end: () => Promise.all([server, ...roles.keys()].map((one) => one.kill())),
  };
}

export type Fleet = Awaited<ReturnType<typeof startFleet>>;
