import { at, clip, groupBy, sum } from '@gistree/core';
import { inkOn, mix } from '../colours.ts';
import type { Chart } from '../compose.ts';
import type { Entity } from '../schema.ts';
import { type Label, stack, wrap } from './text.ts';

/** An entity as a picture shows it, or the stand-in for siblings that it leaves out. */
export interface Shown {
  name: string;
  /** A second line: a short caption, or the count of what is folded below. */
  note?: string;
  tooltip: string;
  level: number;
  fill: string;
  ink: string;
  children: Shown[];
}

export interface View {
  root: Shown;
  /** How many entities are named. */
  count: number;
}

/** No slide holds more labels than this. */
const MOST_SHOWN = 130;
const DEEPEST_SHOWN = 12;
const FAMILY_SIZES = [Infinity, 96, 64, 48, 36, 24, 16, 10, 6];
const LONGEST_CAPTION = 40;

export function labelOf({ name, note, level }: Shown, size: number, width: number): Label {
  const main = wrap(name, size, width, level === 1 || note !== undefined);
  return note ? stack(main, wrap(note, Math.max(13, size * 0.85), width)) : main;
}

/** Ever smaller views of a hierarchy: captions go first, then the deepest levels and the ends of large families. */
export function* viewsOf({
  hierarchy: { entities, rendering_hints: hints },
  captions,
  wording,
}: Chart): Generator<View> {
  const families = groupBy(entities, ({ parent_id }) => parent_id);
  const childrenOf = (entity: Entity): Entity[] => families.get(entity.entity_id) ?? [];
  const sizes = new Map<Entity, number>();
  const sizeOf = (list: Entity[]): number => sum(list.map((entity) => sizes.get(entity) ?? 0));
  for (const entity of entities.toReversed()) sizes.set(entity, 1 + sizeOf(childrenOf(entity)));
  const top = at(entities, 0);

  function show(entity: Entity, depth: number, family: number, length: number, hasCaptions: boolean): Shown {
    const { level, name, description } = entity;
    const all = childrenOf(entity);
    const kept = depth > 1 ? (all.length > family ? all.slice(0, family - 1) : all) : [];
    const children = kept.map((child) => show(child, depth - 1, family, length, hasCaptions));
    const [hidden, last] = [sizeOf(all.slice(kept.length)), children.at(-1)];
    const more = hidden ? wording.more(hidden) : undefined;
    if (more && last) {
      const fill = mix(last.fill, '#ffffff', 0.7);
      children.push({ name: more, tooltip: more, level: last.level, fill, ink: inkOn(fill), children: [] });
    }
    const caption = captions.get(entity.entity_id);
    const notes = [
      hasCaptions && caption && caption.length <= LONGEST_CAPTION && caption,
      !last && more && (hasCaptions && caption ? `(+${hidden})` : more),
    ].filter(Boolean);
    const fill = at(hints.level_colors, level - 1);
    return {
      name: clip(name, length),
      note: notes.join(' ') || undefined,
      tooltip: `${name}: ${description}`,
      level,
      fill,
      ink: inkOn(fill),
      children,
    };
  }

  const countOf = (entity: Entity, depth: number, family: number): number => {
    const all = depth > 1 ? childrenOf(entity) : [];
    return (
      1 + sum((all.length > family ? all.slice(0, family - 1) : all).map((child) => countOf(child, depth - 1, family)))
    );
  };
  const depths = Array.from(
    { length: Math.min(DEEPEST_SHOWN, hints.level_colors.length) - 1 },
    (_, index) => index + 2,
  );
  const cuts = depths.flatMap((depth) =>
    FAMILY_SIZES.map((family) => ({ depth, family, count: countOf(top, depth, family) })),
  );
  // A whole level says more than a few members of the next, so a view that cuts families must show far more to win.
  const worth = ({ family, count }: (typeof cuts)[number]): number => (family === Infinity ? count : count * 0.5);
  const distinct = cuts.filter(
    (cut, index) => cut.count <= MOST_SHOWN && cuts.findIndex(({ count }) => count === cut.count) === index,
  );
  // Captions on only some cards would look like an omission.
  const long = [...captions.values()].filter(({ length }) => length > LONGEST_CAPTION);
  const hasShortCaptions = captions.size > long.length * 10;
  const isLong = entities.some(({ name }) => name.length > 50);
  for (const { depth, family, count } of distinct.sort((a, b) => worth(b) - worth(a))) {
    if (hasShortCaptions) yield { root: show(top, depth, family, 110, true), count };
    yield { root: show(top, depth, family, 110, false), count };
    if (isLong) yield { root: show(top, depth, family, 50, false), count };
  }
  for (const length of [20, 6]) yield { root: show(top, 2, 4, length, false), count: countOf(top, 2, 4) };
}
