import { type Document, type Draft, mostly, said, type TextFormat } from '../format.ts';
import { CLOCK, isUnpadded, parseClock, warnIfReversed } from '../pieces/clock.ts';
import { ARROW_TIMING } from '../pieces/cues.ts';
import { BOILERPLATE, readEntries } from '../pieces/entries.ts';
import { countLabelled } from '../pieces/labels.ts';
import { isPane, readPane } from './teams-pane.ts';

const TURN = new RegExp(String.raw`^(\S.{0,200}?)(?:\s{3,9}|\t)(${CLOCK})$`);
const LOOSE_TURN = new RegExp(String.raw`^(?:(\S.{0,200}?)\s{2,9})?(${CLOCK})$`);
const TITLE = /-\d{8}_\d{6}(?:UTC)?-\S/;
const LENGTH = /^(?:\d+ ?\p{L}{1,4}\.? ?){1,3}$/u;
const MARKER = /(?:^| )(?:started|stopped) transcription$/;
const TRANSLATED_MARKER =
  /^.{0,120}(?:trans[ck]r[iy]|trascri|транскри|расшифров|文字起こし|トランスクリプ|听录|转录|謄寫|기록).{0,30}$/i;

/** The current layout: a paragraph for each turn, which opens with the name and the time. */
function readTurns(document: Document): Draft {
  const { lines } = document;
  const lastLine = lines.findLastIndex((line) => line.trim());
  const names = new Set<string>();
  return readEntries(document, {
    open: (line, index, last) => {
      const opensParagraph = !lines[index - 1]?.trim();
      const [, name, time] = TURN.exec(line) ?? (opensParagraph ? LOOSE_TURN.exec(line) : null) ?? [];
      if (name) names.add(name);
      if (time) return said(name ?? null, '', parseClock(time));
      const standsApart = !last || (last.text.trim() !== '' && (opensParagraph || index === lastLine));
      const mayBeTranslated = last ? document.isWord && index === lastLine && opensParagraph : index > 1;
      const isMarker = MARKER.test(line) || (mayBeTranslated && TRANSLATED_MARKER.test(line) && !TITLE.test(line));
      return isMarker && (standsApart || names.has(line.replace(MARKER, '').trim())) ? BOILERPLATE : undefined;
    },
    edited: lines,
    damaged: /^\S.{0,200}?\s{3}[\d?x]{0,3}:[\d:?x]{0,6}$/,
    isHeader: (line) => LENGTH.test(line) || line === 'Transcript',
  });
}

/** The older layout: a time range, the name and the speech, as three lines or three paragraphs. */
function readRanges(document: Document): Draft {
  const unpadded = document.lines.some((line) => isUnpadded(line.trim()));
  const draft = readEntries(document, {
    open: (line, index) => {
      const [, start, end] = ARROW_TIMING.exec(line) ?? [];
      if (!start && !/^[\d:.\s]{3,20}-->/.test(line)) return undefined;
      if (!start) document.warnings.push(`Line ${index + 1}: the time is damaged; any speech after it is kept.`);
      const cue = said(null, '', parseClock(start, unpadded), parseClock(end, unpadded));
      warnIfReversed(cue, `Line ${index + 1}`, document);
      return cue;
    },
  });
  const speech = draft.speech.map((cue) => {
    const [name = null, ...rest] = cue.text.split('\n').filter((line) => line.trim());
    return rest.length ? { ...cue, speaker: name, text: rest.join(' ') } : cue;
  });
  return { ...draft, speech };
}

function hasRanges({ opening, isWord }: Document): boolean {
  const ranges = opening
    .slice(0, -2)
    .flatMap((line, index) => (ARROW_TIMING.test(line) ? [opening.slice(index, index + 3)] : []));
  const names = ranges.flatMap(([, name = '', speech = '']) =>
    /^[^:<]{0,99}[^.?!,:>]$/.test(name) && !ARROW_TIMING.test(speech) && !/^\d+$/.test(speech) ? name : [],
  );
  const isTeams = isWord || opening.some(isUnpadded) || new Set(names).size <= names.length / 2;
  return isTeams && names.length > ranges.length * 0.6;
}

/** Teams' transcript as a Word document, or as text copied from one or from the app. */
export const teams: TextFormat = {
  detect: (document) => {
    const { opening } = document;
    const isSigned = opening.slice(0, 8).some((line) => TITLE.test(line) || MARKER.test(line));
    if (hasRanges(document) || isPane(document) || (isSigned && mostly(opening, LOOSE_TURN, 0))) return true;
    return mostly(opening, TURN, 0.1) && countLabelled(opening) < opening.length / 4;
  },
  read: (document) => {
    if (mostly(document.opening, ARROW_TIMING, 0.1)) return readRanges(document);
    return isPane(document) ? readPane(document, MARKER) : readTurns(document);
  },
};
