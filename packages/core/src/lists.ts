export const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** The element at an index that the caller knows to be in range. */
export function at<T>(list: ArrayLike<T>, index: number): T {
  const element = list[index];
  if (element === undefined) throw new RangeError(`No element ${index} in a list of ${list.length}`);
  return element;
}

export function groupBy<T, Key>(list: Iterable<T>, keyOf: (element: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const element of list) {
    const key = keyOf(element);
    const group = groups.get(key);
    if (group) group.push(element);
    else groups.set(key, [element]);
  }
  return groups;
}

/** The `count` elements that score highest, best first, as a stable sort gives them. For a few out of many it is quicker. */
export function highest<T>(list: readonly T[], count: number, scoreOf: (element: T) => number): T[] {
  if (count > 50) return list.toSorted((a, b) => scoreOf(b) - scoreOf(a)).slice(0, count);
  const best: T[] = [];
  const scores: number[] = [];
  for (const element of list) {
    const score = scoreOf(element);
    let place = best.length;
    for (; place > 0 && score > (scores[place - 1] as number); place--) {
      if (place === count) continue;
      best[place] = best[place - 1] as T;
      scores[place] = scores[place - 1] as number;
    }
    if (place === count) continue;
    best[place] = element;
    scores[place] = score;
  }
  return best;
}

/** The index of the last number in an ascending list that is at most `value`, or 0. */
export function floorIndex(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((ascending[middle] as number) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Code-unit order, which is the same on every machine. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
