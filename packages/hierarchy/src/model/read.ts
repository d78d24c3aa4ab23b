import { clip, countTokens, formatCount, GistreeError, groupBy, type Model } from '@gistree/core';
import { type Draft, FLAT_LIST, NoHierarchy, quoted, SEQUENCE } from '../draft.ts';
import { Graph, keyOf } from '../graph.ts';
import { itemOf } from '../items.ts';
import type { Hints } from '../offline/vocabulary.ts';
import { READ, type Reading } from './prompts.ts';

const MOST_ANSWER_TOKENS = 16_000;

const wordsOf = (text: string): string => (keyOf(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');

/** Keeps the entities that the content really names. */
function draftOf({ difference, shape, entities }: Reading, content: string): Draft {
  const said = ` ${wordsOf(content)}`;
  const isNamed = ({ name, quote }: Reading['entities'][number]): boolean =>
    wordsOf(name) !== '' && [quote, name].some((words) => wordsOf(words) && said.includes(` ${wordsOf(words)}`));
  const named = entities.filter(isNamed);
  if (named.length < Math.max(2, entities.length / 2)) {
    throw new GistreeError('model_failed', "most of the model's entities are not in the content");
  }
  const warnings = entities.flatMap((entity) =>
    isNamed(entity) ? [] : `Left out ${quoted(entity.name)}, which the model gave and the content does not name.`,
  );
  const reading = { difference: clip(difference, 300), warnings };
  if (shape === 'levels') {
    if (named.some(({ level }) => level === null))
      throw new GistreeError('model_failed', 'the model left an entity without a level');
    const tiers = [...groupBy(named, ({ level }) => level ?? 0)].sort(([a], [b]) => a - b);
    return { ...reading, tiers: tiers.map(([, items]) => ({ items: items.map(({ name }) => itemOf(name)) })) };
  }
  const graph = new Graph();
  for (const { name } of named) graph.add(keyOf(name), itemOf(name));
  for (const { name, parents } of named) for (const parent of parents) graph.link(keyOf(name), keyOf(parent));
  const members = graph.resolve(warnings);
  if (members.every(({ parent }) => parent === null))
    throw new GistreeError('model_failed', 'the model gave no entity a known parent');
  return { ...reading, members };
}

/** Has a model find the structure of any prose. Code then validates it like any other. */
export async function readWithModel(model: Model, content: string, { subject, type, levels }: Hints): Promise<Draft[]> {
  const input = JSON.stringify({ answers: { subject, type, levels }, content });
  const tokens = countTokens(input);
  const left = Math.floor(model.contextTokens * 0.9) - countTokens(READ.instructions) - tokens;
  if (left < Math.min(tokens, MOST_ANSWER_TOKENS)) {
    const message = `The text has ${formatCount(tokens)} tokens, too many for the model's context. Raise --context-tokens, or give an outline or a table, which may be of any length.`;
    throw new GistreeError('limit_exceeded', message);
  }
  const answer = await model.ask({
    ...READ,
    input,
    maxOutputTokens: Math.min(left, MOST_ANSWER_TOKENS, 2000 + tokens * 8),
  });
  if (answer.finding !== 'hierarchy') throw new NoHierarchy(answer.finding === 'sequence' ? SEQUENCE : FLAT_LIST);
  if (!answer.readings.length) throw new GistreeError('model_failed', 'the model gave no entities');
  return answer.readings.slice(0, 2).map((reading) => ({ ...draftOf(reading, content), type: answer.type }));
}
