import { randomUUID } from 'node:crypto';
import { at, hasCode, type Model, messageOf, type Options, plural } from '@gistree/core';
import { answerFrom, reword, type Statement } from '@gistree/engines/answer';
import type { AskQuery, Passage, Passages } from '@gistree/search/schema';
import type { OpenArchive } from '../archive/open-archive.ts';
import { forgetSpending } from '../models/budget.ts';
import { modelFor } from '../models/connect.ts';
import { KEYS } from '../store/keys.ts';
import { findPassages } from './find.ts';
import type { AskResult, Citation } from './schema.ts';

type Verdict = Pick<AskResult, 'answer' | 'outcome' | 'warnings'>;

const NOT_SAID: Verdict = { answer: { text: 'The archive does not say.', citations: [] }, outcome: 'not_said' };

/** The best of each list, then the second best, and so on, without overlaps. */
function merged(lists: Passage[][], limit: number): Passage[] {
  const kept: Passage[] = [];
  for (const next of Array.from({ length: limit }, (_, rank) => lists.flatMap((list) => list[rank] ?? [])).flat()) {
    const overlaps = ({ sessionId, first, last }: Passage): boolean =>
      sessionId === next.sessionId && first <= next.last && last >= next.first;
    if (!kept.some(overlaps)) kept.push(next);
  }
  return kept.slice(0, limit);
}

/** Only statements that have a true quote are kept. Each ends with the numbers of its passages. */
function verdictOn(statements: Statement[], passages: Passage[]): Verdict {
  if (!statements.length) return NOT_SAID;
  const proven = statements.filter(({ text, evidence }) => text && evidence.length);
  if (!proven.length) {
    const warnings = ["The model's answer was withheld, because none of its quotes is in the passages"];
    return { answer: null, outcome: 'withheld', warnings };
  }
  const cited = proven.flatMap(({ evidence }) => evidence);
  const citations = cited.map(({ source, utterance, quote }): Citation => {
    const { sessionId, first, utterances, link } = at(passages, source);
    const { speaker, time } = at(utterances, utterance - first);
    return {
      passage: source + 1,
      sessionId,
      utterance,
      speaker,
      time,
      quote,
      link: link.replace(/\d+$/, String(utterance)),
    };
  });
  const text = proven
    .map(({ text, evidence }) => `${text} [${[...new Set(evidence.map(({ source }) => source + 1))].join(', ')}]`)
    .join(' ');
  const dropped = statements.length - proven.length;
  return {
    answer: { text, citations: [...new Map(citations.map((one) => [`${one.link} ${one.quote}`, one])).values()] },
    outcome: 'answered',
    ...(dropped && { warnings: [`Left out of the answer, for want of a true quote: ${plural(dropped, 'statement')}`] }),
  };
}

async function consult(
  archive: OpenArchive,
  model: Model,
  query: AskQuery,
  options: Options,
): Promise<Passages & Verdict> {
  const found = await findPassages(archive, query);
  try {
    const lists = [found.passages];
    for (const q of await reword(model, query.q)) lists.push((await findPassages(archive, { ...query, q })).passages);
    const passages = merged(lists, query.limit);
    const statements = passages.length ? await answerFrom(model, query.q, passages, options) : [];
    return { ...found, passages, ...verdictOn(statements, passages) };
  } catch (error) {
    if (!hasCode(error, 'model_failed')) throw error;
    return { ...found, answer: null, outcome: 'failed', warnings: [`The model gave no answer: ${messageOf(error)}`] };
  }
}

/** Passages, and the answer that the options' model writes from them. The same question of the same passages is paid for once. */
export async function answerQuestion(archive: OpenArchive, query: AskQuery, options: Options): Promise<AskResult> {
  const payer = { id: randomUUID(), archive, options };
  const model = await modelFor(payer, KEYS.questionAnswers);
  try {
    return { ...(await consult(archive, model, query, options)), usage: model.usage };
  } finally {
    // Only litter is left if this fails.
    await forgetSpending(archive.store, payer.id).catch(() => {});
  }
}
