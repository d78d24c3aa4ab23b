import { at, groupBy, plural } from '@gistree/core';
import { type Draft, FLAT_LIST, type Item, type Ladder, type Member, NoHierarchy, quoted } from './draft.ts';
import { keyOf } from './graph.ts';

/** An entity in its place. */
export interface Placed extends Item {
  level: number;
  parent: Placed | null;
  children: Placed[];
  levelName?: string;
}

export interface Shape {
  /** From the root down, each from left to right. */
  levels: Placed[][];
  warnings: string[];
}

function membersOf({ tiers }: Ladder, isTurned: boolean, warnings: string[]): Member[] {
  const members: Member[] = [];
  let above: { index: number; count: number } | undefined;
  for (const [order, { name, items }] of (isTurned ? tiers.toReversed() : tiers).entries()) {
    if (above && above.count > 1) {
      const names = items.slice(0, 3).map((item) => quoted(item.name));
      warnings.push(
        `The content gives a level but no parent for ${names.join(', ')}; the first entity of the level above, ${quoted(at(members, above.index).name)}, stands in.`,
      );
    }
    const parent = above?.index ?? null;
    above = { index: members.length, count: order ? items.length : 1 };
    for (const item of items)
      members.push({ ...item, parent, rank: { name: name ?? (items.length > 1 ? '' : item.name), order } });
  }
  return members;
}

function warnOfRepeats(levels: Placed[][], warnings: string[]): void {
  for (const [first, ...others] of groupBy(levels.flat(), ({ name }) => keyOf(name)).values()) {
    if (!first || !others.length) continue;
    const all = [first, ...others];
    const numbers = [...new Set(all.map(({ level }) => level))];
    const parents = [...new Set(all.flatMap(({ parent }) => (parent ? quoted(parent.name) : [])))].slice(0, 5);
    const where =
      numbers.length > 1 ? `on more than one level (${numbers.slice(0, 5).join(', ')})` : `${all.length} times`;
    warnings.push(
      `${quoted(first.name)} appears ${where}, under the ${parents.length > 1 ? 'parents' : 'parent'} ${parents.join(', ')}; each is kept as an entity of its own.`,
    );
  }
}

/** Gives a draft its one root and its levels. `isTurned` puts a ladder's foundation first. */
export function shapeOf(draft: Draft, subject: string, isTurned: boolean): Shape {
  const warnings = [...draft.warnings];
  const members = 'tiers' in draft ? membersOf(draft, isTurned, warnings) : draft.members;
  if (members.length > 2 && members.every(({ parent }) => parent === null)) throw new NoHierarchy(FLAT_LIST);
  const placed = members.map(({ name, caption, rank }): Placed => {
    return { name, caption, level: 0, parent: null, children: [], levelName: rank?.name };
  });
  const tops = placed.filter((_, index) => at(members, index).parent === null);
  for (const [index, { parent }] of members.entries())
    if (parent !== null) at(placed, parent).children.push(at(placed, index));
  if (placed.length < 3) {
    throw new NoHierarchy(
      `A hierarchy needs at least 3 entities on 2 levels, and this has ${plural(placed.length, 'entity', 'entities')}.`,
    );
  }
  const root = tops.length > 1 ? { name: subject, level: 0, parent: null, children: tops } : at(tops, 0);
  if (tops.length > 1) {
    const names = tops.slice(0, 5).map(({ name }) => quoted(name));
    warnings.push(
      `There are ${tops.length} tops (${names.join(', ')}${tops.length > 5 ? ', …' : ''}), so one root, ${quoted(subject)}, was added above them.`,
    );
  }

  // A named rank sets the level even where the ranks between are not given.
  const orders = new Map(placed.map((entity, index) => [entity, at(members, index).rank?.order]));
  const ordered: Placed[] = [];
  for (const stack = [root]; stack.length; ) {
    const entity = stack.pop() as Placed;
    entity.level = Math.max((entity.parent?.level ?? -2) + 1, orders.get(entity) ?? -1);
    ordered.push(entity);
    for (const child of entity.children.toReversed()) stack.push(Object.assign(child, { parent: entity }));
  }
  const levels = [...groupBy(ordered, ({ level }) => level)].sort(([a], [b]) => a - b).map(([, level]) => level);
  for (const [index, level] of levels.entries()) for (const entity of level) entity.level = index + 1;
  warnOfRepeats(levels, warnings);
  return { levels, warnings };
}
