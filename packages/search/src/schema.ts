import { z } from 'zod';

const ITEM_KIND_NAMES = ['action', 'decision', 'question', 'idea'] as const;
export const hitKindSchema = z.enum(['speech', 'summary', 'topic', ...ITEM_KIND_NAMES]);

/** Which meetings are meant. */
export const scopeSchema = z.object({
  from: z.iso.date().optional().describe('Meetings on or after this day'),
  to: z.iso.date().optional().describe('Meetings on or before this day'),
  series: z.string().max(200).optional().describe("A series' name, or a unique part of it"),
  meeting: z.string().max(200).optional().describe('A session id, or a unique part of one'),
});

export const filtersSchema = scopeSchema.extend({
  speaker: z.string().max(200).optional().describe('The start of any word of a name: who said it, or who owns an item'),
  kind: hitKindSchema.optional(),
});

const limit = z.number().int().positive();
const page = { limit, offset: z.number().int().nonnegative() };

export const searchQuerySchema = z.object({
  q: z.string().min(1).max(500).describe('Words that must all occur; also "a phrase", prefix*, -not and OR'),
  ...filtersSchema.shape,
  order: z.enum(['best', 'newest', 'oldest']).optional().describe('The best first, unless this says otherwise'),
  group: z.enum(['meeting']).optional().describe("Only each meeting's best hit, with the number of its matches"),
  exact: z.boolean().optional().describe('Never fall back to another spelling or to partial matches'),
  ...page,
});

export const MOST_PASSAGES = 50;

export const askQuerySchema = z.object({
  q: z.string().min(1).max(1000).describe('A question, in plain words'),
  ...filtersSchema.shape,
  limit: limit.max(MOST_PASSAGES),
});

export const statusSchema = z.enum(['open', 'done', 'dismissed']);

export const itemQuerySchema = z.object({
  kind: z.enum([...ITEM_KIND_NAMES, 'all']).describe('`question` gives the open ones; `all` gives every item'),
  owner: z.string().max(200).optional().describe('The start of any word of the name of who owns, decided or asked it'),
  dueBy: z.iso.date().optional().describe('Due on or before this day'),
  dueFrom: z.iso.date().optional().describe('Due on or after this day'),
  unsure: z.boolean().optional().describe('Include the items that the engine is unsure of'),
  status: z
    .enum([...statusSchema.options, 'all'])
    .optional()
    .describe('As people marked it. Default: open or done.'),
  overdue: z.boolean().optional().describe('Only open items that were due before today'),
  sort: z.enum(['newest', 'due']).optional().describe('`due`: the earliest first, then dates in words, then the rest'),
  sessionId: z.string().optional(),
  ...scopeSchema.shape,
  ...page,
});

const meeting = { sessionId: z.string(), title: z.string(), date: z.string().describe("The meeting's day") };
const voice = { speaker: z.string().nullable(), time: z.number().nullable().describe('Seconds into the recording') };
const links = {
  link: z.string().describe('The place in the viewer, below the address of gistree serve'),
  file: z.string().describe('The packet file that holds it, below the archive'),
};
const place = { ...meeting, ...voice, utterance: z.int(), ...links };
const series = z.string().nullable();
const channel = z.enum(['talk', 'chat', 'notes']).describe("Spoken, typed in the meeting's chat, or written as notes");

export const hitSchema = z.object({
  kind: hitKindSchema,
  ...place,
  snippet: z.string(),
  highlights: z
    .array(z.object({ from: z.int(), to: z.int() }))
    .describe('The matches in the snippet, in UTF-16 code units'),
  first: z.int().describe('The first utterance that holds a match; the same as `utterance`'),
  last: z.int().describe('The last one'),
  series,
  channel,
  owner: z.string().nullable().describe('Who owns, decided or asked an item'),
  confidence: z.number().nullable().describe("An item's, from 0 to 1; null for anything else"),
  unsure: z.boolean().describe('An item that the engine is unsure of'),
  matches: z.int().optional().describe('When grouped: how many matches its meeting has'),
});

const isCapped = z.boolean().describe('So much matched that only the newest was ranked');
const suggestion = z.string().nullable().describe('What was typed, with unknown words spelled as the archive has them');

export const hitsSchema = z.object({
  items: z.array(hitSchema),
  hasMore: z.boolean(),
  isCapped,
  fallback: z
    .enum(['spelling', 'partial'])
    .nullable()
    .describe('Nothing matched, so these hits are for `suggestion`, or have only some of the words'),
  suggestion,
});

export const passageSchema = z.object({
  ...meeting,
  series,
  topic: z.string().describe('The title of the topic that it lies in'),
  first: z.int().describe('Its first utterance'),
  last: z.int(),
  time: voice.time,
  speakers: z.array(z.string()),
  channels: z.array(channel),
  text: z.string().describe('The exact words, at most 200, with a line for each turn'),
  utterances: z.array(z.object({ index: z.int(), ...voice, channel, text: z.string() })),
  ...links,
});

export const passagesSchema = z.object({
  passages: z.array(passageSchema),
  missing: z.array(z.string()).describe('Words of the question that the meetings searched never have'),
  suggestion,
  isCapped,
});

/** An item as its meeting has it. */
export const foundItemSchema = z.object({
  kind: z.enum(ITEM_KIND_NAMES),
  id: z.string(),
  text: z.string(),
  owner: z.string().nullable().describe('Who owns, decided or asked it'),
  due: z.string().nullable(),
  answer: z.string().nullable(),
  confidence: z.number(),
  quote: z.string(),
  wholeQuote: z
    .string()
    .nullable()
    .describe('All its quotes of this speaker, in order, with … where words are left out; null if `quote` is all'),
  ...place,
  channel,
  origin: z.literal('written').nullable().describe('People wrote it down as an outcome; null if an engine found it'),
});

export const relationSchema = z.enum(['done', 'repeated', 'reversed', 'mentioned']);

export const followUpSchema = z.object({
  relation: relationSchema,
  quote: z.string().describe("An exact part of the later meeting's utterance"),
  ...place,
  judgedBy: z.enum(['rules', 'model']),
});

export const itemChangeSchema = z.object({
  at: z.string(),
  by: z.string(),
  status: statusSchema.optional(),
  owner: z.string().nullable().optional(),
  due: z.string().nullable().optional(),
  note: z.string().nullable().optional(),
  overrules: z
    .string()
    .optional()
    .describe('The meeting by which the item seemed done or reversed, when it was marked open'),
});

/** With people's corrections in `owner` and `due`, and with what later meetings say of it. */
export const trackedItemSchema = foundItemSchema.extend({
  key: z.string().describe('Lasts through reruns and edits, which may give it another `id`'),
  series,
  status: statusSchema.describe('Open until a person says otherwise'),
  suggested: z.enum(['done', 'reversed']).nullable().describe('What a later meeting seems to say; only a suggestion'),
  followUps: z.array(followUpSchema).describe('The oldest first, and none after one that is `done` or `reversed`'),
  note: z.string().nullable(),
  isFound: z.boolean().describe('False if it was marked, and its meeting no longer has it. Its `id` is then its key.'),
  changes: z.array(itemChangeSchema).describe('Who changed what, and when'),
});

export const trackedItemsSchema = z.object({
  items: z.array(trackedItemSchema),
  hasMore: z.boolean(),
  dueInWords: z
    .int()
    .optional()
    .describe('With a filter by due date: how many items it could not judge, because their date is kept as spoken'),
});

/** Other labels of the person whom a filter names. */
export interface WithAliases {
  aliases?: string[];
}

export type FoundItem = z.infer<typeof foundItemSchema>;
export type FollowUp = z.infer<typeof followUpSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type TrackedItems = z.infer<typeof trackedItemsSchema>;
export type HitKind = z.infer<typeof hitKindSchema>;
export type Channel = z.infer<typeof channel>;
export type Scope = z.infer<typeof scopeSchema>;
export type Filters = z.infer<typeof filtersSchema> & WithAliases;
export type SearchQuery = z.infer<typeof searchQuerySchema>;
export type AskQuery = z.infer<typeof askQuerySchema>;
export type ItemQuery = z.infer<typeof itemQuerySchema> & WithAliases;
export type Hit = z.infer<typeof hitSchema>;
export type Hits = z.infer<typeof hitsSchema>;
export type Passage = z.infer<typeof passageSchema>;
export type Passages = z.infer<typeof passagesSchema>;
export type TrackedItem = z.infer<typeof trackedItemSchema>;
