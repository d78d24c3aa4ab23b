// The engines whose notes a model writes: one engine, behind two transports.
import { formatCount, GistreeError, type Options } from '@gistree/core';
import {
  type CallSettings,
  checkInstructions,
  commandOf,
  DEFAULT_CONTEXT_TOKENS,
  DEFAULT_MODEL,
  endpointOf,
  type Setup,
  serverUrl,
  setupOf,
} from '@gistree/engines/openai/setup';
import type { Settings } from '../archive/settings.ts';
import type { EngineEntry, ModelAccess } from './entry.ts';
import { offline } from './offline.ts';

function checkPlan(options: Options, setup: Setup, settings: Settings): void {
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

/** `routeOf` picks from the settings those that its transport takes. */
function entryOf(
  access: Omit<ModelAccess, 'checkPlan' | 'connect'>,
  routeOf: (settings: CallSettings) => CallSettings,
): EngineEntry {
  const setupFor = (options: Options, { model }: Settings): Setup =>
    setupOf({ ...options, model: options.model ?? access.defaults.model }, routeOf(model));
  return {
    version: 2,
    async load(options, settings, isDryRun) {
      const { createEngine, createModel, rehearseModel } = await import('@gistree/engines/openai');
      const standIn = await offline.load(options, settings, isDryRun);
      return createEngine(setupFor(options, settings), isDryRun ? rehearseModel : createModel, standIn);
    },
    model: {
      ...access,
      checkPlan: (options, settings) => checkPlan(options, setupFor(options, settings), settings),
      async connect(options, settings, account, isDryRun) {
        const { createModel, rehearseModel } = await import('@gistree/engines/openai');
        return (isDryRun ? rehearseModel : createModel)(setupFor(options, settings), account);
      },
    },
  };
}

export const openai = entryOf(
  {
    defaults: { model: DEFAULT_MODEL, contextTokens: DEFAULT_CONTEXT_TOKENS },
    checkAccess: ({ model }) => void endpointOf(model),
    server: ({ model }) => serverUrl(model).origin,
    remedy: 'Check OPENAI_BASE_URL and --model.',
  },
  (settings) => ({ ...settings, command: undefined }),
);

export const command = entryOf(
  {
    defaults: { model: 'command', contextTokens: DEFAULT_CONTEXT_TOKENS },
    isLabel: true,
    checkAccess: ({ model }) => void commandOf(model),
    // Not the command line itself, which may hold a key.
    server: () => 'the model command',
    remedy: 'The command must read its prompt from stdin, and print only the answer.',
  },
  (settings) => ({ ...settings, command: settings.command ?? process.env.GISTREE_MODEL_COMMAND ?? '' }),
);
