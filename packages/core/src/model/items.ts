import { z } from 'zod';

const evidenceSchema = z.object({
  utterance: z.int(),
  quote: z.string().describe("An exact part of the utterance's text"),
});

/** Below this confidence, an item is shown apart as unsure. */
export const SURE = 0.6;

export const findingSchema = z.object({
  text: z.string(),
  confidence: z.number().min(0).max(1),
  evidence: z.array(evidenceSchema).min(1),
  origin: z.literal('written').optional().describe('People wrote it down as an outcome; absent if an engine found it'),
});

const agreedSchema = findingSchema.extend({
  tentative: z
    .boolean()
    .optional()
    .describe('It was hedged or conditional. Whether it was read rightly is `confidence`'),
});

const answerSchema = evidenceSchema.extend({
  rest: z.array(evidenceSchema).optional().describe('The further pieces of a quote that runs over several utterances'),
  text: z.string().optional().describe('The answer in one sentence, if a model wrote the notes'),
});

const actionItemSchema = agreedSchema.extend({
  assignee: z.string().nullable(),
  due: z.string().nullable().describe('An ISO date where it can be worked out, and otherwise the words that were used'),
});
const decisionSchema = agreedSchema.extend({ decidedBy: z.string().nullable(), rationale: z.string().nullable() });
const questionSchema = findingSchema.extend({ askedBy: z.string().nullable(), answer: answerSchema.nullable() });

/** Items as an engine gives them: code adds the ids. */
export const findingsSchema = z.object({
  actionItems: z.array(actionItemSchema),
  decisions: z.array(decisionSchema),
  questions: z.array(questionSchema),
  ideas: z.array(findingSchema),
});

const numbered = z.object({ id: z.string() });
export const itemsSchema = z.object({
  actionItems: z.array(numbered.extend(actionItemSchema.shape)),
  decisions: z.array(numbered.extend(decisionSchema.shape)),
  questions: z.array(numbered.extend(questionSchema.shape)),
  ideas: z.array(numbered.extend(findingSchema.shape)),
});

export const remarkSchema = evidenceSchema.extend({
  score: z.number().min(-1).max(1).describe('From -1, clearly negative, to 1, clearly positive'),
});

export const ITEM_KINDS = ['actionItems', 'decisions', 'questions', 'ideas'] as const;

export type Evidence = z.infer<typeof evidenceSchema>;
export type Answer = z.infer<typeof answerSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Findings = z.infer<typeof findingsSchema>;
export type Items = z.infer<typeof itemsSchema>;
export type ItemKind = (typeof ITEM_KINDS)[number];
export type Item = Items[ItemKind][number];
export type Remark = z.infer<typeof remarkSchema>;

export function joinFindings(all: readonly Findings[]): Findings {
  return {
    actionItems: all.flatMap((findings) => findings.actionItems),
    decisions: all.flatMap((findings) => findings.decisions),
    questions: all.flatMap((findings) => findings.questions),
    ideas: all.flatMap((findings) => findings.ideas),
  };
}
