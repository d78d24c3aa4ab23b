import { countTokens } from '@gistree/core';
import type { Asker, Question } from '../model/model.ts';
import { TOKENIZER_MARGIN } from '../model/request.ts';
import type { Wishes } from '../prompts/common.ts';
import { type WindowAnswer, windowAnswerSchema, windowInstructions } from '../prompts/window.ts';
import { BACKGROUND_SHARE, backgroundOf, LEAST_BEFORE_TOKENS } from './background.ts';
import { type Line, showParts } from './excerpt.ts';
import { likelyWindow } from './likely.ts';
import type { Script } from './script.ts';

/** The room for an answer: so much, and a share of the transcript's tokens. */
const ANSWER = { tokens: 600, share: 0.4 };
/** Items get more room where the context has it. A real call has one in 300 tokens, and a full list means reading again. */
const SPARE = { tokens: 5000, share: 1.5 };
/** The reply's shape, which the model adds to the instructions, and the parts' numbers. */
const FRAME_TOKENS = 220;
/** Models miss more of a longer text, whatever their context, and an edit would cost more. */
const LARGEST_WINDOW_TOKENS = 15_000;
/** What a leaf's note and its mood take of an answer, and what an item takes, even when indented. */
const ENTRY_TOKENS = { part: 115, item: 120 };
/** Even a brisk meeting has fewer items: so many, and one for every so many of its tokens. */
const ITEMS = { least: 6, every: 70 };

export function windowTokensOf(contextTokens: number, wishes: Wishes): number {
  const instructions = windowInstructions(wishes, { hasBackground: true, hasWritten: true });
  const fixed = (countTokens(instructions) + FRAME_TOKENS + LEAST_BEFORE_TOKENS) * TOKENIZER_MARGIN + ANSWER.tokens;
  const room = Math.floor((contextTokens - fixed) / (TOKENIZER_MARGIN * (1 + BACKGROUND_SHARE) + ANSWER.share));
  return Math.min(LARGEST_WINDOW_TOKENS, room);
}

export interface WindowQuestion extends Question<WindowAnswer> {
  /** Of the transcript alone. */
  tokens: number;
  mostItems: number;
  fits: boolean;
}

export function windowQuestion(model: Asker, wishes: Wishes, script: Script, parts: readonly Line[][]): WindowQuestion {
  const speech = showParts(parts);
  const tokens = countTokens(speech);
  const background = backgroundOf(script, parts.flat(), tokens);
  const input = background + speech;
  const extras = { hasBackground: background !== '', hasWritten: /\((chat|notes)\): /.test(input) };
  const prompt = { name: 'window_notes', instructions: windowInstructions(wishes, extras), input };
  const least = ANSWER.tokens + Math.ceil(tokens * ANSWER.share);
  const spare = model.roomAfter({ ...prompt, schema: windowAnswerSchema(parts.length, 1), maxOutputTokens: 0 }) - least;
  const maxOutputTokens = least + Math.max(0, Math.min(spare, SPARE.tokens, Math.ceil(tokens * SPARE.share)));
  const roomFor = (maxOutputTokens - parts.length * ENTRY_TOKENS.part) / ENTRY_TOKENS.item;
  const mostItems = Math.floor(Math.max(ITEMS.least, Math.min(roomFor, ITEMS.least + tokens / ITEMS.every)));
  return {
    ...{ ...prompt, tokens, mostItems, maxOutputTokens },
    schema: windowAnswerSchema(parts.length, mostItems),
    fits: spare >= 0,
    likely: () => likelyWindow(parts),
  };
}
