/** A browser may forbid storage, or find it full. What was to be kept then lasts as long as the page. */
export function withStorage<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}
