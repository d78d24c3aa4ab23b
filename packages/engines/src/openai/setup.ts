// What is known before any call. It is apart from the engine, so that deciding and checking need not load the SDK.
import { countTokens, formatCount, GistreeError, type Options, type Price, type Prompt } from '@gistree/core';
import { z } from 'zod';

export const DEFAULT_MODEL = 'gpt-6-luna';
export const DEFAULT_CONTEXT_TOKENS = 30_000;

/** OpenAI's list prices in December 2026, for prompts of up to 272,000 tokens. */
const PRICES: Record<string, Price> = {
  'gpt-6-luna': { input: 0.1, cachedInput: 0.01, output: 0.5 },
  'gpt-5.6-luna': { input: 0.2, cachedInput: 0.02, output: 1.2 },
};

const OPENAI_URL = 'https://api.openai.com/v1';

/** How a process makes its calls. */
export interface CallSettings {
  /** Default: OPENAI_BASE_URL, or OpenAI's own. */
  baseUrl?: string;
  /** Default: OPENAI_API_KEY. */
  apiKey?: string;
  /** With this, requests go to that command line, and to no server. */
  command?: string;
  /** Default: ten minutes, or fifteen on the flex tier. */
  timeoutMilliseconds?: number;
  /** Tries of a call that fails in passing. Default: 4. */
  attempts?: number;
  /** The first wait between tries, which then doubles. Default: half a second. */
  backoffMilliseconds?: number;
}

type Server = Pick<CallSettings, 'baseUrl' | 'apiKey'>;
type Route = Server & Pick<CallSettings, 'command'>;

export interface Setup
  extends Required<Omit<CallSettings, keyof Route>>,
    Route,
    Required<Pick<Options, 'model' | 'contextTokens' | 'flex'>>,
    Pick<Options, 'language' | 'instructions'> {
  price: Price | null;
}

export function setupOf(options: Options, settings: CallSettings = {}): Setup {
  const { model = DEFAULT_MODEL, contextTokens = DEFAULT_CONTEXT_TOKENS, flex = false } = options;
  return {
    ...{ model, contextTokens, flex },
    baseUrl: settings.baseUrl,
    apiKey: settings.apiKey,
    command: settings.command,
    language: options.language,
    instructions: options.instructions,
    price: new Map(Object.entries({ ...PRICES, ...options.prices })).get(model) ?? null,
    timeoutMilliseconds: settings.timeoutMilliseconds ?? (flex ? 15 : 10) * 60_000,
    attempts: settings.attempts ?? 4,
    backoffMilliseconds: settings.backoffMilliseconds ?? 500,
  };
}

export interface Tokens {
  input: number;
  /** Both are parts of `input`. */
  cached?: number;
  cacheWrites?: number;
  output: number;
}

const CACHE_WRITE_FACTOR = 1.25;

/** US dollars, or null when the price is unknown. */
export function costOf(price: Price | null, tokens: Tokens, isFlex: boolean): number | null {
  if (!price) return null;
  const { input, cached = 0, cacheWrites = 0, output } = tokens;
  const fresh = input - cached + cacheWrites * (CACHE_WRITE_FACTOR - 1);
  const perMillion = fresh * price.input + cached * (price.cachedInput ?? price.input) + output * price.output;
  return perMillion / (isFlex ? 2e6 : 1e6);
}

/** Where transcripts go is for the process's own settings to say, and never for a job. */
export function serverUrl({ baseUrl = process.env.OPENAI_BASE_URL }: Server = {}): URL {
  const address = baseUrl?.trim() || OPENAI_URL;
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const message = 'OPENAI_BASE_URL must be an address such as http://localhost:11434/v1, with no user or password';
    throw new GistreeError('usage', message);
  }
  return url;
}

export function endpointOf(server: Server = {}): { url: URL; key: string | undefined } {
  const [url, key] = [serverUrl(server), (server.apiKey ?? process.env.OPENAI_API_KEY)?.trim() || undefined];
  if (!key && url.hostname === new URL(OPENAI_URL).hostname) {
    throw new GistreeError('usage', '--engine openai needs OPENAI_API_KEY, or OPENAI_BASE_URL for another server');
  }
  if (key && /[^ -~]/.test(key)) throw new GistreeError('usage', 'OPENAI_API_KEY has a character that no key has');
  return { url, key };
}

/** Like the server, the command is for the process's own settings to say. */
export function commandOf({ command = process.env.GISTREE_MODEL_COMMAND }: Route): string {
  if (command?.trim()) return command;
  const message = '--engine command needs --model-command or GISTREE_MODEL_COMMAND, in the process that does the work';
  throw new GistreeError('usage', message);
}

/** The least that a model can be asked, to see whether it answers at all. */
export const CHECKUP: Prompt<{ ready: boolean }> = {
  name: 'checkup',
  instructions: 'Say that you are ready.',
  input: 'Ready?',
  schema: z.object({ ready: z.boolean() }),
  maxOutputTokens: 50,
};

/** Every prompt carries the user's instructions, and must leave room for the meeting. */
export function checkInstructions({ instructions = '', contextTokens }: Setup): void {
  const [tokens, most] = [countTokens(instructions), Math.floor(contextTokens / 6)];
  if (tokens <= most) return;
  const message = `The instructions have ${formatCount(tokens)} tokens, and this context has room for ${formatCount(most)}. Shorten them, or raise --context-tokens.`;
  throw new GistreeError('usage', message);
}
