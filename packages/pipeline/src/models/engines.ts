import { DEFAULT_ENGINE, type EngineName, type NoteOptions, type Options } from '@gistree/core';
import type { Settings } from '../archive/settings.ts';
import type { EngineEntry, ModelAccess } from './entry.ts';
import { offline } from './offline.ts';
import { command, openai } from './written.ts';

/** Everything that differs between engines. Other code asks here, and compares no engine's name. */
export const ENGINE_TABLE: Record<EngineName, EngineEntry> = { offline, openai, command };

export const engineNameOf = ({ engine = DEFAULT_ENGINE }: NoteOptions): EngineName => engine;

export const modelAccessOf = (options: NoteOptions): ModelAccess | undefined =>
  ENGINE_TABLE[engineNameOf(options)].model;

export const usesModel = (options: NoteOptions): boolean => modelAccessOf(options) !== undefined;

/** The options that a meeting keeps when `engine` takes it over. A label is no server's model, nor the other way round. */
export function carriedOver(options: NoteOptions = {}, engine = options.engine): NoteOptions {
  const { model: _, ...others } = options;
  return modelAccessOf(options)?.isLabel === modelAccessOf({ engine })?.isLabel ? options : others;
}

/** What decides an engine's notes. The other options are applied afterwards, for free. */
export function engineKeyOf(options: NoteOptions): string {
  const { model, contextTokens, language, instructions } = options;
  return JSON.stringify([
    engineNameOf(options),
    ...(usesModel(options) ? [model, contextTokens, language, instructions] : []),
  ]);
}

/** Throws `usage` for options that cannot work, before any work is done. A dry run needs no key. */
export function checkOptions(options: Options, settings: Settings, isDryRun = false): void {
  const access = modelAccessOf(options);
  access?.checkPlan(options, settings);
  if (!isDryRun) access?.checkAccess(settings);
}
