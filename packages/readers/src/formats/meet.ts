import { headingIn, LIST_MARK, type SectionKind } from '@gistree/core';
import { type Document, type Draft, type Speech, said, type TextFormat } from '../format.ts';
import { parseClock } from '../pieces/clock.ts';
import { BOILERPLATE, closingOf, readEntries } from '../pieces/entries.ts';
import { headingOf } from '../pieces/heading.ts';
import { labelOf, speakersAmong } from '../pieces/labels.ts';
import { plainMarkdown } from '../pieces/markdown.ts';
import { type Notes, notesOf, withNotesAbove } from '../pieces/notes.ts';
import { soundsSpoken, TOOL_NOTICE } from '../pieces/written.ts';

const NOTES_TAB = /^📝\s*\p{L}[\p{L} ]{0,30}$/u;
const TRANSCRIPT_TAB = /^📖\s*\p{L}[\p{L} ]{0,30}$/u;
const TITLE = / [-–] (?:Transcript|Transkript|Transcription|Transcripción|Transcrição|Trascrizione|文字起こし)$/;
const TIME = /^\d\d:\d\d:\d\d$/;
const ENDING = /^(?:Meeting|Transcription) ended after \d[\d:]+/;
const TRANSLATED_ENDING = /^[^:]{5,60} \d\d:\d\d:\d\d[^:]{0,20}$/;
const GEMINI = /^(?:You should review Gemini['’]s notes|Please provide feedback about using Gemini)/;
const GEMINI_FOUND_NONE = /^No suggested next steps were found/;

const plainLine = (line: string): string =>
  plainMarkdown(line.trim())
    .replace(/^_(.*)_$/, '$1')
    .replace(/ \{#[^{}]{1,80}\}$/, '')
    .replaceAll('&nbsp;', ' ')
    .trim();

export const isByGemini = ({ lines }: Document): boolean =>
  lines.some(
    (line) =>
      /📝|📖|Gemini/.test(line) && [NOTES_TAB, TRANSCRIPT_TAB, GEMINI].some((mark) => mark.test(plainLine(line))),
  );

/** Where the transcript starts, after Gemini's notes; -1 if there are only those. */
function startOf(lines: string[]): number {
  const tab = lines.findIndex((line) => TRANSCRIPT_TAB.test(line));
  const firstTime = lines.findIndex((line) => TIME.test(line));
  const title = lines.findLastIndex((line, index) => index < firstTime && TITLE.test(line));
  return tab >= 0 ? tab + 1 : title >= 0 ? title : firstTime;
}

/**
 * Beside the transcript that it retells, a machine's summary must not be quoted in its place. So only its decisions and
 * next steps are utterances, and the rest is kept in the conversation text.
 */
function outcomesOf({ speech, rest }: Notes): Notes {
  const outcomes: Speech[] = [];
  let [passed, kind]: [string, SectionKind | undefined] = ['', undefined];
  for (const note of speech) {
    const headings = (note.above ?? '').split('\n').flatMap((line) => headingIn(line.trim()) ?? []);
    kind = headings.findLast((heading) => heading.kind !== 'subject')?.kind ?? kind;
    const isOutcome = kind === 'actions' || kind === 'decisions';
    if (isOutcome) outcomes.push({ ...note, above: passed + note.above });
    passed = isOutcome ? '' : `${passed}${note.above}${note.text}\n\n`;
  }
  return { speech: outcomes, rest: (passed + rest).trim() };
}

function read(document: Document): Draft {
  const all = document.lines.map(plainLine);
  if (!isByGemini(document)) return readTranscript(document, all, 0);
  const start = startOf(all);
  const tab = document.lines
    .slice(0, start < 0 ? undefined : start)
    .filter((_, index) => ![GEMINI, GEMINI_FOUND_NONE, TRANSCRIPT_TAB].some((mark) => mark.test(all[index] ?? '')));
  if (start < 0) {
    document.warnings.push("It holds Gemini's summary but no speech: download the document with its Transcript tab.");
    const top = all.filter((line) => line && !NOTES_TAB.test(line)).slice(0, 2);
    return { ...headingOf(top, document), speech: notesOf(tab).speech };
  }
  const draft = readTranscript(document, all, start);
  return { ...draft, speech: withNotesAbove(outcomesOf(notesOf(tab)), draft.speech) };
}

function readTranscript(document: Document, all: string[], start: number): Draft {
  const edited = document.lines.map((line, index) => (index < start ? '' : line));
  const lines = all.map((line, index) => (index < start ? '' : line));
  const top = lines.slice(0, start + 60);
  const headerEnd = Math.max(
    top.indexOf('Transcript'),
    top.findIndex((line) => TITLE.test(line)),
  );
  let isInOutcomes = false;
  const isNoTurn = (index: number): boolean => {
    const line = edited[index]?.trim() ?? '';
    const kind = headingIn(line)?.kind;
    if (kind) isInOutcomes = kind === 'actions' || kind === 'decisions';
    return line.startsWith('#') || (isInOutcomes && (LIST_MARK.test(line) || !soundsSpoken(line)));
  };
  const labels = lines.map((line, index) => (index <= headerEnd || isNoTurn(index) ? undefined : labelOf(line)));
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
        return TIME.test(line) || isEnding || TOOL_NOTICE.test(line) || isTranslatedNotice ? BOILERPLATE : undefined;
      },
      edited,
      isHeader: (line, previous) =>
        /^(?:Attendees|Transcript):?$/.test(line) || /^Attendees:?$/.test(previous) || TITLE.test(line),
    },
  );
}

function detect(document: Document): boolean {
  const opening = document.opening.map(plainLine);
  const has = (pattern: RegExp): boolean => opening.some((line) => pattern.test(line));
  const isSigned = [...opening, ...closingOf(document).map(plainLine)].some((line) =>
    [TOOL_NOTICE, ENDING, GEMINI].some((pattern) => pattern.test(line)),
  );
  const hasNotes =
    NOTES_TAB.test(opening[0] ?? '') &&
    (has(TRANSCRIPT_TAB) || has(/^(?:Invited|Meeting records)\b/) || /Gemini[^/]*$/.test(document.path));
  const isTitled = opening.slice(0, 4).some((line) => TITLE.test(line));
  return isSigned || hasNotes || (isTitled && (has(TIME) || (has(/^Attendees$/) && has(/^Transcript$/))));
}

/** Google Meet's transcripts, old and new, and Gemini's notes, as text, Markdown or Word. */
export const meet: TextFormat = { detect, read };
