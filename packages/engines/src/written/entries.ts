import {
  at,
  cellsOf,
  countWords,
  type Evidence,
  type LaidOut,
  outcomeIn,
  placementsOf,
  type SectionHeading,
  stockSectionOf,
  type Utterance,
} from '@gistree/core';

/** A line that states an outcome, with the lines that are listed below it. */
export interface Entry {
  kind: 'decisions' | 'actions';
  /** Without a label such as `RESOLVED:`. */
  text: string;
  evidence: Evidence;
  /** The label says what it is, whatever its words are. */
  isLabelled: boolean;
  /** The headings between its section's and itself. */
  subheadings: string[];
  owner?: string | undefined;
  due?: string | undefined;
  below: Entry[];
}

const OF_ANOTHER_MEETING = /\b(?:previous|last|prior)\b/i;
const SAID_IN_CONCLUSION = /\b(?:conclusion is|we (?:conclude|agreed?|decided?)|(?:have|got|reached?) consensus)\b/i;
/** Formal minutes put an outcome at the end of its paragraph. */
const BEFORE_LABEL =
  /(?<=[.!?]) (?=(?:It was )?RESOLVED\b|(?:RESOLUTION|DECISION|AGREED|ACTION|Resolved|Decision|Action):)/;
const COLUMNS = {
  text: /^(?:actions?(?: items?| points?)?|tasks?|what|description|decisions?|resolutions?|next steps?|to[- ]?do)$/i,
  owner: /^(?:owners?|who|responsible|assignee|assigned(?: to)?|lead|by whom|person|name)$/i,
  due: /^(?:due(?: date| by)?|deadline|(?:by )?when|target(?: date)?|date)$/i,
};

/** A transcriber may put a colon after a spoken "Agreed", but does not write the word in capitals. */
function labelledIn(text: string, isTyped: boolean): ReturnType<typeof outcomeIn> {
  return isTyped || /^\p{Lu}{4}/u.test(text) ? outcomeIn(text) : undefined;
}

function rowOf(text: string, header: readonly string[]): Pick<Entry, 'text' | 'owner' | 'due'> {
  const cells = cellsOf(`|${text}|`);
  const cellUnder = (title: RegExp): string | undefined => {
    const cell = cells[header.findIndex((one) => title.test(one))];
    return cell && /[\p{L}\p{N}]/u.test(cell) && !/^(?:tb[acd]|n\/a)$/i.test(cell) ? cell : undefined;
  };
  const longest = cells.reduce((most, cell) => (cell.length > most.length ? cell : most));
  return { text: cellUnder(COLUMNS.text) ?? longest, owner: cellUnder(COLUMNS.owner), due: cellUnder(COLUMNS.due) };
}

const isHeader = (cells: string[]): boolean =>
  cells.length > 1 && cells.some((cell) => Object.values(COLUMNS).some((title) => title.test(cell)));

/** An unlisted line heads the list below it if it is unfinished: "Consensus on", "Ana Ruiz:". */
const headsList = (text: string): boolean => text.endsWith(':') || (countWords(text) < 8 && !/[.!?]$/.test(text));

function* linesOf({ utterances }: LaidOut): Generator<Pick<Utterance, 'text' | 'channel'> & { index: number }> {
  for (const [index, { text: whole, channel }] of utterances.entries())
    for (const text of channel === 'notes' ? whole.split(BEFORE_LABEL) : [whole]) yield { index, text, channel };
}

/** The entries of the sections of decisions and actions, and the labelled lines anywhere. `isTyped` says that talk was typed. */
export function entriesOf(conversation: LaidOut, isTyped: boolean): Entry[] {
  const entries: Entry[] = [];
  let open: { entry: Entry; indent: number }[] = [];
  let header: string[] = [];
  let current: readonly SectionHeading[] = [];
  const placements = placementsOf(conversation);
  for (const { index, text, channel } of linesOf(conversation)) {
    const { sections, indent, opens } = at(placements, index);
    if (sections !== current) [open, header, current] = [[], [], sections];
    const section = stockSectionOf(sections);
    const labelled = labelledIn(text, isTyped || channel !== undefined);
    const kind = labelled?.kind ?? section?.kind;
    const isDictated = kind === 'decisions' && !channel && opens.length > 0 && SAID_IN_CONCLUSION.test(text);
    const isWritten = labelled || isDictated || channel === 'notes';
    if ((kind !== 'decisions' && kind !== 'actions') || !isWritten || OF_ANOTHER_MEETING.test(section?.title ?? '')) {
      open = [];
      continue;
    }
    if (!header.length && isHeader(cellsOf(text))) {
      header = cellsOf(`|${text}|`);
      continue;
    }
    const entry: Entry = {
      kind,
      text: labelled?.rest ?? text,
      evidence: { utterance: index, quote: text },
      isLabelled: labelled !== undefined,
      subheadings: labelled || !section ? [] : sections.slice(sections.indexOf(section) + 1).map(({ title }) => title),
      owner: labelled?.owner,
      ...(header.length && text.includes('|') && rowOf(text, header)),
      below: [],
    };
    open = labelled ? [] : open.filter((outer) => outer.indent < (indent ?? -1));
    (open.at(-1)?.entry.below ?? entries).push(entry);
    if (indent !== null || headsList(text)) open.push({ entry, indent: indent ?? -1 });
  }
  return entries;
}
