import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { notePlace, restorePlace } from './scrolling.ts';
import { currentVisit, saveVisits } from './visit.ts';

export type Query = Record<string, string | number | null | undefined>;

export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function parseRoute(hash: string): Route {
  const [, path = '', query = ''] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return { path: path.split('/').filter(Boolean).map(decode), query: Object.fromEntries(new URLSearchParams(query)) };
}

/** A relative address, with every part escaped and blank parameters left out. */
export function addressOf(path: string[], query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => ((value ?? '') === '' ? [] : [[name, String(value)]]));
  return path.map(encodeURIComponent).join('/') + (given.length ? `?${new URLSearchParams(given)}` : '');
}

export const hrefOf = (path: string[], query?: Query): string => `#/${addressOf(path, query)}`;

export const meetingHref = (sessionId: string, query?: Query): string => hrefOf(['meetings', sessionId], query);

export const seriesHref = (name: string, ...rest: string[]): string => hrefOf(['series', name, ...rest]);

export const personHref = (name: string): string => hrefOf(['people', name]);

/** The API's links start at the server's root, and the viewer may be served below one. */
export const hashOf = (link: string): string => link.replace(/^[^#]*/, '');

/** Opens the transcript with some utterances marked, or only those `words` in them. */
export const wordsHref = (sessionId: string, first: number, last: number, words: string[] = []): string =>
  meetingHref(sessionId, { u: first, to: last > first ? last : null, words: [...new Set(words)].join('\n') });

export function go(href: string): void {
  location.hash = href;
}

const AMENDED = 'gistree:amended';

/** Changes parameters in place: the history gets no entry, and the page does not move. */
export function amendQuery(changes: Query): void {
  const { path, query } = parseRoute(location.hash);
  history.replaceState(history.state, '', hrefOf(path, { ...query, ...changes }));
  dispatchEvent(new Event(AMENDED));
}

/** The current route. A new page starts at its top, and Back or a reload returns to where the reader was. */
export function useRoute(): Route {
  const read = (): { route: Route; visit: string } => ({ route: parseRoute(location.hash), visit: currentVisit() });
  const [{ route, visit }, setCurrent] = useState(read);

  useEffect(() => {
    history.scrollRestoration = 'manual';
    function update(): void {
      notePlace();
      setCurrent(read());
    }
    const listening = new AbortController();
    for (const event of ['hashchange', AMENDED]) addEventListener(event, update, { signal: listening.signal });
    for (const step of [notePlace, saveVisits]) addEventListener('pagehide', step, { signal: listening.signal });
    update();
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    const visiting = new AbortController();
    restorePlace(visit, visiting.signal);
    return () => visiting.abort();
  }, [visit]);

  return route;
}
