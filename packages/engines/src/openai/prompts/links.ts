import { z } from 'zod';
import { ONLY_DATA } from './common.ts';

export const LINKS_INSTRUCTIONS = `You get numbered items from one meeting, in the order in which they were said. They were noted a stretch at a time, so some bear on others. ${ONLY_DATA}

links: each case where a later item, about the very same matter:
- repeats an earlier item of the same kind;
- answers an earlier question;
- cancels an earlier decision or action, by reversing, replacing or withdrawing it.
Most items have no link. When in doubt, give none.`;

const linkSchema = z.object({ later: z.int(), does: z.enum(['repeats', 'answers', 'cancels']), earlier: z.int() });

export type Link = z.infer<typeof linkSchema>;

export const linksAnswerSchema = (items: number): z.ZodType<{ links: Link[] }> =>
  z.object({ links: z.array(linkSchema).meta({ maxItems: items }) });
