// What callers ask and get across meetings.
import { hitSchema, itemChangeSchema, scopeSchema, statusSchema, trackedItemSchema } from '@gistree/search/schema';
import { z } from 'zod';

const name = z.string().trim().min(1).max(300);
const by = name.optional().describe('Who says so, for the list of changes');

export const markSchema = z.strictObject({
  status: statusSchema.optional(),
  owner: name.nullable().optional().describe('Who really owns it; null for nobody'),
  due: z.iso.date('write it as YYYY-MM-DD').nullable().optional().describe('The day on which it is due; null for none'),
  note: z.string().trim().max(1000).nullable().optional(),
  by,
});

export const markedItemSchema = trackedItemSchema.omit({ followUps: true, suggested: true });

export const personSchema = z.object({
  name: z.string(),
  labels: z.array(z.string()).describe('As meetings have them. One such as "Speaker 1" ends in @ and its session id.'),
  isUnnamed: z.boolean().describe('Known only by a label such as "Speaker 1", in one meeting'),
  meetings: z.int().describe('In how many they spoke or typed'),
  sessionIds: z.array(z.string()).describe('The latest 20 of those, the newest first'),
  openItems: z.int().describe('How many clear action items of theirs nobody has marked done or dismissed'),
});

export const peopleFilterSchema = scopeSchema.extend({
  q: z.string().max(200).optional().describe('The start of any word of any of their labels'),
});

export const peopleSchema = z.object({
  items: z.array(personSchema).describe('Those with the most meetings first'),
  suggestions: z
    .array(z.object({ names: z.array(z.string()), reason: z.string() }))
    .describe('Pairs who may be one person. A merge or a split of the two names settles it.'),
  changes: z
    .array(
      itemChangeSchema
        .pick({ at: true, by: true })
        .extend({ action: z.enum(['merge', 'split']), names: z.array(name) }),
    )
    .describe('Every merge and split, the oldest first'),
});

export const mergeSchema = z.strictObject({
  names: z.array(name).min(2).max(50).describe('Labels of one person. The first becomes their name.'),
  by,
});

export const splitSchema = z.strictObject({
  names: z.array(name).min(1).max(50).describe('One label, to take it from its person; or labels of different people'),
  by,
});

const layoutSchema = z.object({
  maxTokens: z.int().min(300).max(100_000).default(3000).describe("The page's budget"),
  links: z
    .enum(['files', 'ids'])
    .default('files')
    .describe('How the page cites: by links from the top of the archive, or by session id and utterance'),
});
const layout = layoutSchema.shape;

const page = {
  markdown: z.string().describe('The page'),
  tokens: z.int(),
  omitted: z.int().describe('How many entries the page leaves out to keep its budget. The other fields have them all.'),
};

const meetingSchema = hitSchema
  .pick({ sessionId: true, title: true, date: true, series: true, link: true, file: true })
  .extend({ headline: z.string(), isPartial: z.boolean(), itemsSought: z.boolean() });

export const historyFilterSchema = scopeSchema.omit({ meeting: true }).extend({
  limit: z.int().min(1).max(200).default(30).describe('How many meetings; those that say least of it are left out'),
  ...layout,
  maxTokens: layout.maxTokens.unwrap().default(6000).describe("The page's budget"),
});

const excerptSchema = hitSchema
  .pick({ utterance: true, speaker: true, time: true, channel: true, link: true, file: true })
  .extend({
    last: z.int().describe('Its last utterance'),
    quote: z.string().describe('The exact words of its utterances, with a space between them'),
    isOutcome: z.boolean().describe('It is worded as if something was settled'),
  });

export const historySchema = z.object({
  subject: z.string(),
  suggestion: z.string().nullable().describe('The spelling that was looked for instead'),
  total: z.int().describe('How many meetings dealt with it'),
  isCapped: z.boolean().describe('It came up so often that only the newest meetings were looked at'),
  entries: z
    .array(
      meetingSchema.extend({
        mentions: z.int(),
        passages: z.array(excerptSchema),
        items: z.array(trackedItemSchema).describe('What was decided or promised about it there'),
      }),
    )
    .describe('One for each meeting, the oldest first'),
  ...page,
});

export const briefFilterSchema = z.object({
  asOf: z.iso.date().optional().describe('The day on which it is read; later meetings are left out. Default: today.'),
  ...layout,
});

const items = z.array(trackedItemSchema);

const summarizedSchema = meetingSchema.extend({ summary: z.string() });

export const briefSchema = z.object({
  series: z.string(),
  asOf: z.string(),
  last: summarizedSchema.describe("The longest of the last day's meetings that is no breakout of another"),
  sameDay: z.array(summarizedSchema).describe('The others, such as a breakout'),
  earlier: z.array(meetingSchema).describe('The meetings of the few days before that, the newest first'),
  people: z
    .array(
      z.object({ name: z.string().nullable(), items: z.array(trackedItemSchema.extend({ isOverdue: z.boolean() })) }),
    )
    .describe('Open action items, by owner'),
  seemSettled: items.describe('Open action items that a later meeting seems to have finished or called off'),
  questions: items.describe('Unanswered in the latest meetings'),
  decisions: items.describe('Of the latest meetings'),
  unsure: items.describe("The last day's action items and decisions that the engine is unsure of"),
  ...page,
});

export const digestFilterSchema = scopeSchema.omit({ meeting: true }).extend({
  from: scopeSchema.shape.from.describe('The first day. Default: six days before `to`.'),
  to: scopeSchema.shape.to.describe('The last day. Default: today.'),
  ...layout,
});

export const digestSchema = z.object({
  from: z.string(),
  to: z.string(),
  series: z.array(
    z.object({
      name: z.string().nullable(),
      meetings: z.array(
        meetingSchema.extend({ summary: z.string().optional().describe('For the latest 30 meetings') }),
      ),
      decisions: items,
      actions: items,
      updates: items.describe('Earlier items that these meetings seem to have finished or reversed'),
    }),
  ),
  ...page,
});

export type Mark = z.input<typeof markSchema>;
export type MarkedItem = z.infer<typeof markedItemSchema>;
export type Person = z.infer<typeof personSchema>;
export type PeopleFilter = z.input<typeof peopleFilterSchema>;
export type People = z.infer<typeof peopleSchema>;
export type Meeting = z.infer<typeof meetingSchema>;
export type Layout = z.infer<typeof layoutSchema>;
export type Page = Pick<History, keyof typeof page>;
export type Excerpt = z.infer<typeof excerptSchema>;
export type HistoryFilter = z.input<typeof historyFilterSchema>;
export type History = z.infer<typeof historySchema>;
export type BriefFilter = z.input<typeof briefFilterSchema>;
export type Brief = z.infer<typeof briefSchema>;
export type DigestFilter = z.input<typeof digestFilterSchema>;
export type Digest = z.infer<typeof digestSchema>;
