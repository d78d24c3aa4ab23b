import { plural } from '@gistree/core';
import { type Document, type Draft, mostly, said, type TextFormat } from '../format.ts';
import { findDate } from '../pieces/dates.ts';
import { BOILERPLATE, readEntries } from '../pieces/entries.ts';
import { isField, labelOf } from '../pieces/labels.ts';

const STAMP = String.raw`(?:\[?(?:[\d/-]{8,10}[T ]|[A-Z][a-z]{2} \d\d )?\d\d?:\d\d[\d:.+Z-]{0,20}\]?\s{1,20})`;
const MESSAGE = new RegExp(String.raw`^${STAMP}?<[ @+%&~]?([^\s<>/][^<>]{0,60})>(?:\s+(.*))?$`);
const ACTION = new RegExp(String.raw`^${STAMP}\*\s+(\S+) (.*)`);
const NOTICE = new RegExp(
  String.raw`^${STAMP}?(?:-!-|\*\*\*|===|-->|<--|--- (?:Log|Day)|\* \S+ (?:\(\S+\) )?(?:has (?:joined|left|quit)|is now known))`,
);
const COMMAND = /^(?:(?:present|scribe|regrets|chair|q)[+-](?: [^.?!]{1,60})?|q\?|ack \S+)$/i;
const RELAY = /transcri|caption|bridge|relay/i;
/** Bold, colours and the like. */
const STYLES = new RegExp(`${String.fromCharCode(3)}(?:\\d\\d?(?:,\\d\\d?)?)?`, 'g');

function read(document: Document): Draft {
  let date: string | undefined;
  let commands = 0;
  const draft = readEntries(document, {
    open: (line, _, last) => {
      if (!last && /^--- Log opened|^\[?\d[\d/-]{7}/.test(line)) date ??= findDate(line.slice(0, 45), document)?.date;
      if (NOTICE.test(line)) return BOILERPLATE;
      const [, actor, action] = ACTION.exec(line) ?? [];
      if (actor) return said(actor, `${actor} ${action}`);
      const [, nick, written = ''] = MESSAGE.exec(line) ?? [];
      if (!nick) return undefined;
      const text = written.replace(STYLES, '');
      if (COMMAND.test(text)) {
        commands++;
        return BOILERPLATE;
      }
      // From anyone but a relaying bot, a leading name is the person addressed.
      const label = RELAY.test(nick) ? labelOf(text) : undefined;
      if (label && !isField(label.name)) return said(label.name, label.rest);
      return said(RELAY.test(nick) && text.startsWith('...') ? (last?.speaker ?? nick) : nick, text);
    },
    damaged: new RegExp(`^${STAMP}(?<text>.*)`),
  });
  if (commands)
    document.warnings.push(`Left out ${plural(commands, 'command')} to the meeting's bot, such as present+.`);
  return { ...draft, date: date ?? draft.date, isWritten: true };
}

export const irc: TextFormat = {
  detect: ({ opening }) => {
    const lines = opening.filter((line) => !NOTICE.test(line) && !line.includes('</'));
    return mostly(lines, MESSAGE, 0.5) || /^--- Log opened/.test(opening[0] ?? '');
  },
  read,
};
