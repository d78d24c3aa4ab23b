import { nameAt } from '../notes/names.ts';
import { phrasesIn } from '../notes/phrases.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { capitalised, stemsOf, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { before, type Context } from './context.ts';

/** How many sentences back "it" can point. */
const REACH = 5;

/**
 * An item whose object is only "it" or "them", made to stand alone. The pronoun is replaced where just one thing fits;
 * otherwise the likeliest thing is added as a hint.
 */
export function withReferent(text: string, sentence: Sentence, context: Context): string {
  const { tasks } = context.cues;
  for (const { index } of [sentence, ...before(sentence, context, REACH)]) {
    const fitting = phrasesIn(index, index, context)
      .filter(({ whole }) => whole)
      .map((phrase) => ({ isDetermined: phrase.isDetermined, name: nameAt(phrase, context) }))
      .filter(({ name }) => tasks.canMean(text, name))
      // In the item's own sentence, only what came before it counts.
      .filter(
        ({ name }) => index < sentence.index || sentence.text.indexOf(name) < sentence.text.indexOf(text.slice(1, 12)),
      );
    const likeliest = fitting.find(({ isDetermined }) => isDetermined) ?? fitting[0];
    if (!likeliest) continue;
    const isPlain = fitting.length === 1 && likeliest.isDetermined && sentence.index - index <= 1 && !context.isLoose;
    const needsHint = stemsOf(text, context.lexicon).size < 4;
    return (isPlain || needsHint) && !text.includes(likeliest.name) ? tasks.about(text, likeliest.name, isPlain) : text;
  }
  return text;
}

/** A task that is only "do that", where no task came before: it is about what was last said in full. */
export function followUp(text: string, sentence: Sentence, context: Context): string {
  const matter = before(sentence, context, 4).find(
    (other) => termsOf(other).length > 1 && other.words.length < 25 && fluencyOf(other, context) > 0.5,
  );
  return matter
    ? context.cues.tasks.followUp(capitalised(matter.text.replace(/[.,]$/, '')))
    : withReferent(text, sentence, context);
}
