import { countTokens, type Evidence, type Model, oneLine } from '@gistree/core';
import { z } from 'zod';
import { Quotes } from './notes/quotes.ts';
import { ONLY_DATA, upTo, type Wishes, wishesOf } from './prompts/common.ts';

const [MOST_REWORDINGS, ANSWER_TOKENS] = [2, 1200];
/** For the schema, and for what a server wraps around the messages. */
const SPARE_TOKENS = 500;

const REWORDING = `You help to search meeting transcripts with a question. The search matches words, not meanings.
Give up to ${MOST_REWORDINGS} other queries, in the words that people would have spoken: synonyms, plain terms, abbreviations or their long forms. Keep names and numbers. Give none if the question's own words are the likeliest.
${ONLY_DATA}`;

const ANSWERING = `Answer the question from the numbered passages of meeting transcripts, and from nothing else.
- statements: the answer in 1 to 5 sentences, the most direct first. Say who said it and when, if that matters. If meetings disagree, give the latest word and say what it replaced.
- quotes: for each statement, the words that prove it, copied exactly from one speaker in one passage, without the speaker's label. A statement without such words is thrown away.
If the passages do not answer the question, give no statements. That is a good answer.
${ONLY_DATA}`;

const rewordingSchema = z.object({ queries: z.array(upTo(200)) });
const answerSchema = z.object({
  statements: z.array(z.object({ text: upTo(500), quotes: z.array(z.object({ passage: z.int(), quote: upTo(400) })) })),
});

/** All that the model sees of a passage. */
export interface Source {
  title: string;
  date: string;
  utterances: { index: number; speaker: string | null; text: string }[];
}

/** `source` is a place in the list of sources, and the quote is exact. */
export interface Statement {
  text: string;
  evidence: (Evidence & { source: number })[];
}

export async function reword(model: Model, question: string): Promise<string[]> {
  const prompt = { name: 'other_queries', instructions: REWORDING, schema: rewordingSchema, maxOutputTokens: 300 };
  const { queries } = await model.ask({ ...prompt, input: question });
  return queries.filter((query) => /[\p{L}\p{N}]/u.test(query)).slice(0, MOST_REWORDINGS);
}

function sourceText({ title, date, utterances }: Source, index: number): string {
  const lines = utterances.map(({ speaker, text }, number) =>
    number && utterances[number - 1]?.speaker === speaker
      ? ` ${oneLine(text)}`
      : `\n${speaker ?? '?'}: ${oneLine(text)}`,
  );
  return `## Passage ${index + 1}: ${oneLine(title)}, ${date}${lines.join('')}`;
}

/** The model's statements, each with those of its quotes that the sources really have. It reads as many as fit. */
export async function answerFrom(
  model: Model,
  question: string,
  sources: Source[],
  wishes: Wishes,
): Promise<Statement[]> {
  const instructions = `${ANSWERING}\n\n${wishesOf(wishes, 'question')}`;
  let room = model.contextTokens - ANSWER_TOKENS - SPARE_TOKENS - countTokens(instructions + question);
  const texts = sources.map(sourceText).filter((text, index) => {
    room -= countTokens(text);
    return room >= 0 || !index;
  });
  const input = `${texts.join('\n\n')}\n\n## Question\n${question}`;
  const prompt = { name: 'cited_answer', instructions, schema: answerSchema, maxOutputTokens: ANSWER_TOKENS };
  const { statements } = await model.ask({ ...prompt, input });

  const quotesIn = sources.slice(0, texts.length).map(({ utterances }, leaf) => {
    return new Quotes(utterances.map(({ index, speaker, text }) => ({ utterance: index, speaker, text, leaf })));
  });
  return statements.map(({ text, quotes }) => ({
    text: oneLine(text),
    evidence: quotes.flatMap(({ passage, quote }) => {
      // True words under a wrong number still count.
      const found = [quotesIn[passage - 1], ...quotesIn].map((within) => within?.locate(quote)).find(Boolean);
      return found?.evidence.map((piece) => ({ ...piece, source: found.leaf })) ?? [];
    }),
  }));
}
