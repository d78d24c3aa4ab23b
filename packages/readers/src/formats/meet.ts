import { GistreeError } from '@gistree/core';
import { type Document, type Draft, said, type TextFormat } from '../format.ts';
import { parseClock } from '../pieces/clock.ts';
import { BOILERPLATE, closingOf, readEntries } from '../pieces/entries.ts';
import { labelOf, speakersAmong } from '../pieces/labels.ts';
import { plainMarkdown } from '../pieces/markdown.ts';

const NOTES_TAB = /^📝\s*\p{L}[\p{L} ]{0,30}$/u;
const TRANSCRIPT_TAB = /^📖\s*\p{L}[\p{L} ]{0,30}$/u;
const TITLE = / [-–] (?:Transcript|Transkript|Transcription|Transcripción|Transcrição|Trascrizione|文字起こし)$/;
const TIME = /^\d\d:\d\d:\d\d$/;
const NOTICE = /^This editable transcript was computer[ -]generated|^People can also change the text after/;
const ENDING = /^(?:Meeting|Transcription) ended after \d[\d:]+/;
const TRANSLATED_ENDING = /^[^:]{5,60} \d\d:\d\d:\d\d[^:]{0,20}$/;
const GEMINI = /^(?:You should review Gemini['’]s notes|Please provide feedback about using Gemini)/;

const plainLine = (line: string): string =>
  plainMarkdown(line.trim())
    .replace(/^_(.*)_$/, '$1')
    .replace(/ \{#[^{}]{1,80}\}$/, '')
    .replaceAll('&nbsp;', ' ')
    .trim();

/** Where the transcript starts: after Gemini's notes, if the document opens with them. */
function startOf(lines: string[], { warnings }: Document): number {
  const tab = lines.findIndex((line) => TRANSCRIPT_TAB.test(line));
  if (tab < 0 && !lines.some((line) => NOTES_TAB.test(line) || GEMINI.test(line))) return 0;
  const firstTime = lines.findIndex((line) => TIME.test(line));
  const title = lines.findLastIndex((line, index) => index < firstTime && TITLE.test(line));
  const start = tab >= 0 ? tab + 1 : title >= 0 ? title : firstTime;
  if (start < 0) {
    throw new GistreeError(
      'no_speech',
      "it holds Gemini's summary but no speech: download the document with its Transcript tab",
    );
  }
  if (lines.slice(0, start - 1).some(Boolean))
    warnings.push("Gemini's notes are a machine's summary, not speech, and were left out.");
  return start;
}

function read(document: Document): Draft {
  const all = document.lines.map(plainLine);
  const start = startOf(all, document);
  const lines = all.map((line, index) => (index < start ? '' : line));
  const top = lines.slice(0, start + 60);
  const headerEnd = Math.max(
    top.indexOf('Transcript'),
    top.findIndex((line) => TITLE.test(line)),
  );
  const labels = lines.map((line, index) => (index <= headerEnd ? undefined : labelOf(line)));
  const speakers = speakersAmong(labels.flatMap((label) => (label ? { ...label, isMarked: true } : [])));
  const lastLabel = labels.findLastIndex((label) => label && speakers.has(label.name));

  let time: number | null = null;
  let hasEnded = false;
  return readEntries(
    { ...document, lines },
    {
      open: (line, index) => {
        const label = labels[index];
        if (label && speakers.has(label.name)) return said(label.name, label.rest, time);
        const isTranslatedNotice = hasEnded && /computer|ordinateur|ordenador|computador|コンピュータ/i.test(line);
        const isEnding = ENDING.test(line) || (index > lastLabel && TRANSLATED_ENDING.test(line));
        hasEnded ||= isEnding;
        if (TIME.test(line)) time = parseClock(line);
        return TIME.test(line) || isEnding || NOTICE.test(line) || isTranslatedNotice ? BOILERPLATE : undefined;
      },
      isHeader: (line, previous) =>
        /^(?:Attendees|Transcript)$/.test(line) || previous === 'Attendees' || TITLE.test(line),
    },
  );
}

function detect(document: Document): boolean {
  const opening = document.opening.map(plainLine);
  const has = (pattern: RegExp): boolean => opening.some((line) => pattern.test(line));
  const isSigned = [...opening, ...closingOf(document).map(plainLine)].some((line) =>
    [NOTICE, ENDING, GEMINI].some((pattern) => pattern.test(line)),
  );
  const hasNotes =
    NOTES_TAB.test(opening[0] ?? '') &&
    (has(TRANSCRIPT_TAB) || has(/^(?:Invited|Meeting records)\b/) || /Gemini[^/]*$/.test(document.path));
  const isTitled = opening.slice(0, 4).some((line) => TITLE.test(line));
  return isSigned || hasNotes || (isTitled && (has(TIME) || (has(/^Attendees$/) && has(/^Transcript$/))));
}

/** Google Meet's transcripts, old and new, and Gemini's notes, as text, Markdown or Word. */
export const meet: TextFormat = { detect, read };
