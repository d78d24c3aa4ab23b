import {
  type Account,
  countTokens,
  formatCount,
  hasCode,
  type Model,
  messageOf,
  type Prompt,
  parseJson,
  parseValue,
} from '@gistree/core';
import { z } from 'zod';
import { repairInstructions } from '../prompts/repair.ts';
import type { Setup } from '../setup.ts';
import { call } from './call.ts';
import { contentOf, jsonIn } from './reply.ts';
import { fits, inputTokensOf, keyOf, type Message, type Request, requestOf, roomAfter } from './request.ts';
import { TooLong, Truncated, usageOf } from './transport.ts';

export interface Question<Answer> extends Prompt<Answer> {
  /** The asker will ask in halves if this is too long. That verdict is then kept, so that it is paid for once. */
  canHalve?: boolean;
  /** An answer of the usual size, which a dry run takes for the model's. */
  likely?(): Answer;
}

export interface Asker extends Model {
  /** The longest answer that the context could hold. */
  roomAfter(prompt: Prompt<unknown>): number;
  ask<Answer>(question: Question<Answer>): Promise<Answer>;
}

const keptSchema = z.union([z.object({ tooLong: z.string() }), z.object({ answer: z.unknown() })]);

/** Gives the JSON value of a valid answer. */
type Source = (question: Question<unknown>, request: Request) => Promise<unknown>;

function askerOf({ model, contextTokens }: Setup, account: Account, source: Source): Asker {
  async function keep(question: Question<unknown>, request: Request): Promise<z.infer<typeof keptSchema>> {
    try {
      return { answer: await source(question, request) };
    } catch (error) {
      if (error instanceof TooLong && question.canHalve) return { tooLong: error.message };
      throw error;
    }
  }

  return {
    contextTokens,
    roomAfter: (prompt) => roomAfter(requestOf(prompt), contextTokens),
    async ask(question) {
      const request = requestOf(question);
      if (!fits(request, contextTokens)) {
        throw new TooLong(`the prompt and its answer do not fit a context of ${formatCount(contextTokens)} tokens`);
      }
      const key = keyOf(model, request);
      const text = await account.remember(key, async () => JSON.stringify(await keep(question, request)));
      const kept = parseJson(keptSchema, text, `the kept answer ${key}`, 'model_failed');
      if ('tooLong' in kept) throw kept.tooLong === Truncated.advice ? new Truncated() : new TooLong(kept.tooLong);
      return parseValue(question.schema, kept.answer, `the kept answer ${key}`, 'model_failed');
    },
  };
}

function validValueOf(content: string, { schema }: Prompt<unknown>): unknown {
  const value = parseJson(z.unknown(), jsonIn(content), 'the answer', 'model_failed');
  parseValue(schema, value, 'the answer', 'model_failed');
  return value;
}

/** Shows the model its mistake, and its answer too if there is room. */
function repairOf(request: Request, content: string, problem: string, contextTokens: number): Request {
  const after = (...more: Message[]): Request => ({ ...request, messages: [...request.messages, ...more] });
  const complaint = repairInstructions(problem).toWellFormed();
  const full = after({ role: 'assistant', content: content.toWellFormed() }, { role: 'user', content: complaint });
  if (content.trim() && fits(full, contextTokens)) return full;
  // Some chat templates refuse two user messages in a row.
  const messages = request.messages.map((message) => {
    return message.role === 'system' ? { ...message, content: `${message.content}\n\n${complaint}` } : message;
  });
  return { ...request, messages };
}

export function createModel(setup: Setup, account: Account): Asker {
  const contentFor = async (request: Request): Promise<string> =>
    contentOf(await call(request, setup, account), request);

  return askerOf(setup, account, async (question, request) => {
    const content = await contentFor(request);
    try {
      return validValueOf(content, question);
    } catch (error) {
      if (!hasCode(error, 'model_failed')) throw error;
      const repair = repairOf(request, content, messageOf(error), setup.contextTokens);
      return validValueOf(await contentFor(repair), question);
    }
  });
}

/** Calls no one. It charges the account what each call would probably cost, and answers as the asker expects. */
export function rehearseModel(setup: Setup, account: Account): Asker {
  return askerOf(setup, account, ({ likely }, request) => {
    const answer = likely?.();
    const tokens = { input: inputTokensOf(request), output: countTokens(JSON.stringify(answer ?? null)) };
    const usage = usageOf(setup, tokens, setup.flex);
    return account.spend(usage, async (report) => {
      report(usage);
      return answer;
    });
  });
}
