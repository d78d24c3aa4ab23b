import { plural } from '@gistree/core';
import { type Document, type Draft, type Speech, said, type TextFormat } from '../format.ts';
import { daysOf, timeAt } from '../pieces/dates.ts';
import { readEntries } from '../pieces/entries.ts';
import { countLabelled } from '../pieces/labels.ts';
import { withoutInvisibles } from '../pieces/utterances.ts';

// The phone's region decides how a stamp is written: its marks, its digits, and a word for the half of the day.
const DAY = String.raw`(?<day>\d{1,4}[-/.] ?\d\d?(?:[-/.] ?\d{1,4})?)\.?(?: г\.)?`;
const TIME = String.raw`(?<before>\p{L}{1,5}\.? ?)?(?<clock>\d\d?[:.]\d\d(?:[:.]\d\d)?)(?<after>(?: ?\p{L}{1,11}\.?){1,2}?)??`;
const STAMPS = [
  `${DAY}[,،]? ${TIME} [-–] `, // Android
  String.raw`\[${DAY}[,،]? ${TIME}\] `, // iOS
  String.raw`\[${TIME}[,،] ${DAY}\] `, // copied from the web app
  String.raw`${DAY},? (?=\S+:\d\d:)${TIME}: `, // iOS until 2017
].map((pattern) => new RegExp(`^${pattern}`, 'u'));

const SENDER = /^([^:"“„«]{1,80}):(?: |$)/;

/** iOS puts a left-to-right mark before the words that are its own, in any language. Polls and places are content. */
const MARKED = /^\u200e(?!\p{Lu}+:|.*https?:).{0,300}$/u;
const MARKED_ENDING = / ?\u200e(?:<[^<>]{1,200}>|\p{L}+(?: \p{L}+){1,2})$/u;
const PLACEHOLDER =
  /^(?:<(?=[^<>]*[ \P{ASCII}])[^<>="]{1,200}>|null|(?:image|video|audio|sticker|GIF|document) omitted|(?:This message was deleted|You deleted this message|Missed (?:voice|video) call)\.?|Messages (?:and calls|to this \w+) are .{0,20}end-to-end encrypt.*)$/u;
const ATTACHED = /^\S+-WA\d{4}\.\w{2,4} \([^()]{1,30}\)$|^.{1,200}\.\w{2,4} \(file attached\)$/;
const EDITED = / ?<This message was edited>$/;

interface Header {
  day: string;
  /** As `timeAt` reads it; '' where the half of the day is named in a word that it does not know. */
  time: string;
  /** Absent in a notice. */
  sender: string | undefined;
  text: string;
}

/** Arabic and Persian digits as ASCII, and any space as a plain one. Offsets stay the same. */
const plainStamp = (text: string): string =>
  text.replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16)).replace(/\s/g, ' ');

function headerOf(line: string): Header | undefined {
  if (!/^.{0,8}[\d٠-٩۰-۹]/.test(line)) return undefined;
  // Marks in the stamp are noise, but one that opens the message has a meaning.
  const tidy = line.replace(/^.{0,50}?(?:\] | [-–] )/, withoutInvisibles);
  const start = plainStamp(tidy.slice(0, 60));
  const stamp = STAMPS.map((pattern) => pattern.exec(start)).find(Boolean);
  if (!stamp) return undefined;
  const { day = '', before = '', clock, after = '' } = stamp.groups ?? {};
  const half = after.replace(/[ .]/g, '');
  const isPlain = /^(?:à|um|klo?|om|às)?\.? ?$/.test(before) && /^(?:[ap]m)?$/i.test(half);
  const rest = tidy.slice(stamp[0].length);
  const [label = '', name] = SENDER.exec(rest) ?? [];
  // A tilde stands before the name of someone who is not a contact.
  const sender = name && withoutInvisibles(name).replace(/^~\s*/, '');
  return { day, time: isPlain ? ` ${clock} ${half}` : '', sender, text: rest.slice(label.length) };
}

/** `Ana changed the description to: …` has the colon of a message. */
function isAboutSomeone(sender: string, senders: ReadonlySet<string | undefined>): boolean {
  const subject = /^(.+?)(?: \p{Ll}+){3}/u.exec(sender)?.[1];
  return subject !== undefined && (subject === 'You' || senders.has(subject));
}

/** `hasAttachment`: iOS opens such a line with a mark, and puts its own words after any caption. */
function typedIn(message: string, hasAttachment: boolean): string {
  if (MARKED.test(message)) return '';
  const ending = MARKED_ENDING.exec(message.slice(-210))?.[0] ?? '';
  const isOwn = ending !== '' && (hasAttachment || /(?:>| omitted)$/.test(ending));
  const lines = withoutInvisibles(isOwn ? message.slice(0, -ending.length) : message).split('\n');
  const [first = ''] = lines;
  const typed = lines.slice(PLACEHOLDER.test(first.trim()) || ATTACHED.test(first.trim()) ? 1 : 0);
  return typed.join('\n').replace(EDITED, '').trim();
}

function read(document: Document): Draft {
  const { lines, warnings } = document;
  const headers = lines.map((line) => headerOf(line.trim()));
  const senders = new Set(headers.map((header) => header?.sender));
  const opened = new Map<Speech, Header & { hasAttachment: boolean }>();
  const draft = readEntries(document, {
    open: (_, index) => {
      const header = headers[index];
      if (!header) return undefined;
      const entry = said(header.sender ?? null, header.text);
      // By now, a mark at the start of a line is a space.
      opened.set(entry, { ...header, hasAttachment: lines[index]?.startsWith(' ') ?? false });
      return entry;
    },
  });

  const stamps = [...opened.values()];
  const isTwelveHour = stamps.some(({ time }) => /m$/i.test(time));
  const days = daysOf(
    stamps.map(({ day }) => day),
    isTwelveHour,
    document,
  );
  let date: string | undefined;
  const speech = draft.speech.flatMap((entry) => {
    const header = opened.get(entry);
    if (!header) return entry;
    const isNotice = !header.sender || isAboutSomeone(header.sender, senders);
    const text = isNotice ? '' : typedIn(entry.text.trim(), header.hasAttachment);
    if (!text) return [];
    const day = days.get(header.day);
    date ??= day && day + timeAt(header.time)[0];
    return { ...entry, text, ...(day && !date?.startsWith(day) && { day }) };
  });
  const dropped = draft.speech.length - speech.length;
  if (dropped) warnings.push(`Left out ${plural(dropped, 'notice or attachment', 'notices or attachments')}.`);
  return { ...draft, date: date ?? draft.date, speech, isWritten: true };
}

function detect({ opening }: Document): boolean {
  const headers = opening.map(headerOf);
  const messages = headers.filter((header) => header?.sender).length;
  const stamped = headers.filter(Boolean).length;
  const others = opening.filter((_, index) => !headers[index]);
  // A message can be long, so a chat that starts at the top needs few stamps.
  const isAtTop = headers.slice(0, 3).some(Boolean) && stamped > 1 && stamped > countLabelled(others);
  return messages > 0 && messages >= stamped / 10 && (isAtTop || stamped > opening.length / 2);
}

/** WhatsApp's exported chat, from Android or iOS. */
export const whatsapp: TextFormat = { detect, read };
