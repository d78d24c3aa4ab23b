import { at } from '@gistree/core';

/** The most files that are planned together, and so the most that a worker holds in memory. */
export const MOST_PLANNED = 50_000;

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Cuts a long listing where two neighbours' paths have least in common, which is between the highest folders at hand. Only
 * the files of one portion can be grouped into a meeting.
 */
export async function* portionsOf<File extends { place: string }>(
  files: AsyncIterable<File> | Iterable<File>,
  most = MOST_PLANNED,
): AsyncIterable<File[]> {
  const held: File[] = [];
  for await (const file of files) {
    if (held.push(file) <= most) continue;
    let best = { cut: most, shared: Infinity };
    for (let cut = most; cut > most / 2; cut--) {
      const shared = sharedLength(at(held, cut - 1).place, at(held, cut).place);
      if (shared < best.shared) best = { cut, shared };
    }
    yield held.splice(0, best.cut);
  }
  yield held;
}
