// A visit is one entry of the browser's history. What the reader did there comes back with Back, Forward and a reload.
import { useReducer } from 'preact/hooks';
import { withStorage } from './service/storage.ts';

const NAME = 'gistree-visits';
const MOST_VISITS = 100;

const visits = new Map<string, Record<string, unknown>>(
  withStorage(() => JSON.parse(sessionStorage.getItem(NAME) ?? '[]')),
);

/** Call it as the page goes away. */
export function saveVisits(): void {
  withStorage(() => sessionStorage.setItem(NAME, JSON.stringify([...visits].slice(-MOST_VISITS))));
}

export function currentVisit(): string {
  if (!history.state) history.replaceState({ visit: Math.random() }, '');
  return String(history.state.visit);
}

export const recall = <T>(name: string, visit = currentVisit()): T | undefined => visits.get(visit)?.[name] as T;

/** The value must survive JSON. */
export function keep(name: string, value: unknown, visit = currentVisit()): void {
  visits.set(visit, { ...visits.get(visit), [name]: value });
}

/** State that belongs to the visit, not to the component. Its name must be unique on the page. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const [, show] = useReducer<number, void>((count) => count + 1, 0);
  function set(value: T): void {
    keep(name, value);
    show();
  }
  return [recall<T>(name) ?? initial, set];
}
