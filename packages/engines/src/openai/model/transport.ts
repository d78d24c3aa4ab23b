import { GistreeError, type Usage } from '@gistree/core';
import { costOf, type Setup, type Tokens } from '../setup.ts';

/** What a model gave for a request, by whichever transport. */
export interface Reply {
  content: string;
  /** Why it stopped, in OpenAI's words. */
  finish?: string;
  refusal?: string;
  /** How much of the prompt it read, if it says. */
  promptTokens?: number;
}

/**
 * Why a call gave no answer:
 * - `rejected`: no call can succeed;
 * - `unreachable`: nothing listens, perhaps only for now;
 * - `busy`: a rate limit;
 * - `passing`: the same call may succeed later;
 * - `corrected`: the transport has learnt how to ask better;
 * - `overflow`: the prompt or its answer is too long;
 * - `invalid`: something else about this request is wrong.
 */
export interface Fault {
  kind: 'rejected' | 'unreachable' | 'busy' | 'passing' | 'corrected' | 'overflow' | 'invalid';
  message: string;
  /** False when the model may have done the work all the same. */
  isFree: boolean;
  waitMilliseconds?: number;
}

/** How servers, and the commands that pass their errors on, say that a prompt is too long. */
export const OVERFLOW =
  /context.(length|size|window)|maximum context|prompt is too long|too many tokens|(request|tokens is) too large/i;

/** A shorter prompt may succeed. */
export class TooLong extends GistreeError {
  constructor(message: string) {
    super('model_failed', message);
  }
}

/** The server read only a part of the prompt, and did not say so. */
export class Truncated extends TooLong {
  static readonly advice =
    'the server silently truncated the prompt; raise its context size (OLLAMA_CONTEXT_LENGTH in Ollama) or lower --context-tokens';

  constructor() {
    super(Truncated.advice);
  }
}

export function usageOf({ price }: Setup, tokens: Tokens, isFlex: boolean): Usage {
  return { calls: 1, inputTokens: tokens.input, outputTokens: tokens.output, costUsd: costOf(price, tokens, isFlex) };
}
