import type { Word } from '@gistree/core/language';
import { finderOf } from './table.ts';

/**
 * A logistic regression, as bench/fit writes it, for the chance that speech broke off between two words. Its keys are the
 * forms on either side of that place: "the|we", "to the|we" and "the|we can".
 */
export interface SeamWeights {
  bias: number;
  weights: Readonly<Record<string, number>>;
}

/** Stands before a sentence's first word and after its last. */
const EDGE = '#';

/** The forms of a sentence's words and pauses, between two edges on each side. */
export function formsOf(words: readonly Word[]): string[] {
  const forms = [EDGE, EDGE];
  for (const word of words) {
    forms.push(word.form);
    if (word.mark === ',') forms.push(',');
  }
  if (forms[forms.length - 1] === ',') forms.pop();
  forms.push(EDGE, EDGE);
  return forms;
}

/** The keys of the place just before `forms[index]`. */
export function keysAt(forms: readonly string[], index: number): [string, string, string] {
  const pair = `${forms[index - 1]}|${forms[index]}`;
  return [pair, `${forms[index - 2]} ${pair}`, `${pair} ${forms[index + 1]}`];
}

/** Gives the weight of a key, or 0. */
function weigherOf(weights: ReadonlyMap<number, number>): (key: number) => number {
  const placeOf = finderOf([...weights.keys()]);
  const values = new Float64Array([0, ...weights.values()]);
  return (key) => values[placeOf(key) + 1] as number;
}

/** Gives the log odds of a break just before each of some forms. Keys become numbers, which are quicker to look up. */
export function seamScorer({ bias, weights }: SeamWeights): (forms: readonly string[]) => number[] {
  // 0 is any form that has no weight, and 1 is no form.
  const numbers = new Map([['', 1]]);
  function numberOf(form = ''): number {
    if (!numbers.has(form)) numbers.set(form, numbers.size + 1);
    return numbers.get(form) ?? 0;
  }
  const keyOf = (first: number, second: number, third: number): number => (first << 20) | (second << 10) | third;
  const [leading, trailing] = [new Map<number, number>(), new Map<number, number>()];
  for (const [key, weight] of Object.entries(weights)) {
    const [, before, left, right, after] = /^(?:(\S+) )?(\S+)\|(\S+)(?: (\S+))?$/.exec(key) ?? [];
    (before ? leading : trailing).set(keyOf(numberOf(left), numberOf(right), numberOf(before ?? after)), weight);
  }
  const [leadingWeight, trailingWeight] = [weigherOf(leading), weigherOf(trailing)];
  return (forms) => {
    const scores: number[] = [];
    let before = 0;
    let left = 0;
    let right = numbers.get(forms[0] ?? '') ?? 0;
    for (let index = 0; index < forms.length - 1; index++) {
      const after = numbers.get(forms[index + 1] as string) ?? 0;
      const pair = keyOf(left, right, 0);
      scores.push(
        index < 2
          ? bias
          : bias + trailingWeight(pair | 1) + leadingWeight(pair | before) + trailingWeight(pair | after),
      );
      before = left;
      left = right;
      right = after;
    }
    scores.push(bias);
    return scores;
  };
}
