const memories: WeakMap<object, unknown>[] = [];

/** `compute`, run once for each object for as long as that object lives. Call it only at the top of a module. */
export function memoised<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  memories.push(values);
  return (key) => {
    let value = values.get(key);
    if (value === undefined && !values.has(key)) {
      value = compute(key);
      values.set(key, value);
    }
    return value as Value;
  };
}

/**
 * Lets go of all that is memoised for an object. V8's quick collections keep every value in a `WeakMap`, so a large one
 * that is left there is copied twice, and stays until a full collection.
 */
export function forget(key: object): void {
  for (const values of memories) values.delete(key);
}
