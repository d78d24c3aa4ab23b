import { at, floorIndex, groupBy, sum } from '@gistree/core';
import { type Labelled, sizeOf, startsOf } from './corpus.ts';

export const FOLDS = 5;

export interface Tally {
  hits: number;
  found: number;
  labelled: number;
}

export const mean = (values: number[]): number => Number((sum(values) / values.length).toFixed(3));

export function f1Of(tallies: Tally[]): number {
  const total = (key: keyof Tally): number => sum(tallies.map((tally) => tally[key]));
  return mean([(2 * total('hits')) / (total('found') + total('labelled'))]);
}

export const tallyOf = (found: Set<number>, labelled: Set<number>): Tally => ({
  hits: [...found].filter((index) => labelled.has(index)).length,
  found: found.size,
  labelled: labelled.size,
});

/** Topic changes found within `tolerance` letters of a labelled one, and the Pk error of Beeferman et al. */
export function scoreCuts({ transcript, labels }: Labelled, cuts: number[], tolerance: number): Tally & { pk: number } {
  const theirs = startsOf(labels.sizes);
  const ours = startsOf(transcript.utterances.map(({ text }) => sizeOf(text)));
  const labelled = labels.topics?.slice(1) ?? [];
  const unused = cuts.map((cut) => at(ours, cut));
  const found = unused.map((letters) => floorIndex(theirs, letters));
  for (const index of labelled) {
    const match = unused.findIndex((letters) => Math.abs(letters - at(theirs, index)) <= tolerance);
    if (match >= 0) unused.splice(match, 1);
  }
  const reach = Math.max(1, Math.round(theirs.length / (labelled.length + 1) / 2));
  const parted = (all: number[], from: number): boolean => all.some((cut) => cut > from && cut <= from + reach);
  const errors = theirs.slice(reach).map((_, from) => +(parted(labelled, from) !== parted(found, from)));
  return { hits: cuts.length - unused.length, found: cuts.length, labelled: labelled.length, pk: mean(errors) };
}

/** The F1 of the runs of `length` words that two texts share. */
export function rouge(length: number, reference: string, summary: string): number {
  const runsOf = (text: string): string[] =>
    (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).flatMap((_, index, words) =>
      index + length > words.length ? [] : words.slice(index, index + length).join(' '),
    );
  const [wanted, given] = [runsOf(reference), runsOf(summary)];
  const counts = groupBy(given, (run) => run);
  const shared = [...groupBy(wanted, (run) => run)].map(([run, all]) =>
    Math.min(all.length, counts.get(run)?.length ?? 0),
  );
  return (2 * sum(shared)) / (wanted.length + given.length);
}

/** Gives the fold of each of some meetings. A series lies in one fold, and each set is spread evenly over them. */
export function foldsOf(meetings: readonly Labelled[]): (meeting: Labelled) => number {
  const folds = new Map<Labelled, number>();
  for (const set of groupBy(meetings, ({ set }) => set).values()) {
    const sizes: number[] = Array(FOLDS).fill(0);
    for (const series of [...groupBy(set, ({ series }) => series).values()].sort((a, b) => b.length - a.length)) {
      const fold = sizes.indexOf(Math.min(...sizes));
      sizes[fold] = at(sizes, fold) + series.length;
      for (const meeting of series) folds.set(meeting, fold);
    }
  }
  return (meeting) => folds.get(meeting) ?? 0;
}

/** Judges each meeting with a model that was fitted without its series. */
export function crossValidate<Case extends { meeting: Labelled }, Model, Result>(
  cases: Case[],
  fit: (training: Case[]) => Model,
  judge: (model: Model, held: Case) => Result,
): (Result & { set: string })[] {
  const folds = foldsOf(cases.map(({ meeting }) => meeting));
  const foldOf = ({ meeting }: Case): number => folds(meeting);
  return [...groupBy(cases, foldOf)].flatMap(([fold, held]) => {
    const model = fit(cases.filter((one) => foldOf(one) !== fold));
    return held.map((one) => ({ ...judge(model, one), set: one.meeting.set }));
  });
}

/** Prints a row for each set. */
export function printBySet<Result extends { set: string }>(
  results: Result[],
  rowOf: (results: Result[]) => object,
): void {
  console.table(Object.fromEntries([...groupBy(results, ({ set }) => set)].map(([set, all]) => [set, rowOf(all)])));
}
