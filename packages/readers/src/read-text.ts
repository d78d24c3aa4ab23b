import { GistreeError, LIST_MARK, type Transcript } from '@gistree/core';
import type { Context, Document, Draft, TextFormat } from './format.ts';
import { TEXT_READERS } from './formats/index.ts';
import { isByGemini } from './formats/meet.ts';
import { headingOfNotes } from './pieces/heading.ts';
import { dividerIn, notesOf, withNotesAbove } from './pieces/notes.ts';
import { withPlainSpaces } from './pieces/utterances.ts';
import type { Origin } from './reading.ts';
import { transcriptOf } from './transcript.ts';

const OPENING_LINES = 120;

function documentOf(text: string, isWord: boolean, context: Context): Document {
  const spaced = withPlainSpaces(text);
  const lines = spaced.includes('\r') ? spaced.split(/\r{0,2}\n|\r/) : spaced.split('\n');
  const opening: string[] = [];
  for (const line of lines) {
    if (line.trim() && opening.push(line.trim().slice(0, 400)) >= OPENING_LINES) break;
  }
  return { ...context, text, lines, opening, isWord };
}

function formatOf(document: Document): [name: string, format: TextFormat] {
  const wanted = document.options.format;
  const found = Object.entries(TEXT_READERS).find(([name, { detect }]) =>
    wanted ? name === wanted : detect(document),
  );
  if (!found) throw new GistreeError('malformed', `it is not JSON, as ${wanted} must be: check --format`);
  return found;
}

/** A tool's export that someone pasted below their notes is recognised, and read, by itself. */
function readBelowNotes(document: Document): [name: string, draft: Draft] | undefined {
  const { lines, isWord } = document;
  const divider = isByGemini(document) ? -1 : dividerIn(lines);
  if (divider < 0) return undefined;
  const above = lines.slice(0, divider);
  const notes = notesOf(above);
  const [formatAbove] = formatOf(documentOf(above.join('\n'), isWord, { ...document, options: {} }));
  const isHeaded = notes.speech.some((note) => /\p{L}/u.test(note.above ?? '') || LIST_MARK.test(note.above ?? ''));
  if (!isHeaded || formatAbove !== 'text') return undefined;
  // Blank lines stand in for the notes, so that warnings give the file's own line numbers.
  const below = documentOf('\n'.repeat(divider + 1) + lines.slice(divider + 1).join('\n'), isWord, document);
  const [name, { read }] = formatOf(below);
  if (name === 'text') return undefined;
  const [draft, heading] = [read(below), headingOfNotes(above, document)];
  const stated = Object.entries(heading).filter(([, value]) => value);
  return [name, { ...draft, ...Object.fromEntries(stated), speech: withNotesAbove(notes, draft.speech) }];
}

function readWhole(document: Document): [name: string, draft: Draft] {
  const [name, { read }] = formatOf(document);
  return [name, read(document)];
}

export function readText(text: string, isWord: boolean, origin: Origin, context: Context): Transcript {
  const document = documentOf(text, isWord, context);
  const [name, draft] = readBelowNotes(document) ?? readWhole(document);
  return transcriptOf(draft, { ...origin, format: isWord && name === 'text' ? 'docx' : name }, context);
}
