import { countWords, LIST_MARK } from '@gistree/core';
import type { Speech } from '../format.ts';
import { givesRole } from './labels.ts';
import type { Line } from './text-lines.ts';
import { isDetail, isRow, statesOutcome } from './written.ts';

/** A paragraph at `body` to `to` in the file. Its label, and any heading above it, start at `from`. */
export type Paragraph = Omit<Speech, 'text'> & Pick<Line, 'from' | 'body' | 'to'>;

const STAGE_NOTE = /^(?:\[[^[\]]{1,200}\]|\([^()]{1,200}\))$/;
export const FINISHED = /[.?!…:。！？\]]["'”’)*]{0,3}$/;

/** More words than this between two utterances are kept as one, so that no utterance stands for a long stretch. */
const MOST_UNSPOKEN_WORDS = 150;

/** Joins wrapped lines, and gives each paragraph its speaker or its channel. The first `header` lines give none. */
export function paragraphsOf(lines: readonly Line[], speakers: ReadonlySet<string>, header: number): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let speaker: string | null = null;
  let unspoken: { from: number; words: number; start: number | null; end: number | null } | undefined;
  lines.forEach((line, index) => {
    const { isNote } = line;
    const label = index >= header && !isNote && line.label && speakers.has(line.label.name) ? line.label : undefined;
    const isRole = !label && line.label && givesRole(line.label);
    const isAside = !label && (isNote || speaker === null) && line.kind === 'words' && isDetail(line);
    const mark = isNote ? (LIST_MARK.exec(line.text)?.[0].length ?? 0) : 0;
    const body = label ? line.to - label.rest.length : isNote ? line.to - line.text.length + mark : line.body;
    if (label) speaker = label.name;
    if (index < header || line.kind === 'structure' || isRole || isAside || body === line.to) {
      unspoken ??= { from: line.from, words: 0, start: null, end: null };
      if (!isAside && !line.heading) unspoken.words += countWords(line.text);
      if (line.start !== null) Object.assign(unspoken, { start: line.start, end: line.end });
      if (isAside || line.heading || unspoken.words <= MOST_UNSPOKEN_WORDS) return;
    }
    const [last, previous] = [paragraphs.at(-1), lines[index - 1]];
    const isStageNote = !label && STAGE_NOTE.test(line.text);
    const channel = isNote && !isStageNote ? 'notes' : undefined;
    const opensEntry = LIST_MARK.test(line.text) || (isNote && (isRow(line) || line.label || statesOutcome(line)));
    const standsAlone =
      label || unspoken || isStageNote || opensEntry || line.followsBlank || line.body > line.to - line.text.length;
    // A note need not end with a full stop, so only its indent or a small letter shows that it goes on.
    const goesOn = isNote
      ? /^\p{Ll}/u.test(line.text) || line.to - line.from > line.text.length || (previous?.text.length ?? 0) > 60
      : true;
    if (last && last.channel === channel && !standsAlone && goesOn && !FINISHED.test(previous?.text.slice(-5) ?? ''))
      last.to = line.to;
    else {
      const { start, end } = channel ? { start: null, end: null } : line.start === null && unspoken ? unspoken : line;
      paragraphs.push({
        speaker: isStageNote || channel ? null : speaker,
        start,
        end,
        ...(channel && { channel }),
        from: unspoken?.from ?? line.from,
        body,
        to: line.to,
      });
    }
    unspoken = undefined;
  });
  return paragraphs;
}
