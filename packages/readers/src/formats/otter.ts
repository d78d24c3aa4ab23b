import { type Document, mostly, said, type TextFormat } from '../format.ts';
import { CLOCK, parseClock } from '../pieces/clock.ts';
import { BOILERPLATE, closingOf, readEntries } from '../pieces/entries.ts';
import { countLabelled } from '../pieces/labels.ts';

const TURN = new RegExp(String.raw`^(\S.{0,200}?)\s{2,9}(${CLOCK})$`);
/** The same once an editor has squeezed its spaces, when only a name's capitals tell it from speech. */
const SQUEEZED_TURN = new RegExp(String.raw`^((?:[\p{Lu}\p{Lo}\d(][^\s:]{0,30} ){1,6})(${CLOCK})$`, 'u');
const TIME_ALONE = new RegExp(`^()(${CLOCK})$`);
const FOOTER = /^Transcribed by https?:\/\/otter\.ai\/?$/;
const LIST_HEADING = /^(?:SUMMARY KEYWORDS|SPEAKERS)$/;

const isSqueezed = ({ opening }: Document): boolean =>
  !mostly(opening, TURN, 0) && mostly(opening, SQUEEZED_TURN, 0.25);

/** Otter's text and Word exports. Whisper can invent the footer, so that alone proves nothing. */
export const otter: TextFormat = {
  detect: (document) => {
    const { opening } = document;
    const isSigned = [...opening, ...closingOf(document)].some(
      (line) => FOOTER.test(line) || line === 'SUMMARY KEYWORDS',
    );
    if (isSigned && (mostly(opening, TURN, 0) || mostly(opening, TIME_ALONE, 0.1))) return true;
    return (mostly(opening, TURN, 0.15) || isSqueezed(document)) && countLabelled(opening) < opening.length / 4;
  },
  read: (document) => {
    const turn = isSqueezed(document) ? SQUEEZED_TURN : TURN;
    return readEntries(document, {
      open: (line, index, last) => {
        if (FOOTER.test(line)) return BOILERPLATE;
        if (!last && line.includes('•')) return undefined;
        const mayBeTimeAlone = !document.lines[index - 1]?.trim() || last?.text !== '';
        const [, name, time] = turn.exec(line) ?? (mayBeTimeAlone ? TIME_ALONE.exec(line) : null) ?? [];
        return time ? said(name ?? null, '', parseClock(time)) : undefined;
      },
      edited: document.lines,
      damaged: /^\S.{0,200}?\s{2}[\d?x]{0,3}:[\d:?x]{0,6}$/,
      isHeader: (line, previous) => LIST_HEADING.test(line) || LIST_HEADING.test(previous) || / • \d/.test(line),
    });
  },
};
