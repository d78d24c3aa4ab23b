import type { Kind, Word } from '@gistree/core/language';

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
const OPEN_CLASSES = new Set<Kind>(['noun', 'either', 'verb', 'participle', 'gerund', 'adjective', 'vague']);

/** What grammar sees of a word: a function word is itself, and any other is its kind. Nothing here names a subject. */
function formOf({ kind, lower }: Word): string {
  if (kind === 'number' || kind === 'mark') return kind.toUpperCase();
  if (kind === 'adverb' && lower.endsWith('ly')) return 'ADVERB';
  if (!OPEN_CLASSES.has(kind)) return lower;
  return kind.toUpperCase() + (lower.endsWith("'s") ? "'s" : lower.endsWith('s') && !lower.endsWith('ss') ? 's' : '');
}

/** The forms of a sentence's words and pauses, between two edges on each side. */
export function formsOf(words: readonly Word[]): string[] {
  const forms = [EDGE, EDGE];
  for (const word of words) {
    forms.push(formOf(word));
    if (word.mark === ',') forms.push(',');
  }
  if (forms.at(-1) === ',') forms.pop();
  forms.push(EDGE, EDGE);
  return forms;
}

/** The keys of the place just before `forms[index]`. */
export function keysAt(forms: readonly string[], index: number): [string, string, string] {
  const pair = `${forms[index - 1]}|${forms[index]}`;
  return [pair, `${forms[index - 2]} ${pair}`, `${pair} ${forms[index + 1]}`];
}

interface Pair {
  weight: number;
  before: Map<string, number>;
  after: Map<string, number>;
}

/** Gives the log odds of a break just before `forms[index]`. The weights are nested, so that no key has to be made. */
export function seamScorer({ bias, weights }: SeamWeights): (forms: readonly string[], index: number) => number {
  const pairs = new Map<string, Map<string, Pair>>();
  for (const [key, weight] of Object.entries(weights)) {
    const [, before, left = '', right = '', after] = /^(?:(\S+) )?(\S+)\|(\S+)(?: (\S+))?$/.exec(key) ?? [];
    const row = pairs.get(left) ?? new Map<string, Pair>();
    const pair = row.get(right) ?? { weight: 0, before: new Map(), after: new Map() };
    pairs.set(left, row.set(right, pair));
    if (before) pair.before.set(before, weight);
    else if (after) pair.after.set(after, weight);
    else pair.weight = weight;
  }
  return (forms, index) => {
    const pair = pairs.get(forms[index - 1] ?? '')?.get(forms[index] ?? '');
    if (!pair) return bias;
    return (
      bias +
      pair.weight +
      (pair.before.get(forms[index - 2] ?? '') ?? 0) +
      (pair.after.get(forms[index + 1] ?? '') ?? 0)
    );
  };
}
