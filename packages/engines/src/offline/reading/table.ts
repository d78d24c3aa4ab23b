/**
 * Gives the place of a key among some distinct positive 31-bit integers, or -1. Every word of a meeting is looked up
 * several times, and this takes a fraction of the time of a `Map`.
 */
export function finderOf(keys: readonly number[]): (key: number) => number {
  const bits = 33 - Math.clz32(keys.length);
  const mask = (2 << bits) - 1;
  // Open addressing, at most half full. A slot is a key and then its place, or 0 and -1.
  const slots = new Int32Array(mask + 1).map((_, index) => -(index % 2));
  function slotOf(key: number): number {
    let slot = (Math.imul(key, 0x9e3779b1) >>> (32 - bits)) << 1;
    while (slots[slot] !== key && slots[slot] !== 0) slot = (slot + 2) & mask;
    return slot;
  }
  keys.forEach((key, place) => {
    const slot = slotOf(key);
    slots[slot] = key;
    slots[slot + 1] = place;
  });
  return (key) => slots[slotOf(key) + 1] as number;
}
