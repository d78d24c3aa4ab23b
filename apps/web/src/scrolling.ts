import { keep, recall } from './visit.ts';

const SETTLING_FRAMES = 3;
const RESTING_FRAMES = 10;
/** Just below the tabs. */
const READING_LINE = 90;
/** Something taller than this share of the window is shown from its start, because its middle would hide that. */
const MOST_TO_CENTRE = 0.3;

interface Place {
  y: number;
  /** A transcript's height is a guess until it has been seen, so there the place is a paragraph and where it stood. */
  anchor?: { name: string; top: number };
}

function currentPlace(): Place {
  const element = document.elementFromPoint(innerWidth / 3, READING_LINE)?.closest<HTMLElement>('[data-place]');
  const anchor = element
    ? { name: String(element.dataset.place), top: element.getBoundingClientRect().top }
    : undefined;
  return { y: scrollY, anchor };
}

function goTo({ y, anchor }: Place): void {
  const element = anchor && document.querySelector(`[data-place="${CSS.escape(anchor.name)}"]`);
  if (element) {
    // A block that is not laid out may be guessed too short to reach the window, and would then never be laid out.
    element.parentElement?.style.setProperty('content-visibility', 'visible');
    scrollBy(0, element.getBoundingClientRect().top - anchor.top);
  } else scrollTo(0, y);
}

/** The reader has been here before and not yet done anything, so their own place outranks the one that the address names. */
let isReturn = false;

/** The visit that the page shows, unless its place is still being restored. */
let settledVisit: string | undefined;

/** Call it as the reader leaves, while the page is still there. */
export function notePlace(): void {
  if (settledVisit) keep('place', currentPlace(), settledVisit);
}

/** Starts a new visit at its top, and holds an earlier one where it was left while it loads, unless the reader moves. */
export function restorePlace(visit: string, signal: AbortSignal): void {
  const place = recall<Place>('place', visit);
  isReturn = place !== undefined;
  settledVisit = place ? undefined : visit;
  function release(): void {
    isReturn = false;
    settledVisit = visit;
  }
  function hold(framesAtRest: number): void {
    if (!place || settledVisit || signal.aborted) return;
    goTo(place);
    const isLoading = document.querySelector('.loading, div[aria-busy=true]') || document.fonts.status === 'loading';
    if (framesAtRest < RESTING_FRAMES) requestAnimationFrame(() => hold(isLoading ? 0 : framesAtRest + 1));
    else settledVisit = visit;
  }
  for (const type of ['wheel', 'touchstart', 'pointerdown', 'keydown'])
    addEventListener(type, release, { signal, passive: true });
  if (place) hold(0);
  else scrollTo(0, 0);
}

/** Scrolls to an element and moves the keyboard there. What is around it may take a few frames to get its size. */
export function reveal(element: HTMLElement): void {
  if (isReturn) return;
  if (!element.matches('a, button')) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  const scroll = (frames: number): void => {
    if (!element.isConnected) return;
    const isTall = element.getBoundingClientRect().height > innerHeight * MOST_TO_CENTRE;
    element.scrollIntoView({ block: isTall ? 'start' : 'center' });
    if (frames) requestAnimationFrame(() => scroll(frames - 1));
  };
  scroll(SETTLING_FRAMES);
}
