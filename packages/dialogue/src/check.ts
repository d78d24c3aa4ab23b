import { ownLines } from './own-words.ts';
import { SECTIONS } from './render.ts';
import { isDialogueId, type Status, statusSchema } from './schema.ts';

/** What a summary must say, as far as its place and its dialogue tell. */
export interface Expected {
  sessionId?: string;
  round?: number;
  status?: Status;
}

/** Names every way in which a summary, ours or not, breaks the schema. */
export function* checkSummary(markdown: string, expected: Expected = {}): Generator<string> {
  const lines = ownLines(markdown.replace(/^\uFEFF/, '')).filter((line) => line.trim());
  const sessionId = /^# Dialogue Summary: (.*)$/.exec(lines[0] ?? '')?.[1]?.trim();
  if (sessionId === undefined) yield 'it does not start with "# Dialogue Summary: " and a session id';
  else if (!isDialogueId(sessionId)) yield `the session id ${sessionId} is not of the form session_YYYYMMDD_HHMMSS`;
  else if (sessionId !== (expected.sessionId ?? sessionId))
    yield `it names ${sessionId}, and lies in ${expected.sessionId}`;

  const fields = new Map<string, string>();
  for (const field of ['Question', 'Round', 'Status']) {
    const values = lines.flatMap((line) =>
      line.startsWith(`**${field}**:`) ? line.slice(field.length + 5).trim() : [],
    );
    if (values.length > 1) yield `it has ${values.length} ${field} lines`;
    if (values[0]) fields.set(field, values[0]);
    else yield `it has no ${field}`;
  }
  const [round, status] = [fields.get('Round'), fields.get('Status')];
  if (round && !/^[1-9]\d*$/.test(round)) yield `the round ${round} is not a number from 1`;
  else if (round && expected.round && Number(round) !== expected.round)
    yield `it is of round ${round}, not of round ${expected.round}`;
  else if (status && expected.status && status !== expected.status)
    yield `its status is ${status}, and the dialogue's is ${expected.status}`;
  if (status && !statusSchema.safeParse(status).success)
    yield `the status ${status} is not one of ${statusSchema.options.join(', ')}`;

  const headings = lines.flatMap((line, index) =>
    line.startsWith('## ') ? { title: line.slice(3).trim(), index } : [],
  );
  const places: number[] = [];
  for (const section of SECTIONS) {
    const [first, second] = headings.filter(({ title }) => title === section);
    if (!first) yield `the section "${section}" is missing`;
    else if (second) yield `the section "${section}" is there twice`;
    else if (lines[first.index + 1]?.startsWith('## ') ?? true) yield `the section "${section}" is empty`;
    if (first) places.push(first.index);
  }
  if (places.some((place, index) => place < (places[index - 1] ?? 0))) yield 'the sections are out of order';
}
