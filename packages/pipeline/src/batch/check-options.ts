// Each of these throws `usage` for options that cannot work, before any work is done.
import type { Options } from '@gistree/core';
import { modelAccessOf } from '../engines/index.ts';
import type { Settings } from './batch.ts';

export function checkOptions(options: Options, settings: Settings): void {
  const access = modelAccessOf(options);
  access?.checkPlan(options, settings);
  access?.checkAccess();
}

/** The readers are loaded only if a format or an encoding is named. */
export async function checkReading(options: Options): Promise<void> {
  if (options.format === undefined && options.encoding === undefined) return;
  (await import('@gistree/readers')).checkReadOptions(options);
}
