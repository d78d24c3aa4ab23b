import { at, countTokens, type Evidence, type Model, oneLine, type Utterance } from '@gistree/core';
import { z } from 'zod';
import type { Question } from './model/model.ts';
import { allEnded } from './notes/all-ended.ts';
import { halves, type Line, partsOf, showParts } from './notes/excerpt.ts';
import { Quotes } from './notes/quotes.ts';
import { ONLY_DATA, upTo } from './prompts/common.ts';

const TOKENS_FOR_AN_ITEM = 70;
/** About one item in this many has a link, which is what a dry run takes. */
const LIKELY_ONE_IN = 4;
/** For the schema, and for what a server wraps around the messages. */
const SPARE_TOKENS = 700;

const INSTRUCTIONS = `You get numbered tasks and decisions from earlier meetings, and excerpts of a later meeting. ${ONLY_DATA}

links: at most one for each item, where the later meeting speaks of the very same matter:
- done: it says that the task has been wholly carried out. Not if it is started, promised or asked about, or if a similar thing was done.
- reversed: it calls off the task, or takes back or replaces the decision. Not if that is only proposed.
- repeated: it promises or decides the same again.
- mentioned: anything else on that matter.
quote: the words that show it, copied exactly from one speaker, without the label. A link without such words is thrown away.
Most items have no link. When in doubt, give none.`;

const linkSchema = z.object({
  item: z.int(),
  quote: upTo(300),
  relation: z.enum(['done', 'reversed', 'repeated', 'mentioned']),
});

/** An earlier item, and the later meeting's utterances that may bear on it. */
export interface Candidate {
  subject: { kind: 'action' | 'decision'; text: string; owner: string | null };
  utterances: number[];
}

type Verdict = (Evidence & Pick<z.infer<typeof linkSchema>, 'relation'>) | null | undefined;

function linesFor(utterances: readonly Utterance[], candidates: readonly Candidate[]): Line[] {
  const indexes = [...new Set(candidates.flatMap((candidate) => candidate.utterances))].sort((a, b) => a - b);
  let leaf = 0;
  return indexes.map((utterance, place) => {
    const { speaker, channel, text } = at(utterances, utterance);
    if (place && indexes[place - 1] !== utterance - 1) leaf++;
    return { leaf, utterance, speaker, channel, text };
  });
}

/**
 * For each candidate, what the meeting says of it: null if nothing, or if the model's quote is not in the excerpts, and
 * undefined if the context is too small to ask.
 */
export async function judgeFollowUps(
  model: Model,
  utterances: readonly Utterance[],
  candidates: readonly Candidate[],
): Promise<Verdict[]> {
  if (!candidates.length) return [];
  const lines = linesFor(utterances, candidates);
  const items = candidates.map(({ subject: { kind, text, owner } }, index) => {
    const lead = kind === 'decision' ? 'Decision' : `Task${owner ? ` of ${oneLine(owner)}` : ''}`;
    return `${index + 1}. ${lead}: ${oneLine(text)}`;
  });
  const input = `## Earlier items\n${items.join('\n')}\n\n## The later meeting\n${showParts(partsOf(lines))}`;
  const maxOutputTokens = 200 + TOKENS_FOR_AN_ITEM * candidates.length;
  const fits = countTokens(INSTRUCTIONS + input) + maxOutputTokens + SPARE_TOKENS <= model.contextTokens;
  if (!fits) {
    const [only] = candidates;
    if (only && candidates.length === 1) {
      if (only.utterances.length < 2) return [undefined];
      const parts = halves(only.utterances).map((half) =>
        judgeFollowUps(model, utterances, [{ ...only, utterances: half }]),
      );
      const verdicts = (await allEnded(parts)).flat();
      return [verdicts.findLast((one) => one && one.relation !== 'mentioned') ?? verdicts.find(Boolean) ?? verdicts[0]];
    }
    return (await allEnded(halves(candidates).map((half) => judgeFollowUps(model, utterances, half)))).flat();
  }

  const schema = z.object({ links: z.array(linkSchema).meta({ maxItems: candidates.length }) });
  const guess = { item: 1, quote: at(lines, 0).text.slice(0, 100).toWellFormed(), relation: 'mentioned' } as const;
  const question: Question<z.infer<typeof schema>> = {
    ...{ name: 'follow_ups', instructions: INSTRUCTIONS, input, schema, maxOutputTokens },
    likely: () => ({ links: Array(Math.ceil(candidates.length / LIKELY_ONE_IN)).fill(guess) }),
  };
  const { links } = await model.ask(question);
  const quotes = new Quotes(lines);
  return candidates.map(({ subject }, index) => {
    const link = links.find(({ item }) => item === index + 1);
    const pieces = (link && quotes.locate(link.quote)?.evidence) || [];
    // A follow-up has one utterance, so of a quote that spans several, the longest piece stands.
    const [evidence] = pieces.toSorted((a, b) => b.quote.length - a.quote.length);
    if (!link || !evidence) return null;
    return {
      ...evidence,
      relation: link.relation === 'done' && subject.kind === 'decision' ? 'mentioned' : link.relation,
    };
  });
}
