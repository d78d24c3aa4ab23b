import type { Account, Engine, Model, NoteOptions, Options } from '@gistree/core';
import type { Settings } from '../archive/settings.ts';

/** What the pipeline must know of an engine. It is imported by every command, so the engine itself is loaded late. */
export interface EngineEntry {
  /** Raise it when the engine's output changes, so that `--refresh` redoes its meetings. */
  version: number;
  /** In a dry run, it calls no one and charges its account what the calls would cost. */
  load(options: Options, settings: Settings, isDryRun: boolean): Promise<Engine>;
  /** With this, the engine runs only when it is named, its spending is counted, and its notes are kept for reuse. */
  model?: ModelAccess;
}

/** How an engine reaches the model that it pays. */
export interface ModelAccess {
  /** Written down with each meeting, so that a later change of them redoes nothing. */
  defaults: NoteOptions;
  /** True when the model's name is only the user's label for it: no other engine knows it, and it has no list price. */
  isLabel?: boolean;
  /** Throws `usage` for what is wrong whether or not a call is made. */
  checkPlan(options: Options, settings: Settings): void;
  /** Throws `usage` if this process lacks what a call needs, such as a key. */
  checkAccess(settings: Settings): void;
  /** Where the text would go. */
  server(settings: Settings): string;
  /** What to try when the model gives no valid answer. */
  remedy: string;
  /** The bare model, for dialogues, hierarchies and the doctor. */
  connect(options: Options, settings: Settings, account: Account, isDryRun?: boolean): Promise<Model>;
}
