import { ENGINES } from '@gistree/core';
import type { Written } from '../archive/state.ts';
import { ENGINE_TABLE, engineNameOf } from './engines.ts';

/** Raise a stage's number when its output changes: `run` then counts older meetings as outdated, and `--refresh` redoes them. */
export const STAGE_VERSIONS = {
  read: 2,
  tree: 2,
  ...Object.fromEntries(ENGINES.map((name) => [name, ENGINE_TABLE[name].version])),
  packet: 2,
};

export function outdatedStages({ versions, options }: Pick<Written, 'versions' | 'options'>): string[] {
  const current: Written['versions'] = STAGE_VERSIONS;
  const used = ['read', 'tree', engineNameOf(options), 'packet'];
  return used.filter((stage) => (versions[stage] ?? 0) < (current[stage] ?? 0));
}
