import { setFlagsFromString } from 'node:v8';

/**
 * Each thread compiles the same large, flat code, on cores that are already busy. With less inlining that takes far less
 * work, and a run about a seventh less time.
 */
export const compileCheaply = (): void =>
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100 --no-turbo-inline-array-builtins');

/** With memory to spare, V8 lets a heap grow fourfold between collections. Several workers share a machine. */
export const keepHeapsModest = (): void => setFlagsFromString('--heap-growing-percent=130');
