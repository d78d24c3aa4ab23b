import { type Limits, plural } from '@gistree/core';
import { z } from 'zod';
import { recordsOf } from '../bytes/json-records.ts';
import { type Context, type Draft, type JsonFormat, said } from '../format.ts';
import { instantOf } from '../pieces/dates.ts';
import { dig, entriesOf, isObject, list, optional, optionalText, timeSchema } from '../pieces/json.ts';

const profileSchema = optional(z.object({ real_name: optionalText, display_name: optionalText, name: optionalText }));
const attachmentSchema = z.object({
  ...{ pretext: optionalText, title: optionalText, text: optionalText, fallback: optionalText },
  ...{ author_name: optionalText, author_subname: optionalText, from_url: optionalText, original_url: optionalText },
  ...{ is_share: optional(z.boolean()), is_msg_unfurl: optional(z.boolean()) },
  fields: optional(z.array(z.object({ title: optionalText, value: optionalText }))),
});
type Attachment = z.infer<typeof attachmentSchema>;

const messageSchema = z.object({
  ts: timeSchema,
  subtype: optionalText,
  user: optionalText,
  username: optionalText,
  bot_id: optionalText,
  user_profile: profileSchema,
  bot_profile: profileSchema,
  text: optionalText,
  comment: optional(z.object({ user: optionalText, comment: optionalText })),
  attachments: optional(z.array(attachmentSchema)),
  blocks: optional(list),
  files: optional(list),
  file: z.unknown().optional(),
});
type Message = z.infer<typeof messageSchema>;

const NOTICE =
  /^(?:channel|group)_|^bot_(?:add|remove|enable|disable)$|pinned_item$|^(?:tombstone|message_deleted|message_changed|reminder_add|huddle_thread)$/;
const MARKUP = /<([^<>|]{1,2000})(?:\|([^<>]{0,2000}))?>/g;
const TOKEN = /(?:[?&](?:amp;)?(?:t|token)=)?xox[a-z](?:\.xox[a-z])?-[\w%-]+|[?&](?:amp;)?pub_secret=\w+/g;
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

const nameIn = (profile: z.infer<typeof profileSchema>): string | undefined =>
  profile?.real_name || profile?.display_name || profile?.name;

/** The ids and names in `users.json` or `channels.json`. */
export function slackNamesIn(utf8: Buffer, limits: Limits): [id: string, name: string][] {
  const names: [string, string][] = [];
  for (const record of recordsOf(utf8, limits)) {
    if ('error' in record) break;
    const [own, profile] = [profileSchema.parse(record.value), profileSchema.parse(dig(record.value, 'profile'))];
    const [id, name] = [optionalText.parse(dig(record.value, 'id')), own?.real_name || nameIn(profile) || own?.name];
    if (id && name) names.push([id, name]);
  }
  return names;
}

function textOfBlock(block: unknown): string {
  if (!isObject(block)) return typeof block === 'string' ? block : '';
  if (block.type === 'user') return `<@${optionalText.parse(block.user_id)}>`;
  const children = list.catch([]).parse(block.elements ?? block.fields);
  return (
    textOfBlock(block.text ?? block.url) +
    children.map(textOfBlock).join(block.type === 'rich_text_section' ? '' : '\n')
  );
}

const isForwarded = ({ is_share, is_msg_unfurl }: Attachment): boolean => Boolean(is_share || is_msg_unfurl);
const isPreview = (one: Attachment): boolean => !isForwarded(one) && Boolean(one.from_url || one.original_url);

/** A forwarded message is set off as a quotation, under its author's name. */
function textOfAttachment(attachment: Attachment): string {
  const { pretext, title, text, fallback = '', fields = [] } = attachment;
  const facts = fields.map(({ title, value }) => [title, value].filter(Boolean).join(': '));
  const words = [pretext, title, text, ...facts].filter(Boolean).join('\n') || fallback;
  if (!words || !isForwarded(attachment)) return words;
  const author = attachment.author_name || attachment.author_subname;
  return `${author ? `${author}: ` : ''}${words}`.replace(/^/gm, '> ');
}

/** Blocks repeat the text, and the preview of a link is nobody's words, so they count only when there is no text. */
function markupOf({ text, comment, attachments = [], blocks = [] }: Message): string {
  const own = comment?.comment || text || blocks.map(textOfBlock).join('\n').trim();
  const attached = attachments.filter((attachment) => !own || !isPreview(attachment)).map(textOfAttachment);
  return [...new Set([own, ...attached])].filter(Boolean).join('\n');
}

function plain(markup: string, nameOf: (id: string) => string | undefined): string {
  return markup
    .replace(MARKUP, (_, target: string, label?: string) => {
      const [mark, id] = [target.charAt(0), target.slice(1)];
      if (mark === '@' || mark === '#') return mark + (nameOf(id) ?? (label || id));
      if (mark === '!') return label ?? `@${id}`;
      return !label ? target : target.includes(label) ? label : `${label} (${target})`;
    })
    .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

function read(records: unknown[], context: Context): Draft {
  const { warnings, slackNames, path } = context;
  const all = entriesOf(messageSchema, records, context).sort((a, b) => (a.ts && b.ts ? a.ts - b.ts : 0));
  const profiles = new Map(
    all.flatMap(({ user, user_profile }) => (user_profile ? [[user, nameIn(user_profile)]] : [])),
  );
  const nameOf = (id: string): string | undefined => slackNames?.get(id) ?? profiles.get(id);
  const messages = all.filter(({ subtype }) => !NOTICE.test(subtype ?? ''));

  const [unnamed, tokens] = [new Set<string>(), new Set<string>()];
  const speech = messages.map((message) => {
    const id = message.user ?? message.comment?.user;
    const name = (id && nameOf(id)) || message.username || nameIn(message.bot_profile);
    if (id && !name) unnamed.add(id);
    const markup = markupOf(message);
    const links = message.files || message.file ? JSON.stringify([message.files, message.file]) : '';
    for (const token of `${markup} ${links}`.match(TOKEN) ?? []) tokens.add(token.slice(token.indexOf('=') + 1));
    return said(name ?? id ?? message.bot_id ?? null, plain(markup.replace(TOKEN, ''), nameOf));
  });
  if (tokens.size) warnings.push(`Left out ${plural(tokens.size, 'access token')} from links to files.`);
  if (unnamed.size) {
    warnings.push(
      `No name was found for ${plural(unnamed.size, 'speaker')}. Names are in users.json, so give the whole export, as a zip or a folder.`,
    );
  }
  // The file's name has the workspace's own day, which the time of a message in UTC may not.
  const [, channel, day] = /(?:^|([^/]{1,200})\/)(\d{4}-\d\d-\d\d)\.json$/i.exec(path) ?? [];
  const date = instantOf(day, context) ?? instantOf(messages[0]?.ts, context);
  return { speech, date, title: channel, isWritten: true };
}

const isMessage = (record: unknown): boolean =>
  isObject(record) &&
  /^\d{9,10}\.\d+$/.test(optionalText.parse(record.ts) ?? '') &&
  (record.type === 'message' || 'user' in record);

/** One channel's messages of one day. */
export const slack: JsonFormat = {
  rows: { detect: isMessage, read, whenEmpty: 'a day with notices but no messages' },
  whole: {
    detect: (record) => isMessage(dig(record, 'messages', 0)),
    read: (record, context) => read(list.catch([]).parse(dig(record, 'messages')), context),
  },
};
