import { GistreeError, type Transcript } from '@gistree/core';
import type { Context, Document } from './format.ts';
import { TEXT_READERS } from './formats/index.ts';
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

export function readText(text: string, isWord: boolean, origin: Origin, context: Context): Transcript {
  const document = documentOf(text, isWord, context);
  const wanted = context.options.format;
  const found = Object.entries(TEXT_READERS).find(([name, { detect }]) =>
    wanted ? name === wanted : detect(document),
  );
  if (!found) throw new GistreeError('malformed', `it is not JSON, as ${wanted} must be: check --format`);
  const [name, { read }] = found;
  return transcriptOf(read(document), { ...origin, format: isWord && name === 'text' ? 'docx' : name }, context);
}
