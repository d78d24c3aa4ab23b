import { groupBy } from '@gistree/core';
import { type Entity, type Hierarchy, hierarchySchema } from './schema.ts';

function* checkParents(entities: readonly Entity[], byId: ReadonlyMap<string, Entity>): Generator<string> {
  const roots = entities.filter(({ parent_id }) => parent_id === null);
  if (roots.length !== 1) yield `there are ${roots.length} roots, and there must be one`;
  for (const { entity_id: id, parent_id, level } of entities) {
    const parent = byId.get(parent_id ?? '');
    if (parent_id === null && level !== 1) yield `the root ${id} is on level ${level}, not 1`;
    else if (parent_id !== null && !parent) yield `${id} is an orphan: its parent ${parent_id} is not there`;
    else if (parent_id !== null && parent && parent.level >= level)
      yield `${id} is not on a lower level than its parent ${parent_id}`;
  }
  const seen = new Set<Entity>();
  for (const start of entities) {
    const path: Entity[] = [];
    let entity: Entity | undefined = start;
    for (; entity && !seen.has(entity); entity = entity.parent_id === null ? undefined : byId.get(entity.parent_id)) {
      seen.add(entity);
      path.push(entity);
    }
    const cycle = entity && path.includes(entity) ? path.slice(path.indexOf(entity)) : [];
    if (cycle.length)
      yield `there is a cycle: ${cycle.map(({ entity_id, name }) => `${entity_id} (${name})`).join(', ')}`;
  }
}

function* checkLevels(
  { level_map: levels, entities }: Hierarchy,
  byId: ReadonlyMap<string, Entity>,
): Generator<string> {
  if (levels.length < 2) yield 'there are fewer than 2 levels';
  const listings = groupBy(
    levels.flatMap((level) => level.entities),
    (id) => id,
  );
  for (const [index, { level_number: number, level_name, description, entities: ids }] of levels.entries()) {
    if (number !== index + 1) yield `level ${index + 1} has the number ${number}`;
    if (!ids.length) yield `level ${index + 1} is empty`;
    if (!level_name.trim() || !description.trim()) yield `level ${index + 1} lacks a name or a description`;
    for (const id of ids)
      if (byId.get(id)?.level !== index + 1) yield `level ${index + 1} lists ${id}, which is not on it`;
  }
  for (const { entity_id: id } of entities) {
    const times = listings.get(id)?.length ?? 0;
    if (times !== 1) yield `${id} is listed ${times} times in the level map`;
  }
}

/** Names everything that is wrong with a hierarchy, ours or not. */
export function* checkHierarchy(value: unknown): Generator<string> {
  const { data: hierarchy, error } = hierarchySchema.safeParse(value);
  if (!hierarchy) return yield* error.issues.map(({ path, message }) => `${path.join('.') || 'it'}: ${message}`);
  const { entities, level_map: levels, hierarchy_stats: stats, rendering_hints: hints } = hierarchy;
  const byId = new Map(entities.map((entity) => [entity.entity_id, entity]));
  if (entities.length < 3) yield 'there are fewer than 3 entities';
  for (const entity of entities) {
    if (byId.get(entity.entity_id) !== entity) yield `the id ${entity.entity_id} is used twice`;
    if (!entity.name.trim() || !entity.description.trim()) yield `${entity.entity_id} lacks a name or a description`;
  }
  yield* checkParents(entities, byId);
  yield* checkLevels(hierarchy, byId);

  const pairs = groupBy(hierarchy.parent_child_relationships, ({ child_id }) => child_id);
  for (const [id, [pair, second]] of pairs) {
    if (second) yield `${id} is a child in more than one relationship`;
    else if (byId.get(id)?.parent_id !== pair?.parent_id)
      yield `the relationship ${pair?.parent_id} to ${id} disagrees with the entities`;
  }
  for (const { entity_id: id, parent_id } of entities) {
    if (parent_id !== null && !pairs.has(id)) yield `the relationships leave out ${id}`;
  }

  const width = levels.reduce((most, level) => Math.max(most, level.entities.length), 0);
  const real = { total_levels: levels.length, max_width: width, total_entities: entities.length };
  for (const name of Object.keys(real) as (keyof typeof real)[]) {
    if (stats[name] !== real[name]) yield `${name} is ${stats[name]}, and should be ${real[name]}`;
  }
  if (hints.level_colors.length !== levels.length) yield 'there is not one colour for each level';
  for (const colour of hints.level_colors)
    if (!/^#(?:[\da-f]{3}){1,2}$/i.test(colour)) yield `${colour} is not a hex colour`;
}
