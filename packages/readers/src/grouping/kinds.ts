import { countWords, headingIn, isTalk, sum, type Transcript, turnsOf, type Utterance } from '@gistree/core';
import { baseName, extensionOf } from '../names.ts';
import { cluesOfFile, roleInPath } from '../pieces/clues.ts';
import { foldersOf } from '../pieces/series.ts';

/** A `thread` is a conversation in writing, which has no other files. */
export const KINDS = ['talk', 'chat', 'minutes', 'thread', 'agenda', 'document', 'readme', 'label'] as const;
export type Kind = (typeof KINDS)[number];

export const README =
  /^(?:readme|licen[cs]e|copying|contributing|changelog|code[ _-]of[ _-]conduct)(?:[._-]|$)|(?:^|[ _-])template\./i;
const MEETING_WORD =
  /\b(?:meetings?|minutes|transcript|stand-?up|retro(?:spective)?|interview|sitzung|protokoll|réunion|reunión)\b|протокол|среща/i;
const MOST_LABEL_WORDS = 12;
const MOST_AGENDA_WORDS = 1500;

const wordsIn = (utterances: Utterance[]): number => sum(utterances.map(({ text }) => countWords(text)));

/** A document's `Status:` and `Note:` can pass for speakers, but they do not carry it. */
function isSpoken({ utterances }: Transcript, headings: number): boolean {
  const isSaid = (one: Utterance): boolean => isTalk(one) && (one.speaker !== null || one.start !== null);
  const spoken = utterances.filter(isSaid);
  const turns = turnsOf(spoken).length;
  if (headings < 2 && spoken.length === utterances.length) return spoken.some(({ text }) => countWords(text) > 0);
  const words = wordsIn(spoken);
  return (
    words > 0 &&
    (headings < 2 || turns > 2 * headings || words > MOST_AGENDA_WORDS * 2) &&
    words * 2 >= wordsIn(utterances.filter((one) => !isSaid(one)))
  );
}

function kindOfText(transcript: Transcript, path: string): Kind {
  const { text, date, utterances } = transcript;
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const headings = lines.flatMap((line, index) => headingIn(line, lines[index + 1]) ?? []);
  const has = (...kinds: string[]): boolean => headings.some(({ kind }) => kinds.includes(kind));
  const [role, { number, subject, date: dateInName }] = [roleInPath(path), cluesOfFile(path)];
  if (isSpoken(transcript, headings.length)) return 'talk';
  if (README.test(baseName(path)) && !foldersOf(path).own?.date) return 'readme';
  if (role === 'transcript' || has('transcript')) return 'talk';

  const isLabel = lines.length === 1 && wordsIn(utterances) <= MOST_LABEL_WORDS && !/[.?!。？！]$/.test(text.trim());
  if (isLabel && role !== 'agenda') return 'label';
  const hasOutcome = has('decisions', 'actions', 'notes') || wordsIn(utterances) > MOST_AGENDA_WORDS;
  const opensAsAgenda = /\bagenda\b/i.test(lines[0]?.slice(0, 100) ?? '') && lines[0] === lines[0]?.slice(0, 100);
  if ((role === 'agenda' || (opensAsAgenda && role !== 'notes')) && !hasOutcome) return 'agenda';
  const saysMeeting = MEETING_WORD.test(`${baseName(path)} ${headings[0]?.title}`);
  // Running text without headings may be a transcript that nobody labelled.
  if (!headings.length && !role && !saysMeeting && extensionOf(path) !== 'log')
    return utterances.some(isTalk) ? 'talk' : 'minutes';
  // Release notes and design records have one sign of a meeting, and minutes have more.
  const signs = [
    saysMeeting,
    saysMeeting && wordsIn(utterances) <= MOST_AGENDA_WORDS / 3,
    role,
    role && (!subject || !headings.length),
    dateInName ?? foldersOf(path).own,
    date ?? number,
    has('details', 'agenda'),
    has('decisions', 'actions'),
  ];
  const least = extensionOf(path) === 'log' || text.includes('```') ? 3 : 2;
  return signs.filter(Boolean).length >= least ? 'minutes' : 'document';
}

export function kindOf(transcript: Transcript, path: string): Kind {
  const { format } = transcript.source;
  if (/^(?:slack|whatsapp|chatgpt|claude|messages)$/.test(format)) return 'thread';
  if (format.endsWith('-chat') || (cluesOfFile(path).role === 'chat' && /^(?:sbv|text)$/.test(format))) return 'chat';
  if (/^(?:text|docx)$/.test(format)) return kindOfText(transcript, path);
  return transcript.utterances.some(isTalk) ? 'talk' : 'minutes';
}
