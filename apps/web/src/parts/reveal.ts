const SETTLING_FRAMES = 3;

/** Scrolls to an element and moves the keyboard there. What is around it may take a few frames to get its size. */
export function reveal(element: HTMLElement, block: ScrollLogicalPosition = 'center'): void {
  if (!element.matches('a, button')) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  const scroll = (frames: number): void => {
    if (!element.isConnected) return;
    element.scrollIntoView({ block });
    if (frames) requestAnimationFrame(() => scroll(frames - 1));
  };
  scroll(SETTLING_FRAMES);
}
