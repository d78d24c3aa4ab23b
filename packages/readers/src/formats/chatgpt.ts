import { z } from 'zod';
import { type Context, type Draft, type JsonFormat, said } from '../format.ts';
import { branchTo, openingWords, warnOfOtherBranches } from '../pieces/chats.ts';
import { instantOf } from '../pieces/dates.ts';
import { dig, isObject, list, optional, optionalText } from '../pieces/json.ts';

const messageSchema = z.object({
  author: z.object({ role: z.string() }),
  recipient: optionalText,
  content: z.object({ content_type: optionalText, parts: optional(list), text: optionalText }),
  metadata: optional(z.object({ is_visually_hidden_from_conversation: z.unknown().optional() })),
});
type Message = z.infer<typeof messageSchema>;

const SPOKEN = /^(?:text|multimodal_text|code)$/;
const UNSPOKEN = /^(?:thoughts|reasoning_recap|\w+_editable_context|execution_output|tether_\w+|system_error)$/;
const ENTITY = /\ue200entity\ue202\["[^"]{0,50}", ?"([^"]{1,200})"[^\ue200\ue201]{0,500}\ue201/g;
const CITATION =
  / ?(?:\ue200[^\ue200\ue201]{0,2000}\ue201|【[^【】†]{1,20}†[^【】]{0,300}】|(?:file)?cite(?:turn\d+[a-z]+\d+){1,50})|[\ue200-\ue206]/g;

const isShown = ({ author, recipient = 'all', metadata, content }: Message): boolean =>
  !/^(?:system|tool)$/.test(author.role) &&
  recipient === 'all' &&
  !metadata?.is_visually_hidden_from_conversation &&
  !UNSPOKEN.test(content.content_type ?? '');

function textOf({ content: { parts, text } }: Message): string {
  // A spoken message is an object with a text; an image is one without.
  const texts = (parts ?? [text]).map((part) => (isObject(part) ? part.text : part));
  return texts
    .filter((part) => typeof part === 'string' && part)
    .join('\n\n')
    .replace(ENTITY, '$1')
    .replace(CITATION, '');
}

/** Without `current_node`, the newest leaf. */
function leafOf(nodes: Map<unknown, unknown>, current: unknown, { warnings }: Context): unknown {
  if (nodes.has(current)) return nodes.get(current);
  const parents = new Set([...nodes.values()].map((node) => dig(node, 'parent')));
  const timeOf = (node: unknown): number => optional(z.number()).parse(dig(node, 'message', 'create_time')) ?? 0;
  const leaves = [...nodes].flatMap(([id, node]) => (parents.has(id) ? [] : [node]));
  if (leaves.length > 1) warnings.push('The export does not say which branch was open, so the newest was read.');
  return leaves.sort((a, b) => timeOf(a) - timeOf(b)).at(-1);
}

function read(record: unknown, context: Context): Draft {
  const { warnings } = context;
  const nodes = new Map<unknown, unknown>(Object.entries(dig(record, 'mapping') ?? {}));
  const branch = branchTo(leafOf(nodes, dig(record, 'current_node'), context), (node) =>
    nodes.get(dig(node, 'parent')),
  );
  const speech = branch.flatMap((node, index) => {
    if (!dig(node, 'message')) return [];
    const message = messageSchema.safeParse(dig(node, 'message')).data;
    if (!message) warnings.push(`Entry ${index + 1} is damaged and was left out.`);
    if (!message || !isShown(message)) return [];
    const [type = 'text', text] = [message.content.content_type, textOf(message)];
    if (!text && !SPOKEN.test(type))
      warnings.push(`Entry ${index + 1} holds ${type.slice(0, 40)}, not text, and was left out.`);
    return said(message.author.role, text);
  });
  const live = new Set(branch);
  const others = [...nodes.values()].filter((node) => !live.has(node) && dig(node, 'message')).length;
  warnOfOtherBranches(others, context);
  const date = instantOf(dig(record, 'create_time'), context);
  return {
    speech,
    date,
    title: optionalText.parse(dig(record, 'title')),
    fallbackTitle: openingWords({ speech }),
    isWritten: true,
  };
}

/** ChatGPT's `conversations.json`: the branch of each conversation that its user last saw. */
export const chatgpt: JsonFormat = {
  whole: {
    detect: (record) =>
      isObject(record) &&
      isObject(record.mapping) &&
      ['current_node', 'create_time', 'title'].some((key) => key in record),
    read,
  },
};
