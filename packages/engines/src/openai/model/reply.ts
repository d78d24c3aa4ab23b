import { clip, GistreeError } from '@gistree/core';
import { messageTokensOf, type Request } from './request.ts';
import { type Reply, TooLong, Truncated } from './transport.ts';

/** No tokenizer is so much thriftier than ours. */
const LEAST_SHARE_READ = 0.7;

/** A server that cuts a prompt says so only through its count: far too low, or just the size of a usual context. */
function wasTruncated(read: number, sent: number): boolean {
  if (!read || read >= sent) return false;
  const fillsContext = read > 2000 && Math.abs(read - 2 ** Math.round(Math.log2(read))) <= 4;
  return fillsContext || read < sent * LEAST_SHARE_READ;
}

/** The text of a whole answer to the whole prompt. */
export function contentOf({ content, finish, refusal, promptTokens = 0 }: Reply, request: Request): string {
  if (refusal) throw new GistreeError('model_failed', `the model refused: ${clip(refusal, 200)}`);
  if (finish === 'content_filter') throw new GistreeError('model_failed', "the server's content filter refused it");
  if (wasTruncated(promptTokens, messageTokensOf(request))) throw new Truncated();
  if (finish === 'length') throw new TooLong('the answer was cut off at its length limit');
  return content;
}

/** The JSON object in an answer, without the thinking, code fence or chatter around it. */
export function jsonIn(content: string): string {
  const isBare = content.trimStart().startsWith('{');
  const thought = isBare ? -1 : content.indexOf('</think>');
  const answer = content.slice(thought + 1);
  const fence = isBare ? -1 : answer.search(/```(json)?\s*\{/i);
  const [from, to] = [answer.indexOf('{', fence), answer.lastIndexOf('}')];
  return from >= 0 && to > from ? answer.slice(from, to + 1) : answer;
}
