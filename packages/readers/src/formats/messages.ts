import { plural } from '@gistree/core';
import { z } from 'zod';
import { type Context, type Draft, type JsonFormat, said } from '../format.ts';
import { openingWords, textOfParts } from '../pieces/chats.ts';
import { instantOf } from '../pieces/dates.ts';
import { dig, entriesOf, hasList, isObject, list, optionalText } from '../pieces/json.ts';

const content = z.union([z.string(), list, z.looseObject({})]).nullish();
const messageSchema = z.object({
  role: z.string(),
  name: optionalText,
  content,
  parts: content,
  text: optionalText,
  refusal: optionalText,
});

const LISTS = ['messages', 'conversation', 'conversations', 'dialogue', 'history', 'contents'];
const NOT_SPEECH = /^(?:tool|function|ipython)$/i;

function readMessages(records: unknown, context: Context): Draft {
  const messages = entriesOf(messageSchema, records, context).filter(({ role }) => !NOT_SPEECH.test(role));
  const speech = messages.map(({ role, name, content, parts, text, refusal }) =>
    said(name || role, textOfParts(content ?? parts ?? text ?? refusal)),
  );
  const unread = messages.filter(({ content }, index) => isObject(content) && !speech[index]?.text).length;
  if (unread) context.warnings.push(`${plural(unread, 'message')} had content that is not text, which was left out.`);
  const date = instantOf(dig(records, 0, 'timestamp') ?? dig(records, 0, 'created_at'), context);
  return { speech, date, isWritten: true, fallbackTitle: openingWords({ speech }) };
}

const isMessage = (record: unknown): boolean =>
  isObject(record) &&
  typeof record.role === 'string' &&
  ['content', 'parts', 'text', 'tool_calls'].some((key) => key in record);

function messagesIn(record: unknown): unknown[] | undefined {
  return [record, ...LISTS.map((key) => dig(record, key))]
    .filter(Array.isArray)
    .find((entries) => entries.slice(0, 20).some(isMessage));
}

/** `{role, content}` messages: a list of them, one to a line, or a conversation to a line. */
export const messages: JsonFormat = {
  rows: { detect: isMessage, read: readMessages },
  whole: {
    detect: (record) =>
      messagesIn(record) !== undefined || (hasList(record, 'messages') && !dig(record, 'messages', 0)),
    read: (record, context) => {
      const draft = readMessages(messagesIn(record) ?? dig(record, 'messages'), context);
      const date = instantOf(dig(record, 'date') ?? dig(record, 'created_at'), context) ?? draft.date;
      return { ...draft, title: optionalText.parse(dig(record, 'title')), date };
    },
  },
};
