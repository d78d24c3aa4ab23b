import { formatCount, GistreeError, type Options } from '@gistree/core';
import { checkInstructions, endpointOf, setupOf } from '@gistree/engines/openai/setup';
import type { Settings } from '../batch/batch.ts';

/** What is wrong whether or not a call is made. */
export function checkPlan(options: Options, settings: Settings): void {
  if (options.engine !== 'openai') return;
  const setup = setupOf(options);
  const { tokensPerMinute = Infinity } = settings.model ?? {};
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

/** Throws `usage` for options that cannot work, before any work is done. */
export function checkOptions(options: Options, settings: Settings): void {
  checkPlan(options, settings);
  if (options.engine === 'openai') endpointOf();
}
