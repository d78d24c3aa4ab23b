import { mostly, said, type TextFormat } from '../format.ts';
import { sinceZoomStarted } from '../pieces/clock.ts';
import { readEntries } from '../pieces/entries.ts';
import { labelOf, speakersAmong } from '../pieces/labels.ts';

const NAMED = /^\[(.{0,200})\] \d\d?:\d\d:\d\d$/;
const UNNAMED = /^\d\d?:\d\d:\d\d\s+(.*)/;

/** Zoom's saved captions. Their times are the time of day. */
export const zoomCaptions: TextFormat = {
  detect: ({ opening, path }) =>
    mostly(opening, NAMED, 0.15) || (/closed_caption[^/]*$/i.test(path) && mostly(opening, UNNAMED, 0.5)),
  read: (document) => {
    if (mostly(document.opening, NAMED, 0)) {
      const open = (line: string) => {
        const name = NAMED.exec(line)?.[1];
        return name === undefined ? undefined : said(name, '', sinceZoomStarted(line.slice(-8), document));
      };
      return readEntries(document, { open, damaged: /^\[.{0,200}\] [\d:?x]{1,9}$|^[^[].{0,200}\] \d\d:\d\d:\d\d$/ });
    }
    const texts = document.lines.map((line) => UNNAMED.exec(line.trim())?.[1]);
    const speakers = speakersAmong(texts.flatMap((text) => (text ? [labelOf(text)] : [])));
    return readEntries(document, {
      open: (line, index) => {
        const [text, start] = [texts[index], sinceZoomStarted(line.slice(0, 8), document)];
        const label = labelOf(text ?? '');
        if (label && speakers.has(label.name)) return said(label.name, label.rest, start);
        return text === undefined ? undefined : said(null, text, start);
      },
    });
  },
};
