import { groupBy, plural } from '@gistree/core';
import { type Document, type Draft, type Speech, said, type TextFormat } from '../format.ts';
import { parseClock, sinceZoomStarted } from '../pieces/clock.ts';
import { findDate } from '../pieces/dates.ts';
import { readEntries } from '../pieces/entries.ts';
import { withoutZoomQuotes } from '../pieces/zoom-quotes.ts';

const CLOUD = /^(\d\d?:\d\d:\d\d)\t ?([^\t]{1,200}):(?:\t(.*))?$/;
const STAMPED = /^(\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? )?\d\d?:\d\d:\d\d(?: [AP]M)?\s+(\S.*)/;

const FROM = /^(?:From|Von|De|Da|Van|Från|Fra|Od|От|Từ|Dari|開始|送信元|発信元|从|来自|從|발신자|시작)\s+/i;
const TO =
  /^(.*\S)\s+(?:to|an|à|a|para|aan|naar|till|til|do|кому|до|для|đến|ke|に|終了|宛先|送信先|对|到|至|發給|수신자)\s+(\S.*)$/i;
const EVERYONE =
  /^(?:everyone(?: in .*)?|all(?: panelists.*| attendees| participants)?|(?:hosts? and )?panelists.*|waiting room participants|alle|alla|tout le monde|tous|todos|tutti|iedereen|wszys\p{L}+|wszyscy|все[мх]?|всички|mọi người|semua orang|全員|皆様|所有人|모두)(?:\s*\(in .*\))?$/iu;
const PRIVATE = /[(（][^()]{0,20}(?:dire[ck]?t|priv|prywat|личн|ダイレクト|プライベート|私|다이렉트)[^()]{0,20}[)）]/i;

const OLDEST = /^[\d:]{8}\t From (?!.* to ).* : /i;

interface Header {
  /** 'From A to B', in the user's language. */
  address: string;
  text: string;
}

function headerOf(line: string, next = ''): Header | undefined {
  const rest = STAMPED.exec(line)?.[2] ?? '';
  if (rest.endsWith(':') && rest.length < 300 && !rest.includes(' : ') && /^(?:\t| {2}|$)/.test(next))
    return { address: rest.slice(0, -1).trim(), text: '' };
  const colon = / :(?: |$)/.exec(rest.slice(0, 300));
  const first = /[:：](?: |$)/.exec(rest.slice(0, 300));
  const end =
    colon && first && first.index < colon.index && TO.test(rest.slice(0, first.index)) ? first : (colon ?? first);
  return end ? { address: rest.slice(0, end.index).trim(), text: rest.slice(end.index + end[0].length) } : undefined;
}

/** In a language that is not listed here, the commonest last two words of an address are 'to Everyone'. */
function commonEnding(headers: (Header | undefined)[]): string {
  const endings = headers.flatMap((header) => / \S+ [^\s()]+$/.exec(header?.address ?? '')?.[0] ?? []);
  return [...groupBy(endings, (ending) => ending)].sort((a, b) => b[1].length - a[1].length)[0]?.[0] ?? '';
}

/** Whatever is addressed to less than the whole meeting is private, whether or not Zoom marked it. */
function senderOf(address: string, toEveryone: string): { name: string; isPrivate: boolean } {
  const people = address.replace(FROM, '');
  const [, name, recipient] = TO.exec(people) ?? [];
  if (name && recipient) return { name, isPrivate: !EVERYONE.test(recipient) };
  const isPublic = people === address ? address.endsWith(toEveryone) : !PRIVATE.test(address);
  const sender =
    people === address && isPublic
      ? address.slice(address.indexOf(' ') + 1, address.length - toEveryone.length)
      : people;
  return { name: sender, isPrivate: !isPublic };
}

function read(document: Document): Draft {
  const { lines, options, warnings } = document;
  const headers = lines.map((line, index) =>
    line.startsWith('\t') ? undefined : headerOf(line.trim(), lines[index + 1]),
  );
  const hasFrom = headers.some((header) => FROM.test(header?.address ?? ''));
  const isCloud = !hasFrom && document.opening.some((line) => CLOUD.test(line));
  const toEveryone = commonEnding(headers);
  // The oldest layout names a recipient only for a private message, so any other 'to' is part of a name.
  const namesRecipients = !document.opening.some((line) => OLDEST.test(line));
  const direct = new Set<Speech>();
  let day: string | undefined;

  function open(line: string, index: number): Speech | undefined {
    const [, time, name, text = ''] = (isCloud && CLOUD.exec(line)) || [];
    const header = headers[index];
    let entry: Speech;
    if (name) {
      const isPrivate = PRIVATE.test(name) && TO.test(name);
      entry = said(isPrivate ? senderOf(name, '').name : name, text, parseClock(time));
      if (isPrivate) direct.add(entry);
    } else if (header && !isCloud && (!hasFrom || FROM.test(header.address))) {
      const isUnaddressed = !namesRecipients && !PRIVATE.test(header.address);
      const sender = isUnaddressed
        ? { name: header.address.replace(FROM, ''), isPrivate: false }
        : senderOf(header.address, toEveryone);
      entry = said(sender.name, header.text, sinceZoomStarted(line.slice(0, 24), document));
      if (sender.isPrivate) direct.add(entry);
      day ??= STAMPED.exec(line)?.[1] && findDate(line.slice(0, 11), document, true)?.date;
    } else if (!lines[index]?.startsWith('\t') && /\((?:direct message|privately)\) ?(?::|$)/i.test(line)) {
      // Damage to its header must not make a private message public.
      entry = said(null, line);
      direct.add(entry);
    } else return undefined;
    return entry;
  }

  const draft = readEntries(document, {
    open,
    damaged:
      /^(?:\d\d:\d\d:[\d?x]{0,2}(?:\t| (?=From ))|[\d:?x]{3,9}(?:\t(?=.{1,200}:\t)| (?=From .{1,200}:)))(?<text>.*)/,
  });
  const messages = draft.speech.filter((entry) => options.keepDirectMessages || !direct.has(entry));
  const typed = withoutZoomQuotes(messages.map(({ text }) => text.trim()));
  const speech = messages.flatMap((entry, index) => {
    const text = typed[index];
    return text === undefined ? [] : { ...entry, text };
  });
  if (messages.length < draft.speech.length) {
    warnings.push(`Left out ${plural(direct.size, 'direct message')}. Set --keep-direct-messages to keep them.`);
  }
  if (speech.length < messages.length)
    warnings.push(`Left out ${plural(messages.length - speech.length, 'emoji reaction')}.`);
  return { ...draft, date: draft.date ?? day, speech, isWritten: true, isMeetingChat: true };
}

function detect({ opening, lines }: Document): boolean {
  const stamped = opening.filter((line) => STAMPED.test(line));
  const headers = lines.slice(0, 200).filter((line, index) => {
    const address = headerOf(line.trim(), lines[index + 1])?.address ?? '';
    // 'De Vries: …' and 'Van Morrison: …' are speakers.
    if (FROM.test(address)) return /^From /.test(address) || TO.test(address) || line.includes(' : ');
    return / \S+ \S+ /.test(address) && line.trimEnd().endsWith(':') && lines[index + 1]?.startsWith('\t');
  });
  const [first] = stamped;
  if (first === undefined || opening.indexOf(first) >= 20) return false;
  return CLOUD.test(first) || headers.length >= stamped.length / 2;
}

/** Zoom's chat, from the cloud or saved locally in any of its three layouts. */
export const zoomChat: TextFormat = { detect, read };
