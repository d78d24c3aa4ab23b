import { clip, formatCount, GistreeError } from '@gistree/core';
import type { HierarchyType } from './schema.ts';

export interface Item {
  name: string;
  /** What the content itself says of it. */
  caption?: string;
}

export interface Member extends Item {
  /** An index into the members, or null for a top. */
  parent: number | null;
  /** The name that the content gives its level, and that level's place among the named ones. */
  rank?: { name: string; order: number };
}

export interface Tier {
  name?: string;
  items: Item[];
}

interface Reading {
  title?: string;
  /** What the content's words suggest. */
  type?: HierarchyType;
  /** How this reading differs from the other one, if there are two. */
  difference?: string;
  warnings: string[];
}

/** Who is under whom. It has no cycle. */
export type Tree = Reading & { members: Member[] };
/** Levels that stand on each other, the peak first. Unlike a tree, it can be turned over. */
export type Ladder = Reading & { tiers: Tier[] };
/** What an engine reads out of the content, before the answers shape it. */
export type Draft = Tree | Ladder;

/** The content holds no hierarchy that this engine can see. Unlike a cycle, that leaves hope for another engine. */
export class NoHierarchy extends GistreeError {
  constructor(reason: string) {
    super('malformed', reason);
  }
}

export const FLAT_LIST =
  'This is a flat list: nothing in it is above or inside anything else. Indent each item under its parent, or number the levels and give --type.';
export const SEQUENCE =
  'This is a sequence of steps, not a hierarchy: coming first does not put a step above another. If the numbers are levels or ranks, say so with --type.';

export const quoted = (name: string): string => `"${clip(name, 80)}"`;

export function checkSize(count: number, most: number): void {
  if (count <= most) return;
  const message = `The hierarchy has ${formatCount(count)} entities, and the limit is ${formatCount(most)}. Split it, or raise --max-entities.`;
  throw new GistreeError('limit_exceeded', message);
}
