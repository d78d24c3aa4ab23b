import { digest, type Store } from '@gistree/core';

const BUCKETS = 2 ** 15;

/** 52 bits of a text's hash, which is as many as a number holds. */
export const markOf = (text: string): number => Number.parseInt(digest(text).slice(0, 13), 16);

/** Which objects there were, and a mark of each one's stamp. It takes two numbers an object, so millions fit. */
export class Census {
  /** In each, a key's mark is followed by its stamp's. */
  private readonly buckets = new Map<number, number[]>();

  static async of(store: Store, prefix: string, ending = ''): Promise<Census> {
    const census = new Census();
    for await (const { key, stamp } of store.list(prefix)) if (key.endsWith(ending)) census.add(key, markOf(stamp));
    return census;
  }

  add(key: string, mark: number): void {
    const own = markOf(key);
    const bucket = this.buckets.get(own % BUCKETS);
    if (bucket) bucket.push(own, mark);
    else this.buckets.set(own % BUCKETS, [own, mark]);
  }

  markAt(key: string): number | undefined {
    const own = markOf(key);
    const bucket = this.buckets.get(own % BUCKETS) ?? [];
    const index = bucket.indexOf(own);
    return index < 0 ? undefined : bucket[index + 1];
  }
}
