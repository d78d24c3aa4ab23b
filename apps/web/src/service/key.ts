import { useLayoutEffect, useState } from 'preact/hooks';
import { withStorage } from './storage.ts';

const NAME = 'gistree-key';
const SIGN_OUT = 'gistree-signed-out';

export interface Access {
  key: string | null;
  /** The server has refused this key, or the lack of one. */
  isRefused: boolean;
}

const signOuts = (): string => withStorage(() => localStorage.getItem(SIGN_OUT)) ?? '';

/** A tab's own key is stored under the latest sign-out, so the next one ends it even in a tab that was asleep. */
const storedKey = (): string | null =>
  withStorage(() => sessionStorage.getItem(NAME + signOuts()) ?? localStorage.getItem(NAME));

let access: Access = { key: storedKey(), isRefused: false };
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
export function setKey(key: string, isRemembered: boolean): void {
  withStorage(() => {
    sessionStorage.clear();
    localStorage.removeItem(NAME);
    if (isRemembered) localStorage.setItem(NAME, key);
    else sessionStorage.setItem(NAME + signOuts(), key);
  });
  change({ key, isRefused: false });
}

function signOut(): void {
  withStorage(() => sessionStorage.clear());
  change({ key: null, isRefused: false });
}

/** In every tab. */
export function forgetKey(): void {
  withStorage(() => {
    localStorage.removeItem(NAME);
    localStorage.setItem(SIGN_OUT, String(Math.random()));
  });
  signOut();
}

addEventListener('storage', ({ key }) => key === SIGN_OUT && signOut());

export function watchAccess(watch: (access: Access) => void): () => void {
  watchers.add(watch);
  return () => watchers.delete(watch);
}

export function useAccess(): Access {
  const [current, setCurrent] = useState(access);
  useLayoutEffect(() => watchAccess(setCurrent), []);
  return current;
}
