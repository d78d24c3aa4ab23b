import { useLayoutEffect, useState } from 'preact/hooks';

const NAME = 'gistree-key';

export interface Access {
  key: string | null;
  /** The server has refused this key, or the lack of one. */
  isRefused: boolean;
}

/** A browser may forbid storage. The key then lasts as long as the page. */
function withStorage<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}

let access: Access = {
  key: withStorage(() => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME)),
  isRefused: false,
};
const watchers = new Set<(access: Access) => void>();

function change(next: Access): void {
  access = next;
  for (const watch of watchers) watch(access);
}

export const currentKey = (): string | null => access.key;

/** A late refusal of an earlier key says nothing about this one. */
export function refuseKey(key: string | null): void {
  if (key === access.key) change({ key, isRefused: true });
}

/** The key lasts for this tab, unless it is to be remembered. */
export function setKey(key: string | null, isRemembered = false): void {
  withStorage(() => {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(NAME);
    if (key) (isRemembered ? localStorage : sessionStorage).setItem(NAME, key);
  });
  change({ key, isRefused: false });
}

export function watchAccess(watch: (access: Access) => void): () => void {
  watchers.add(watch);
  return () => watchers.delete(watch);
}

export function useAccess(): Access {
  const [current, setCurrent] = useState(access);
  useLayoutEffect(() => watchAccess(setCurrent), []);
  return current;
}
