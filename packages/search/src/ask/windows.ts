import type { Span } from '@gistree/core';

export const PASSAGE_WORDS = 200;
/** Runs that are tried start at least this many words apart. */
const STRIDE_WORDS = 25;

/** Element `n` is the sum of the first `n`. */
function runningTotals(amounts: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(amounts.length + 1);
  for (let index = 0; index < amounts.length; index++) totals[index + 1] = (totals[index] ?? 0) + (amounts[index] ?? 0);
  return totals;
}

/** The passages to try in one meeting: runs of whole entries, each as long as a passage may be. */
export class Windows {
  readonly spans: Span[] = [];
  private readonly fadings = new Map<number, number[]>();

  /** `words` has each entry's size. Only the runs that hold one of the `wanted` entries are kept. */
  constructor(
    private readonly words: number[],
    wanted: number[],
  ) {
    const [starts, held] = [runningTotals(words), runningTotals(this.tally(wanted))];
    const between = (totals: Float64Array, from: number, to: number): number => (totals[to] ?? 0) - (totals[from] ?? 0);
    for (let first = 0, last = 0; first < words.length; first++) {
      last = Math.max(last, first);
      while (last + 1 < words.length && between(starts, first, last + 2) <= PASSAGE_WORDS) last++;
      const before = this.spans.at(-1);
      const addsLittle =
        before &&
        between(starts, before.first, first) < STRIDE_WORDS &&
        between(starts, before.last + 1, last + 1) < STRIDE_WORDS;
      if (between(held, first, last + 1) && !(addsLittle && before.last >= first)) this.spans.push({ first, last });
    }
  }

  /** For each run, the sum of its entries' amounts. */
  sums(amounts: ArrayLike<number>): number[] {
    const totals = runningTotals(amounts);
    return this.spans.map(({ first, last }) => (totals[last + 1] ?? 0) - (totals[first] ?? 0));
  }

  /** For each run, how many of `entries` it holds, and the others too, which fade over `reach` words. Empty if there are none. */
  count(entries: number[], reach: number): number[] {
    if (!entries.length) return [];
    const tally = this.tally(entries);
    if (!reach) return this.sums(tally);
    const fading = this.fadings.get(reach) ?? this.words.map((words) => Math.exp(-words / reach));
    this.fadings.set(reach, fading);
    const [before, after] = [new Float64Array(tally.length + 1), new Float64Array(tally.length + 1)];
    for (let up = 0, down = tally.length - 1; down >= 0; up++, down--) {
      before[up + 1] = ((before[up] ?? 0) + (tally[up] ?? 0)) * (fading[up] ?? 0);
      after[down] = ((after[down + 1] ?? 0) + (tally[down] ?? 0)) * (fading[down] ?? 0);
    }
    const inside = this.sums(tally);
    return this.spans.map(
      ({ first, last }, index) => (inside[index] ?? 0) + (before[first] ?? 0) + (after[last + 1] ?? 0),
    );
  }

  private tally(entries: number[]): Float64Array {
    const tally = new Float64Array(this.words.length);
    for (const entry of entries) tally[entry] = 1;
    return tally;
  }
}
