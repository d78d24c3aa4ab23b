import { clip, GistreeError, type Model, wholeCharacterEnd } from '@gistree/core';
import { levelColours } from '../colours.ts';
import type { Chart } from '../compose.ts';
import { plain } from '../items.ts';
import type { Entity, Hierarchy, HierarchyRequest, Layout } from '../schema.ts';
import { CLASSIFY, DESCRIBE } from './prompts.ts';

/** What one entity or level takes of the context, asked and answered, at the most. */
const TOKENS_EACH = { asked: 160, answered: 90 };
const MOST_AT_ONCE = 50;

const SUITED: Record<Hierarchy['orientation'], Layout[]> = {
  peak_at_top: ['pyramid', 'org_chart'],
  foundation_at_top: ['inverted_pyramid', 'org_chart'],
  radial: ['radial_tree', 'sunburst'],
};

const isOpen = (answer: string | undefined): boolean => answer === undefined || answer === 'auto';

/** A model's words and choices for a structure that is already settled. The owner's answers beat the model's. */
export async function describeWithModel(model: Model, chart: Chart, request: HierarchyRequest): Promise<Chart> {
  const { hierarchy, subject } = chart;
  const atOnce = Math.min(
    MOST_AT_ONCE,
    Math.floor((model.contextTokens * 0.5) / (TOKENS_EACH.asked + TOKENS_EACH.answered)),
  );
  const content = request.content.slice(
    0,
    wholeCharacterEnd(request.content, Math.min(8000, model.contextTokens >> 2)),
  );
  const ask = (about: object, count: number): { input: string; maxOutputTokens: number } => ({
    input: JSON.stringify({ subject, content, ...about }),
    maxOutputTokens: 500 + count * TOKENS_EACH.answered,
  });
  const names = new Map(hierarchy.entities.map(({ entity_id, name }) => [entity_id, clip(name, 60)]));

  const levels = hierarchy.level_map.slice(0, atOnce).map(({ level_number, entities }) => {
    return { level: level_number, count: entities.length, entities: entities.slice(0, 6).map((id) => names.get(id)) };
  });
  const overall = await model.ask({
    ...CLASSIFY,
    ...ask({ orientation: hierarchy.orientation, levels }, levels.length),
  });
  const levelMap = hierarchy.level_map.map((level) => {
    const { name = '', description = '' } = overall.levels.find((found) => found.level === level.level_number) ?? {};
    return {
      ...level,
      level_name: clip(plain(name), 60) || level.level_name,
      description: clip(plain(description), 300) || level.description,
    };
  });

  const entities: Entity[] = [];
  for (let from = 0; from < hierarchy.entities.length; from += atOnce) {
    const portion = hierarchy.entities.slice(from, from + atOnce);
    const rows = portion.map(({ entity_id: id, level, description }) => ({
      id,
      name: names.get(id),
      level,
      known: clip(description, 200),
    }));
    const answer = await model.ask({ ...DESCRIBE, ...ask({ entities: rows }, rows.length) });
    const found = new Map(
      answer.entities.filter(({ description }) => plain(description)).map((entity) => [entity.id, entity]),
    );
    if (portion.filter(({ entity_id }) => found.has(entity_id)).length < portion.length / 2) {
      throw new GistreeError('model_failed', 'the model left most entities undescribed');
    }
    for (const entity of portion) {
      const { description, importance } = found.get(entity.entity_id) ?? entity;
      entities.push({ ...entity, description: clip(plain(description), 300), importance });
    }
  }

  const turnsRadial = isOpen(request.top) && SUITED.radial.includes(request.layout ?? overall.layout);
  const orientation = turnsRadial ? 'radial' : hierarchy.orientation;
  const hints = hierarchy.rendering_hints;
  const layout =
    request.layout ?? (SUITED[orientation].includes(overall.layout) ? overall.layout : hints.recommended_layout);
  return {
    ...chart,
    hierarchy: {
      ...hierarchy,
      ...(isOpen(request.type) && { hierarchy_type: overall.type, ranking: overall.ranking }),
      orientation,
      level_map: levelMap,
      entities,
      rendering_hints: {
        ...hints,
        recommended_layout: layout,
        level_colors: levelColours(overall.palette, levelMap.length),
      },
    },
  };
}
