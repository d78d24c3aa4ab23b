import { setFlagsFromString } from 'node:v8';

/** Sets V8 up for the stages, in this thread and those that start later. */
export function tuneForStages(): void {
  // Each thread compiles the same large, flat code, on cores that are already busy. With less inlining that takes far
  // less work, and a run about a seventh less time.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100 --no-turbo-inline-array-builtins');
  // After one large file V8 can take short-lived objects for lasting ones, and then reads all JSON at half the speed.
  setFlagsFromString('--no-allocation-site-pretenuring');
}

/** With memory to spare, V8 lets a heap grow fourfold between collections. Several workers share a machine. */
export const keepHeapsModest = (): void => setFlagsFromString('--heap-growing-percent=130');
