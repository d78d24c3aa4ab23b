import { plural, sum } from '@gistree/core';
import { z } from 'zod';
import { type Context, type Draft, type JsonFormat, said } from '../format.ts';
import { branchTo, openingWords, textOfParts, warnOfOtherBranches } from '../pieces/chats.ts';
import { instantOf } from '../pieces/dates.ts';
import { dig, entriesOf, hasList, list, optional, optionalText } from '../pieces/json.ts';

const messageSchema = z.object({
  sender: z.string(),
  uuid: optionalText,
  parent_message_uuid: optionalText,
  created_at: optionalText,
  text: optionalText,
  content: optional(list),
  attachments: optional(list),
});
type Message = z.infer<typeof messageSchema>;

/** Newer exports mix all branches in one list. The open one ends at the named leaf, or else at the newest message. */
function liveBranch(messages: Message[], leafId: unknown): Message[] {
  const byId = new Map<unknown, Message>(
    messages.flatMap((message) => (message.uuid ? [[message.uuid, message]] : [])),
  );
  if (!messages.some(({ parent_message_uuid }) => byId.has(parent_message_uuid))) return messages;
  const parents = new Set(messages.map(({ parent_message_uuid }) => parent_message_uuid));
  const leaves = messages.filter(({ uuid }) => !parents.has(uuid));
  const newest = leaves.reduce((a, b) => ((b.created_at ?? '') >= (a?.created_at ?? '') ? b : a), leaves[0]);
  return branchTo(byId.get(leafId) ?? newest, ({ parent_message_uuid }) => byId.get(parent_message_uuid));
}

function read(record: unknown, context: Context): Draft {
  const all = entriesOf(messageSchema, dig(record, 'chat_messages'), context);
  const messages = liveBranch(all, dig(record, 'current_leaf_message_uuid'));
  // Beside blocks of thinking or tool use, `text` repeats those.
  const speech = messages.map(({ sender, content = [], text = '' }) => {
    const hasOtherBlocks = content.some((block) =>
      /^(?:thinking|tool_)/.test(optionalText.parse(dig(block, 'type')) ?? ''),
    );
    const isRepeat =
      hasOtherBlocks &&
      (text.includes('block is not supported') || content.some((block) => dig(block, 'thinking') === text.trim()));
    return said(sender, textOfParts(content) || (isRepeat ? '' : text));
  });
  warnOfOtherBranches(all.length - messages.length, context);
  const attachments = sum(messages.map((message) => message.attachments?.length ?? 0));
  if (attachments) context.warnings.push(`Left out ${plural(attachments, 'attached file')}.`);
  const date = instantOf(dig(record, 'created_at') ?? messages[0]?.created_at, context);
  return {
    speech,
    date,
    title: optionalText.parse(dig(record, 'name')),
    fallbackTitle: openingWords({ speech }),
    isWritten: true,
  };
}

/** Claude's `conversations.json`. */
export const claude: JsonFormat = { whole: { detect: (record) => hasList(record, 'chat_messages'), read } };
