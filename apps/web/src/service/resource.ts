import { useEffect, useState } from 'preact/hooks';
import { addressOf } from '../route.ts';
import { useKept } from '../visit.ts';
import { getJson, isMissing, isPassing } from './api.ts';
import { watchAccess } from './key.ts';

const REMEMBERED = 12;
const RETRY_MILLISECONDS = 4000;

export interface Resource<T> {
  data: T | undefined;
  error: unknown;
  /** The data is still that of the last address. */
  isStale: boolean;
  reload(): void;
}

export interface Loading<T> {
  /** Milliseconds until it is worth asking again, if it is. */
  poll?(data: T): number | false;
  /** Show the last address's data until the new one's arrives, as a list does while its filter is typed. */
  keep?: boolean;
}

/** The latest answers by address, so that Back shows a page at once. Each is still asked for again. */
const latest = new Map<string, unknown>();

export const forgetAnswers = (): void => latest.clear();
watchAccess(forgetAnswers);

/** An answer that has not changed keeps its identity, so nothing is built or scrolled again for it. */
function remember<T>(address: string, fresh: T): T {
  const before = latest.get(address) as T | undefined;
  const data = before && JSON.stringify(before) === JSON.stringify(fresh) ? before : fresh;
  latest.delete(address);
  latest.set(address, data);
  for (const old of [...latest.keys()].slice(0, -REMEMBERED)) latest.delete(old);
  return data;
}

export function useResource<T>(
  address: string,
  load: (address: string) => Promise<T>,
  { poll, keep }: Loading<T> = {},
): Resource<T> {
  const [state, setState] = useState<{ address?: string; data?: T | undefined; error?: unknown }>({});
  const [reloads, setReloads] = useState(0);

  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    async function ask(): Promise<void> {
      let wait: number | false | undefined;
      try {
        const fresh = await load(address);
        if (!isWanted) return;
        const data = remember(address, fresh);
        setState({ address, data });
        wait = poll?.(data);
      } catch (error) {
        if (!isWanted) return;
        if (isMissing(error)) latest.delete(address);
        setState({ address, error, data: latest.get(address) as T | undefined });
        wait = isPassing(error) && RETRY_MILLISECONDS;
      }
      if (wait) timer = window.setTimeout(ask, wait);
    }
    void ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [address, reloads]);

  const reload = (): void => setReloads((count) => count + 1);
  if (state.address === address) return { data: state.data, error: state.error, isStale: false, reload };
  const known = latest.get(address) as T | undefined;
  const stale = keep && known === undefined ? state.data : undefined;
  return { data: known ?? stale, error: undefined, isStale: stale !== undefined, reload };
}

export const useJson = <T>(address: string, loading?: Loading<T>): Resource<T> =>
  useResource(address, getJson<T>, loading);

export interface Page<Row> {
  items: Row[];
  next?: string | null;
}

/** A paged list as one. `more` lengthens it by a page; any other load reads again as much as is shown. */
export function usePages<List extends Page<unknown>>(
  address: string,
  loading?: Loading<List>,
): Resource<List> & { more(): void } {
  const [wish] = useState({ isForMore: false });
  const [wanted, setWanted] = useKept(`rows ${address}`, 0);
  const resource = useResource(
    address,
    async () => {
      const shown = latest.get(address) as List | undefined;
      const isForMore = wish.isForMore && shown;
      wish.isForMore = false;
      const least = Math.max(wanted, shown?.items.length ?? 0);
      let list = isForMore || (await getJson<List>(address));
      while (list.next && list.items.length < least) {
        const cursor = addressOf([], { cursor: list.next }).replace('?', address.includes('?') ? '&' : '?');
        const page = await getJson<List>(address + cursor);
        list = { ...page, items: [...list.items, ...page.items] };
      }
      return list;
    },
    loading,
  );
  function more(): void {
    wish.isForMore = true;
    setWanted((resource.data?.items.length ?? 0) + 1);
    resource.reload();
  }
  return { ...resource, more };
}
