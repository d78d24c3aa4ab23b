import { accessSync, constants, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { hasCode, messageOf, plural } from '@gistree/core';
import { checkOptions, engineNameOf, modelAccessOf } from '@gistree/pipeline';
import { CHECKUP, modelFor } from '@gistree/pipeline/models';
import { inspectRedis, Queues } from '@gistree/queue';
import { parseBucketAddress } from '@gistree/storage';
import { withArchive } from './archive.ts';
import { builtFile, type Configuration, configure, type Flags, unknownVariables } from './configuration.ts';
import { webhooksOf } from './service/webhooks.ts';

export interface Checkup {
  name: string;
  status: 'ok' | 'warning' | 'problem';
  /** For anything but `ok`, it says how to mend it. */
  detail: string;
}

type Finding = string | { warning: string };

const ON_R2 =
  'R2 takes one write a second to a key, so an archive there makes at most one model call in two seconds, and jobs are slower. Sources may lie there; for the archive, prefer S3, MinIO or a folder.';

/** A folder that does not exist yet is judged by the nearest that does. */
function requireWritable(folder: string, remedy: string): void {
  let existing = resolve(folder);
  while (!existsSync(existing)) existing = dirname(existing);
  try {
    accessSync(`${existing}/.`, constants.W_OK);
  } catch {
    throw new Error(`${existing} is not a folder that this user can write to. ${remedy}`);
  }
}

/** Each gives what it found, or throws. None makes an archive. */
const CHECKUPS: Record<string, (configuration: Configuration) => Promise<Finding>> = {
  async configuration(configuration) {
    const { options, apiKeys } = configuration;
    webhooksOf(configuration);
    const unknown = unknownVariables();
    if (unknown.length) return { warning: `${unknown.join(', ')} means nothing to gistree. Check the spelling.` };
    const { AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL } = process.env;
    if (/\.r2\.cloudflarestorage\.com\b/.test(AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL || '')) return { warning: ON_R2 };
    return `Node ${process.versions.node}; the ${engineNameOf(options)} engine; ${plural(apiKeys.length, 'API key')}`;
  },

  store: (configuration) =>
    withArchive(configuration, (archive) => {
      if (!parseBucketAddress(configuration.store)) requireWritable(configuration.store, 'Choose another --out.');
      requireWritable(archive.settings.cacheFolder, 'Set GISTREE_CACHE, for the search index.');
      return archive.diagnose();
    }),

  async queue() {
    const url = process.env.REDIS_URL;
    if (url) {
      const { version, concerns } = await inspectRedis(url);
      return concerns.length ? { warning: concerns.join(' ') } : `Redis ${version}, with AOF and no eviction`;
    }
    const rules = { attempts: 1, backoffMilliseconds: 0, lockMilliseconds: 0 };
    const queues = await Queues.open({ seedFile: builtFile('queue-seed.tar.gz') }, rules, () => {});
    await queues.of.index.count().finally(() => queues.close());
    return 'embedded, and it starts. Separate workers would need REDIS_URL.';
  },

  async model(configuration) {
    const { options } = configuration;
    const access = modelAccessOf(options);
    if (!access) return 'not used, so nothing leaves this machine. Add --engine openai or --engine command to try it.';
    const folder = mkdtempSync(join(tmpdir(), 'gistree-doctor-'));
    const trial = {
      ...configuration,
      store: folder,
      modelAttempts: 1,
      modelTimeoutMs: configuration.modelTimeoutMs ?? 60_000,
    };
    try {
      const { inputTokens, costUsd } = await withArchive(trial, async (archive) => {
        checkOptions(options, archive.settings);
        const model = await modelFor({ id: 'doctor', archive, options }, 'answers/');
        await model.ask(CHECKUP);
        return model.usage;
      });
      const answered = `it answered a test prompt of ${plural(inputTokens, 'token')} with valid JSON`;
      const lacksPrice = costUsd === null && !access.isLabel;
      return lacksPrice ? { warning: `${answered}, but its price is unknown. --prices gives it.` } : answered;
    } catch (error) {
      throw hasCode(error, 'model_failed') ? new Error(`${messageOf(error)}. ${access.remedy}`) : error;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
};

export async function runCheckups(flags: Flags): Promise<Checkup[]> {
  let configuration: Configuration;
  try {
    configuration = configure(flags);
  } catch (error) {
    return [{ name: 'configuration', status: 'problem', detail: messageOf(error) }];
  }
  const checkups: Checkup[] = [];
  for (const [name, check] of Object.entries(CHECKUPS)) {
    try {
      const found = await check(configuration);
      checkups.push(
        typeof found === 'string'
          ? { name, status: 'ok', detail: found }
          : { name, status: 'warning', detail: found.warning },
      );
    } catch (error) {
      checkups.push({ name, status: 'problem', detail: messageOf(error) });
    }
  }
  return checkups;
}
