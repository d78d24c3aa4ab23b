import { currentVisit, keep, recall } from './visit.ts';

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
  if (element) scrollBy(0, element.getBoundingClientRect().top - anchor.top);
  else scrollTo(0, y);
}

/** The reader has been here before and not yet done anything, so their own place outranks the one that the address names. */
let isReturn = false;

/**
 * Starts a new visit at its top, and an earlier one where it was left. The place is held while the page loads, unless
 * the reader moves first. From then on it is noted, until `signal` ends the visit.
 */
export function followScrolling(visit: string, signal: AbortSignal): void {
  const place = recall<Place>('place', visit);
  let isHolding = place !== undefined;
  isReturn = isHolding;
  function release(): void {
    isHolding = isReturn = false;
  }
  function hold(framesAtRest: number): void {
    if (!place || !isHolding || signal.aborted) return;
    goTo(place);
    const isLoading = document.querySelector('.loading, div[aria-busy=true]') || document.fonts.status === 'loading';
    isHolding = framesAtRest < RESTING_FRAMES;
    requestAnimationFrame(() => hold(isLoading ? 0 : framesAtRest + 1));
  }
  function note(): void {
    if (!isHolding && currentVisit() === visit) keep('place', currentPlace());
  }
  for (const type of ['wheel', 'touchstart', 'pointerdown', 'keydown'])
    addEventListener(type, release, { signal, passive: true });
  addEventListener('scroll', note, { signal });
  // Blocks that come into sight get their true size only after the scroll.
  const sizes = new ResizeObserver(() => scrollY > 0 && note());
  sizes.observe(document.body);
  signal.addEventListener('abort', () => sizes.disconnect());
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
