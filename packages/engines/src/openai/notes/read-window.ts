import {
  at,
  firstSentences,
  type Gap,
  groupBy,
  hasCode,
  joinFindings,
  type Meeting,
  messageOf,
  type TopicNote,
  type Window,
  type WindowNotes,
} from '@gistree/core';
import type { Asker } from '../model/model.ts';
import { TooLong, Truncated } from '../model/transport.ts';
import type { Wishes } from '../prompts/common.ts';
import { inOrder, noteOf } from '../prompts/numbered.ts';
import type { WindowAnswer } from '../prompts/window.ts';
import { allEnded } from './all-ended.ts';
import { type Checked, checkClaims } from './claims.ts';
import { halveLines, type Line, linesOf, partsOf } from './excerpt.ts';
import { scriptOf } from './script.ts';
import { windowQuestion } from './window-question.ts';

/** These bound what a server that cuts every answer short can cost. */
const MOST_HALVINGS = 4;
const SMALLEST_HALVED_TOKENS = 250;

/** What came of some of a window's lines. */
interface Reading extends Checked {
  notes: (TopicNote & { leaf: number })[];
  gaps: Gap[];
  warnings: string[];
}

export interface Reader {
  model: Asker;
  wishes: Wishes;
  standIn(window: Window): Promise<WindowNotes>;
}

/** Neighbouring gaps with one cause are one gap. */
function joinGaps(gaps: readonly Gap[]): Gap[] {
  const joined: Gap[] = [];
  for (const gap of gaps) {
    const open = joined.at(-1);
    if (open?.reason === gap.reason && gap.first <= open.last + 1) open.last = gap.last;
    else joined.push({ ...gap });
  }
  return joined;
}

const joinReadings = (all: Reading[]): Reading => ({
  notes: all.flatMap(({ notes }) => notes),
  findings: joinFindings(all.map(({ findings }) => findings)),
  followUps: all.flatMap(({ followUps }) => followUps),
  sentiment: all.flatMap(({ sentiment }) => sentiment),
  dropped: all.reduce((total, { dropped }) => total + dropped, 0),
  gaps: joinGaps(all.flatMap(({ gaps }) => gaps)),
  warnings: all.flatMap(({ warnings }) => warnings),
});

/** One note for a leaf that was read in pieces, or for one with no speech of its own. */
function joinNotes(pieces: readonly TopicNote[] = []): TopicNote {
  const share = Math.max(1, Math.floor(4 / pieces.length));
  const summary = pieces.map((piece) => firstSentences(piece.summary, share)).join(' ');
  const business = pieces.find(({ isSmallTalk }) => !isSmallTalk);
  return {
    headline: (business ?? pieces[0])?.headline ?? '',
    summary,
    ...(pieces[0] && !business && { isSmallTalk: true }),
  };
}

/** Reads a window in one call or, where that is too long, in halves. A half that fails does not spoil the other. */
export async function readWindow(reader: Reader, meeting: Meeting, window: Window): Promise<WindowNotes> {
  const { model, wishes } = reader;
  const script = scriptOf(meeting);
  let isWhole = meeting.outline.windows.length === 1;

  async function standIn(lines: Line[], reason: string): Promise<Reading> {
    const span = { first: at(lines, 0).utterance, last: at(lines, lines.length - 1).utterance };
    const indexes = partsOf(lines).map((part) => at(part, 0).leaf);
    const found = await reader.standIn({ ...span, leaves: indexes.map((leaf) => at(window.leaves, leaf)) });
    return {
      ...{ followUps: [], dropped: 0, warnings: [], gaps: [{ ...span, reason }] },
      notes: found.leaves.map((note, index) => ({ ...note, leaf: at(indexes, index) })),
      findings: found.findings ?? joinFindings([]),
      sentiment: found.sentiment ?? [],
    };
  }

  async function readHalves(lines: Line[], halvings: number): Promise<Reading> {
    isWhole = false;
    const readHalf = (half: Line[]): Promise<Reading> =>
      read(half, halvings).catch((error) => {
        if (hasCode(error, 'model_failed')) return standIn(half, messageOf(error));
        throw error;
      });
    return joinReadings(await allEnded(halveLines(lines).map(readHalf)));
  }

  async function read(lines: Line[], halvings: number): Promise<Reading> {
    const parts = partsOf(lines);
    const question = windowQuestion(model, wishes, script, parts);
    const isLong = question.tokens > SMALLEST_HALVED_TOKENS && (lines.length > 1 || at(lines, 0).text.length > 100);
    const canHalve = isLong && halvings < MOST_HALVINGS;
    if (isLong && !question.fits) return readHalves(lines, halvings);
    let answer: WindowAnswer;
    try {
      answer = await model.ask({ ...question, canHalve });
    } catch (error) {
      if (!(error instanceof TooLong && canHalve)) throw error;
      const reading = await readHalves(lines, halvings + 1);
      if (error instanceof Truncated) reading.warnings.push(`Some text was read again in halves: ${Truncated.advice}`);
      return reading;
    }

    const checked = checkClaims(answer, parts, script.names, (index) => meeting.utterances[index]?.day ?? meeting.day);
    // The server ended the list, and the model was neither repeating itself nor inventing: there may be more.
    const quoted = new Set(answer.items.map(({ quote }) => quote)).size - checked.dropped;
    const isFull = answer.items.length === question.mostItems && quoted > question.mostItems / 2;
    if (isFull && lines.length > 1 && halvings < MOST_HALVINGS) return readHalves(lines, halvings + 1);
    const notes = inOrder(answer.parts, parts.length).map((note, index) => {
      return { ...noteOf(note), leaf: at(at(parts, index), 0).leaf };
    });
    const warnings = isFull ? ['A stretch had as many items as one answer holds, so some may be missing'] : [];
    return { ...checked, notes, gaps: [], warnings };
  }

  const { notes, followUps, ...reading } = await read(linesOf(script.lines, window), 0);
  const byLeaf = groupBy(notes, ({ leaf }) => leaf);
  return {
    ...reading,
    leaves: window.leaves.map((_, leaf) => joinNotes(byLeaf.get(leaf))),
    ...(!isWhole && { followUps }),
  };
}
