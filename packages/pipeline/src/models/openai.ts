import { formatCount, GistreeError, type Options } from '@gistree/core';
import {
  checkInstructions,
  DEFAULT_CONTEXT_TOKENS,
  DEFAULT_MODEL,
  endpointOf,
  serverUrl,
  setupOf,
} from '@gistree/engines/openai/setup';
import type { Settings } from '../archive/settings.ts';
import type { EngineEntry } from './entry.ts';
import { offline } from './offline.ts';

function checkPlan(options: Options, settings: Settings): void {
  const setup = setupOf(options);
  const { tokensPerMinute = Infinity } = settings.model;
  if (options.maxCost !== undefined && !setup.price) {
    const message = `--max-cost cannot be kept, because the price of ${setup.model} is unknown. Give it with --prices.`;
    throw new GistreeError('usage', message);
  }
  if (tokensPerMinute < setup.contextTokens) {
    const message = `One call may take ${formatCount(setup.contextTokens)} tokens, and the limit is ${formatCount(tokensPerMinute)} a minute. Lower --context-tokens.`;
    throw new GistreeError('usage', message);
  }
  if (options.instructions) checkInstructions(setup);
}

export const openai: Required<EngineEntry> = {
  version: 1,
  async load(options, settings, isDryRun) {
    const { createEngine, createModel, rehearseModel } = await import('@gistree/engines/openai');
    const standIn = await offline.load(options, settings, isDryRun);
    return createEngine(setupOf(options, settings.model), isDryRun ? rehearseModel : createModel, standIn);
  },
  model: {
    defaults: { model: DEFAULT_MODEL, contextTokens: DEFAULT_CONTEXT_TOKENS },
    checkPlan,
    checkAccess: ({ model }) => void endpointOf(model),
    server: ({ model }) => serverUrl(model).origin,
    remedy: 'Check OPENAI_BASE_URL and --model.',
    async connect(options, settings, account) {
      return (await import('@gistree/engines/openai')).createModel(setupOf(options, settings.model), account);
    },
  },
};
