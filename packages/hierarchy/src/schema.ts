import { z } from 'zod';

export const TYPES = ['authority', 'importance', 'inclusion', 'complexity', 'developmental', 'taxonomic'] as const;
export const LAYOUTS = ['pyramid', 'inverted_pyramid', 'org_chart', 'radial_tree', 'sunburst'] as const;
export const TOPS = ['peak', 'foundation', 'radial'] as const;

export const importanceSchema = z.enum(['primary', 'secondary', 'tertiary']);
export const rankingSchema = z.enum(['absolute', 'relative']);

const entitySchema = z.object({
  entity_id: z.string(),
  name: z.string(),
  level: z.int(),
  parent_id: z.string().nullable(),
  description: z.string(),
  importance: importanceSchema,
});

const levelSchema = z.object({
  level_number: z.int(),
  level_name: z.string(),
  entities: z.array(z.string()),
  description: z.string(),
});

export const hierarchySchema = z.object({
  subject: z.string().optional().describe("As it was given or worked out. A meeting's own hierarchy has none."),
  hierarchy_type: z.enum(TYPES),
  orientation: z.enum(['peak_at_top', 'foundation_at_top', 'radial']),
  ranking: rankingSchema.describe(
    'Absolute when the levels are fixed ranks, relative when they are a judgement of importance',
  ),
  level_map: z.array(levelSchema),
  entities: z.array(entitySchema),
  parent_child_relationships: z.array(z.object({ parent_id: z.string(), child_id: z.string() })),
  hierarchy_stats: z.object({ total_levels: z.int(), max_width: z.int(), total_entities: z.int() }),
  rendering_hints: z.object({
    recommended_layout: z.enum(LAYOUTS),
    level_colors: z.array(z.string()),
    detail_level: z.enum(['Standard', 'Concise']).describe('Concise above 40 entities'),
  }),
  warnings: z.array(z.string()).describe('In English'),
});

export const answersSchema = z
  .object({
    subject: z.string().max(200).regex(/\S/, 'blank').describe('question 1: what the hierarchy is of, or auto'),
    type: z.enum([...TYPES, 'auto']).describe('question 2: its type'),
    levels: z
      .union([z.int().min(2), z.literal('auto')], 'a whole number from 2, or auto')
      .describe('question 3: how many levels it has, or auto'),
    top: z.enum([...TOPS, 'auto']).describe('question 3: what goes at the top'),
    layout: z.enum(LAYOUTS).describe('draw this layout instead of the recommended one'),
    interpretation: z.literal([1, 2]).describe('which reading to take, when two were offered'),
    yes: z.boolean().describe('answer auto to whatever is left'),
  })
  .partial();

export const requestSchema = answersSchema.extend({
  content: z.string().describe('An outline, a table, numbered levels or sentences, in English or Bulgarian'),
  name: z.string().max(1000).optional().describe("The file's name, which is the subject if nothing else gives one"),
});

export const interpretationSchema = z.object({
  interpretation: z.int(),
  description: z.string(),
  total_levels: z.int(),
  levels: z.array(z.array(z.string())).describe("Each level's first few names, from the top"),
});

export type HierarchyType = (typeof TYPES)[number];
export type Layout = (typeof LAYOUTS)[number];
export type Top = (typeof TOPS)[number];
export type Entity = z.infer<typeof entitySchema>;
export type Level = z.infer<typeof levelSchema>;
export type Hierarchy = z.infer<typeof hierarchySchema>;
export type Answers = z.infer<typeof answersSchema>;
export type HierarchyRequest = z.infer<typeof requestSchema>;
export type Interpretation = z.infer<typeof interpretationSchema>;

export interface NeedsInput {
  status: 'needs_input';
  questions: string[];
  interpretations?: Interpretation[];
}

/** For each of the three questions, whether it has its answer. */
export const answered = ({ subject, type, levels, top, yes }: Answers): boolean[] =>
  [subject, type, levels && top].map((answer) => Boolean(yes || answer));

export const formatHierarchy = (hierarchy: Hierarchy): string => `${JSON.stringify(hierarchy, null, 2)}\n`;
