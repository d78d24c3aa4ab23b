import { z } from 'zod';
import { type Span, spanSchema } from './conversation.ts';

export const TREE_RULES = { leafWords: 500, subnodes: 5, sentences: 4, headlineCharacters: 100, imbalance: 5 };

export const noteSchema = z.object({ headline: z.string(), summary: z.string() });
export type Note = z.infer<typeof noteSchema>;

export type TreeNode = Note & ({ body: string } | { subnodes: TreeNode[] });

export const treeSchema: z.ZodType<TreeNode> = z.lazy(() =>
  z.union([
    z.strictObject({ ...noteSchema.shape, body: z.string() }),
    z.strictObject({ ...noteSchema.shape, subnodes: z.array(treeSchema).min(1).max(TREE_RULES.subnodes) }),
  ]),
);

/** A node of the tree before it has words. Its span is the utterances that it touches. */
export interface OutlineNode extends Span {
  /** '' for the root; '2.3' for the third child of the root's second. */
  path: string;
  /** Offsets into the conversation text; `to` is exclusive. */
  from: number;
  to: number;
  words: number;
  children: OutlineNode[];
}

const outlineNodeSchema: z.ZodType<OutlineNode> = z.lazy(() =>
  spanSchema.extend({
    path: z.string(),
    from: z.int(),
    to: z.int(),
    words: z.int(),
    children: z.array(outlineNodeSchema),
  }),
);

/** Consecutive leaves that an engine reads at once. Windows tile the utterances, so each is read exactly once. */
const windowSchema = spanSchema.extend({ leaves: z.array(outlineNodeSchema) });

export const outlineSchema = z.object({
  root: outlineNodeSchema,
  /** A topic has a title here if people gave it a heading. */
  topics: z.array(spanSchema.extend({ title: z.string().optional() })),
  windows: z.array(windowSchema),
});

export type Window = z.infer<typeof windowSchema>;
export type Outline = z.infer<typeof outlineSchema>;

/** A stored tree's leaves, each with the offset in the conversation text at which its body starts. */
export function bodiesOf(tree: TreeNode): (Note & { body: string; offset: number })[] {
  let offset = 0;
  function visit(node: TreeNode): ReturnType<typeof bodiesOf> {
    if ('subnodes' in node) return node.subnodes.flatMap(visit);
    offset += node.body.length;
    return [{ ...node, offset: offset - node.body.length }];
  }
  return visit(tree);
}

/** A node and all below it, parents first. */
export const nodesOf = (node: OutlineNode): OutlineNode[] => [node, ...node.children.flatMap(nodesOf)];

export const leavesOf = (node: OutlineNode): OutlineNode[] => nodesOf(node).filter(({ children }) => !children.length);
