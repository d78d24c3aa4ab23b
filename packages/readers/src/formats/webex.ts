import { mostly, said, type TextFormat } from '../format.ts';
import { CLOCK, parseClock } from '../pieces/clock.ts';
import { findDate } from '../pieces/dates.ts';
import { readEntries } from '../pieces/entries.ts';

const SPEECH = new RegExp(`^(${CLOCK}) : (.{0,200}?) :(?: (.*))?$`);
const MESSAGE = /^(\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?) : (.{0,200}?) :(?: (.*))?$/;
const DAMAGED = /^[\d:?x -]{1,20} : (?<text>.*)/;

/** Webex's transcript as text. Its VTT is read as any other. */
export const webex: TextFormat = {
  detect: ({ opening }) => mostly(opening, SPEECH, 0.4),
  read: (document) =>
    readEntries(document, {
      open: (line) => {
        const [, time, name = null, text = ''] = SPEECH.exec(line) ?? [];
        return time ? said(name, text, parseClock(time)) : undefined;
      },
      damaged: DAMAGED,
    }),
};

export const webexChat: TextFormat = {
  detect: ({ opening }) => mostly(opening, MESSAGE, 0.25),
  read: (document) => {
    let date: string | undefined;
    const draft = readEntries(document, {
      open: (line) => {
        const [, time, name = null, text = ''] = MESSAGE.exec(line) ?? [];
        // The day alone, as its meeting's transcript has.
        date ??= findDate(time ?? '', document, true)?.date.slice(0, 10);
        return time ? said(name, text) : undefined;
      },
      damaged: DAMAGED,
    });
    return { ...draft, date: date ?? draft.date, isWritten: true, isMeetingChat: true };
  },
};
