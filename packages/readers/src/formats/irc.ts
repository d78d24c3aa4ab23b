import { plural } from '@gistree/core';
import { type Document, type Draft, mostly, type Speech, said, type TextFormat } from '../format.ts';
import { findDate } from '../pieces/dates.ts';
import { BOILERPLATE, readEntries } from '../pieces/entries.ts';
import { isField, labelOf } from '../pieces/labels.ts';
import { creditScribed } from '../pieces/scribes.ts';
import { tidyLine } from '../pieces/utterances.ts';

const STAMP = String.raw`(?:\[?(?:[\d/-]{8,10}[T ]|[A-Z][a-z]{2} \d\d )?\d\d?:\d\d[\d:.+Z-]{0,20}\]?\.?\s{1,20})`;
const MESSAGE = new RegExp(String.raw`^${STAMP}?<[ @+%&~]?([^\s<>/][^<>]{0,60})>(?:\s+(.*))?$`);
const ACTION = new RegExp(String.raw`^${STAMP}\*\s+(\S+) (.*)`);
const NOTICE = new RegExp(
  String.raw`^${STAMP}?(?:-!-|\*\*\*|===|-->|<--|--- (?:Log|Day)|\* \S+ (?:\(\S+\) )?(?:has (?:joined|left|quit)|is now known))`,
);
const COMMAND = new RegExp(
  [
    String.raw`(?:present|scribe|regrets|chair|q)[+-](?: [^.?!]{1,60})?|q\?|ack \S+|(?:scribe(?:nick)?|chair): ?\S+`,
    '(?:zakim|rrsagent|trackbot), .{1,80}|#(?:startmeeting|endmeeting|chair|undo)(?: .{1,80})?',
  ]
    .map((command) => `^(?:${command})$`)
    .join('|'),
  'i',
);
/** Only a meeting with a scribe and a queue has these. */
const SCRIBED = /^(?:scribe|present\+|q\+)/i;
const TOPIC = /^(?:topic: |#topic )\s*(\S.*)/is;
/** MeetBot's ways to say what other logs write as `ACTION: …`. */
const MEETBOT_OUTCOME = /^#(action|agreed) +/i;
const RELAY = /transcri|caption|bridge|relay/i;
const BOT =
  /^(?:zakim|rrsagent|trackbot|chanserv|openstack|opendevmeet|(?:meet|zod|gh(?:url)?|git(?:hub)?|.*[-_])bot)[_\d]*$/i;
/** Bold, colours and the like. */
const STYLES = new RegExp(`${String.fromCharCode(3)}(?:\\d\\d?(?:,\\d\\d?)?)?`, 'g');
const DATED = /^--- (?:Log opened|Day changed)|^\[?\d[\d/-]{7}/;
/** A silence this long parts a meeting from the stray lines before and after it. */
const LONGEST_PAUSE = 4 * 3_600_000;

/** When the longest run of lines starts. */
function dateOfBulk(document: Document): string | undefined {
  const runs: { date: string; time: number; lines: number }[] = [];
  let hour = '';
  for (const line of document.lines) {
    const stamp = line.trimStart().slice(0, 45);
    const isNewHour = DATED.test(stamp) && (stamp.startsWith('-') || stamp.slice(0, 14) !== hour);
    const date = isNewHour ? findDate(stamp, document)?.date : undefined;
    if (date) {
      const [run, time] = [runs.at(-1), Date.parse(date.length === 19 ? `${date}Z` : date)];
      hour = stamp.slice(0, 14);
      if (run && Math.abs(time - run.time) < LONGEST_PAUSE) run.time = time;
      else runs.push({ date, time, lines: 0 });
    }
    const run = runs.at(-1);
    if (run && MESSAGE.test(line.trim())) run.lines++;
  }
  return runs.sort((a, b) => b.lines - a.lines)[0]?.date;
}

function read(document: Document): Draft {
  const commands: Speech[] = [];
  let topic: string | undefined;
  function messageOf(nick: string, text: string, last: Speech | undefined): Speech {
    // From anyone but a relaying bot or a scribe, a leading name is the person addressed.
    if (RELAY.test(nick)) {
      const label = labelOf(text);
      if (label && !isField(label.name)) return said(label.name, label.rest);
      return said(text.startsWith('...') ? (last?.speaker ?? nick) : nick, text);
    }
    if (BOT.test(nick)) return { ...said(nick, text), channel: 'chat' };
    return said(
      nick,
      text.replace(MEETBOT_OUTCOME, (_, kind: string) => `${kind.toUpperCase()}: `),
    );
  }
  const draft = readEntries(document, {
    open: (line, _, last) => {
      if (NOTICE.test(line)) return BOILERPLATE;
      const [, actor, action] = ACTION.exec(line) ?? [];
      if (actor) return said(actor, `${actor} ${action}`);
      const [, nick, written = ''] = MESSAGE.exec(line) ?? [];
      if (!nick) return undefined;
      const text = written.replace(STYLES, '');
      const heading = TOPIC.exec(text)?.[1];
      // A topic in which nothing was typed gives way to the next, but stays in the text.
      if (heading) topic = `${topic ?? ''}## ${tidyLine(heading)}\n\n`;
      else if (COMMAND.test(text)) commands.push(said(nick, text));
      else {
        const message = { ...messageOf(nick, text, last), above: topic };
        if (text) topic = undefined;
        return message;
      }
      return BOILERPLATE;
    },
    damaged: new RegExp(`^${STAMP}(?<text>.*)`),
  });
  if (commands.length)
    document.warnings.push(`Left out ${plural(commands.length, 'command')} to the meeting's bot, such as present+.`);
  const isScribed = commands.some(({ text }) => SCRIBED.test(text));
  const speech = isScribed ? creditScribed(draft.speech, commands) : draft.speech;
  const date = dateOfBulk(document);
  return { ...draft, ...(date && { date, dateLine: '' }), speech, isWritten: true };
}

export const irc: TextFormat = {
  detect: ({ opening }) => {
    const lines = opening.filter((line) => !NOTICE.test(line) && !line.includes('</'));
    return mostly(lines, MESSAGE, 0.5) || /^--- Log opened/.test(opening[0] ?? '');
  },
  read,
};
