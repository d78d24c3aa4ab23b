/** Stops an archive just before its first `method` on a key that matches, as SIGSTOP would: its lease is not renewed either. */
export function stallAt({ store }, method: string, pattern: RegExp) {
  let [reach, resume, isStalled, hasStalled] = [() => {}, () => {}, false, false];
  const reached = new Promise<void>((resolve) => (reach = resolve));
  const resumed = new Promise<void>((resolve) => (resume = resolve));
  for (const name of ['get', 'put', 'putIf', 'delete']) {
    const original = store[name].bind(store);
    store[name] = async (key, ...rest) => {
      if (!hasStalled && name === method && pattern.test(String(key))) [isStalled, hasStalled] = [true, !reach()];
      if (isStalled) await resumed;
      return original(key, ...rest);
    };
  }
  return { reached, resume };
}
