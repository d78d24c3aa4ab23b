// One conversation from a meeting's files: its notes first, then its talk, with the chat between the turns.
import { at, isTalk, type SourceRole, type Transcript, type Utterance } from '@gistree/core';
import { notesOf } from '../pieces/notes.ts';
import { layOut } from '../transcript.ts';

/** One of a meeting's files, as it reads alone. */
export interface Piece {
  role: SourceRole;
  transcript: Transcript;
}

/** An utterance with its stretch of the conversation text. */
type Row = [utterance: Utterance, stretch: string];

const SENTENCE_END = /[.?!。？！]["'”’)\]]*$/u;
const TRAILS_OFF = /(?:\.\.\.|…)$/;

const rowsOf = ({ utterances, text, offsets }: Pick<Transcript, 'utterances' | 'text' | 'offsets'>): Row[] =>
  utterances.map((utterance, index) => [utterance, text.slice(at(offsets, index), offsets[index + 1])]);

const headed = (heading: string, rows: Row[]): Row[] =>
  rows.map(([utterance, stretch], index) => [
    utterance,
    index || stretch.startsWith(heading) ? stretch : heading + stretch,
  ]);

/** Puts a blank line after each run, and changes nothing else in it. */
function inSequence(runs: Row[][]): Row[] {
  return runs
    .filter(({ length }) => length)
    .flatMap((run, index, { length }) => {
      const [utterance, stretch] = at(run, run.length - 1);
      const gap = index === length - 1 || /\n\r?\n$/.test(stretch) ? '' : stretch.endsWith('\n') ? '\n' : '\n\n';
      return run.with(-1, [utterance, stretch + gap]);
    });
}

const chatRun = (message: Utterance): Row[] => [
  [{ ...message, channel: 'chat' }, `${message.speaker === null ? '' : `${message.speaker} `}(chat): ${message.text}`],
];

/** Beside a tool's export, the text must hold each note exactly, so a Markdown file gives up its markup. */
function rowsOfNotes(notes: Transcript, main: Transcript): Row[] {
  const { speech, rest } = notesOf(notes.text.split(/\r*\n|\r/));
  const isMarkedUp = notes.source.format === 'text' && main.source.format !== 'text' && speech.some(({ text }) => text);
  const laid = isMarkedUp ? layOut({ speech, isWritten: true }) : notes;
  const rows = rowsOf({ ...laid, text: isMarkedUp && rest ? `${laid.text}\n\n${rest}` : laid.text });
  return rows.map(([utterance, stretch]) => [{ ...utterance, start: null, end: null, channel: 'notes' }, stretch]);
}

/** Each message goes to the first break after its time: between two turns, and after a whole sentence. */
function withChat(talk: Row[], messages: Utterance[]): Row[] {
  const isPunctuated = talk.filter(([{ text }]) => SENTENCE_END.test(text)).length * 5 >= talk.length;
  const runs: Row[][] = [[]];
  let next = 0;
  for (const [index, row] of talk.entries()) {
    const [[utterance], before] = [row, talk[index - 1]?.[0]];
    const goesOn =
      before && (!SENTENCE_END.test(before.text) || TRAILS_OFF.test(before.text) || /^\p{Ll}/u.test(utterance.text));
    const isNewTurn = before?.speaker !== utterance.speaker || utterance.speaker === null;
    const isBreak = isTalk(utterance) && (!before || (isTalk(before) && isNewTurn && !(isPunctuated && goesOn)));
    const first = next;
    while (isBreak && (messages[next]?.start ?? Infinity) < (utterance.start ?? 0)) next++;
    if (next > first) runs.push(...messages.slice(first, next).map(chatRun), []);
    at(runs, runs.length - 1).push(row);
  }
  return inSequence([...runs, ...messages.slice(next).map(chatRun)]);
}

/** Two people may each have saved a stretch of one chat, so a message that an earlier file has is left out. */
function messagesOf(chats: Transcript[]): Utterance[] {
  const keyOf = ({ speaker, start, text }: Utterance): string => JSON.stringify([speaker, start, text]);
  const messages = chats.reduce<Utterance[]>((earlier, { utterances }) => {
    const known = new Set(earlier.map(keyOf));
    return earlier.concat(utterances.filter((message) => !known.has(keyOf(message))));
  }, []);
  return chats.length > 1 ? messages.sort((a, b) => (a.start ?? 0) - (b.start ?? 0)) : messages;
}

/** The first piece is the transcript. A copy adds only its name to the meeting. */
export function joinPieces(pieces: readonly Piece[]): Transcript {
  const main = at(pieces, 0).transcript;
  const having = (wanted: SourceRole): Transcript[] =>
    pieces.flatMap(({ role, transcript }) => (role === wanted ? transcript : []));
  const [notes, chats] = [having('notes'), having('chat')];
  const messages = messagesOf(chats);

  // A plain text is kept as it was written, in one piece.
  const talk =
    main.source.format === 'text'
      ? inSequence([rowsOf(main), headed('# Chat\n\n', inSequence(messages.map(chatRun)))])
      : withChat(rowsOf(main), messages);
  const written = notes.map((one) => headed('# Notes\n\n', rowsOfNotes(one, main)));
  const needsHeading = notes.length > 0 && main.utterances[0]?.channel !== 'notes';
  const rows = inSequence([...written, needsHeading ? headed('# Transcript\n\n', talk) : talk]);

  const offsets = [0];
  for (const [, stretch] of rows.slice(0, -1)) offsets.push(at(offsets, offsets.length - 1) + stretch.length);
  const others = [...notes, ...chats];
  const warnings = others.flatMap(({ source, warnings }) =>
    warnings.filter((warning) => !warning.includes('emoji reaction')).map((warning) => `${source.name}: ${warning}`),
  );
  return {
    ...main,
    date: [main, ...others, ...having('copy')].find(({ date }) => date)?.date ?? null,
    series: [main, ...others].find(({ series }) => series)?.series ?? null,
    sources: pieces.map(({ role, transcript: { source } }) => ({ name: source.name, role, sha256: source.sha256 })),
    utterances: rows.map(([utterance]) => utterance),
    warnings: [...main.warnings, ...warnings],
    text: rows.map(([, stretch]) => stretch).join(''),
    offsets,
  };
}
