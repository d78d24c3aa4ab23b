import { at, clip, groupBy } from '@gistree/core';
import { levelColours, type Palette } from './colours.ts';
import type { Entity, Hierarchy, HierarchyType, Layout, Level, Top } from './schema.ts';
import type { Placed, Shape } from './shape.ts';
import type { Wording } from './wording.ts';

/** A hierarchy, and what its picture needs besides. */
export interface Chart {
  hierarchy: Hierarchy;
  subject: string;
  /** By entity id: what the content itself says, which is worth showing. */
  captions: Map<string, string>;
  wording: Wording;
}

export interface Choices {
  subject: string;
  type: HierarchyType;
  top: Top;
  isLadder: boolean;
  layout?: Layout;
  wording: Wording;
}

const ORIENTATIONS = { peak: 'peak_at_top', foundation: 'foundation_at_top', radial: 'radial' } as const;
const PALETTE_OF: Record<HierarchyType, Palette> = {
  authority: 'navy',
  importance: 'ember',
  inclusion: 'teal',
  complexity: 'violet',
  developmental: 'sunrise',
  taxonomic: 'forest',
};
const MOST_WARNINGS = 50;
const MOST_IN_DETAIL = 40;

const familyOf = (type: HierarchyType): 'authority' | 'inclusion' => (type === 'authority' ? type : 'inclusion');

function layoutOf({ type, top, isLadder }: Choices, levels: Placed[][]): Layout {
  if (top === 'radial') return type === 'inclusion' || isLadder ? 'sunburst' : 'radial_tree';
  const isRanked = type === 'importance' || type === 'complexity' || type === 'developmental';
  if (!isLadder && !isRanked && levels.some(({ length }) => length > 1)) return 'org_chart';
  return top === 'foundation' ? 'inverted_pyramid' : 'pyramid';
}

/** The value that most of a level's entities have. */
function commonest(level: Placed[], read: (entity: Placed) => string | undefined): string | undefined {
  return [...groupBy(level, read)].find(([value, entities]) => value && entities.length > level.length * 0.6)?.[0];
}

function nameOfLevel(level: Placed[], count: number, { type, isLadder, wording }: Choices): string {
  const number = at(level, 0).level;
  const shared =
    level.length > 1
      ? commonest(level, ({ caption }) => (caption && caption.length <= 30 ? caption : undefined))
      : undefined;
  const given = commonest(level, ({ levelName }) => levelName) ?? shared;
  if (given || isLadder) return given ?? wording.level(number);
  const [first, between, last] = wording.levelNames[familyOf(type)];
  if (number === 1) return first;
  const isMixed =
    type === 'authority' &&
    number === count - 1 &&
    number > 2 &&
    level.filter(({ children }) => children.length).length < level.length * 0.7;
  if (isMixed) return wording.mixedLevel;
  return number === count ? last : (between[number - 2] ?? wording.level(number));
}

function namesOf(entities: Placed[], wording: Wording): string {
  const names = entities.slice(0, 4).map(({ name }) => clip(name, 60));
  return names.join(', ') + (entities.length > 4 ? ` (${wording.more(entities.length - 4)})` : '');
}

/** What it means to stand under `above`, or at the top. */
function standing(
  above: string | undefined,
  sentences: Wording['under'],
  { type, top, isLadder, wording }: Choices,
): string {
  if (isLadder && top === 'foundation') return above ? wording.buildsOn(above) : wording.foundation;
  return above ? sentences[type](above) : wording.topLevel[type];
}

function describe({ caption, parent, children }: Placed, choices: Choices): string {
  const { type, isLadder, wording } = choices;
  const isRanked = isLadder || type === 'importance';
  if (caption && (isRanked || caption.length > 40)) return caption;
  // In a tree, "supports" and "leads to" would say more than the content does.
  const relation =
    isRanked || type === 'authority' || type === 'taxonomic' ? choices : { ...choices, type: 'inclusion' as const };
  const parts = [caption, standing(parent ? clip(parent.name, 80) : undefined, wording.under, relation)];
  if (children.length && !isRanked) parts.push(wording.over[familyOf(type)](namesOf(children, wording)));
  return parts.flatMap((part) => (part ? `${part.replace(/\.$/, '')}.` : [])).join(' ');
}

/** In a framework every level is needed. Elsewhere the upper third leads, and a leaf counts for less than a branch. */
function importanceOf({ level, children }: Placed, count: number, { type, isLadder }: Choices): Entity['importance'] {
  if (level === 1 || (isLadder && (type === 'complexity' || type === 'developmental'))) return 'primary';
  if (level <= Math.round(count / 3) && children.length) return 'primary';
  return level <= Math.ceil((count * 2) / 3) && (level === 2 || children.length) ? 'secondary' : 'tertiary';
}

/** Writes a shape out in the output's schema, with everything that code can say of it. */
export function compose({ levels, warnings }: Shape, choices: Choices): Chart {
  const { subject, type, top, isLadder, wording } = choices;
  const all = levels.flat();
  const ids = new Map(all.map((entity, index) => [entity, `ent_${String(index + 1).padStart(3, '0')}`]));
  const idOf = (entity: Placed): string => ids.get(entity) ?? '';
  const names = levels.map((level) => nameOfLevel(level, levels.length, choices));
  const levelMap = levels.map((level, index): Level => {
    const own = isLadder && level.length === 1 ? level[0]?.caption : undefined;
    const description = own ?? standing(names[index - 1], wording.lowerLevel, choices);
    return { level_number: index + 1, level_name: at(names, index), entities: level.map(idOf), description };
  });
  const entities = all.map(
    (entity): Entity => ({
      entity_id: idOf(entity),
      name: entity.name,
      level: entity.level,
      parent_id: entity.parent && idOf(entity.parent),
      description: describe(entity, choices),
      importance: importanceOf(entity, levels.length, choices),
    }),
  );
  const unsaid = warnings.length - MOST_WARNINGS;
  const hierarchy: Hierarchy = {
    hierarchy_type: type,
    orientation: ORIENTATIONS[top],
    ranking: type === 'importance' ? 'relative' : 'absolute',
    level_map: levelMap,
    entities,
    parent_child_relationships: entities.flatMap(({ parent_id, entity_id }) =>
      parent_id ? { parent_id, child_id: entity_id } : [],
    ),
    hierarchy_stats: {
      total_levels: levels.length,
      max_width: levels.reduce((most, { length }) => Math.max(most, length), 0),
      total_entities: all.length,
    },
    rendering_hints: {
      recommended_layout: choices.layout ?? layoutOf(choices, levels),
      level_colors: levelColours(PALETTE_OF[type], levels.length),
      detail_level: all.length > MOST_IN_DETAIL ? 'Concise' : 'Standard',
    },
    warnings:
      unsaid > 0 ? [...warnings.slice(0, MOST_WARNINGS), `There are ${unsaid} more warnings like these.`] : warnings,
  };
  const captions = new Map(all.flatMap((entity) => (entity.caption ? [[idOf(entity), entity.caption] as const] : [])));
  return { hierarchy, subject, captions, wording };
}
