import type { Options } from '@gistree/core';

/** Throws `usage` for an unknown format or encoding, before any work. The readers are loaded only if one is named. */
export async function checkReading(options: Options): Promise<void> {
  if (options.format === undefined && options.encoding === undefined) return;
  (await import('@gistree/readers')).checkReadOptions(options);
}
