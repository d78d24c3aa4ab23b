import { type Engine, joinFindings, type Meeting, type Note, nodesOf, type OutlineNode } from '@gistree/core';
import { forget } from '@gistree/core/language';
import { hasCues } from './items/context.ts';
import { findItems } from './items/find.ts';
import { mergeFindings } from './items/merge.ts';
import { findRemarks } from './items/remarks.ts';
import { typedTasksIn } from './items/typed.ts';
import { siblingNotes } from './notes/notes.ts';
import { summaryOfMeeting } from './notes/summaries.ts';
import { secondLanguageOf } from './reading/passages.ts';
import { readingOf } from './reading/reading.ts';

/** Each node's children, and the root as an only child. */
const familiesOf = (root: OutlineNode): OutlineNode[][] => [[root], ...nodesOf(root).map(({ children }) => children)];

/** By path: the notes of the nodes that are `wanted`. */
function notesOf({ utterances, outline }: Meeting, wanted: (node: OutlineNode) => boolean): Record<string, Note> {
  const notes: Record<string, Note> = {};
  for (const siblings of familiesOf(outline.root).filter((family) => family.some(wanted))) {
    const noteAt = siblingNotes(siblings, outline.topics, readingOf(utterances));
    siblings.forEach((node, index) => {
      if (wanted(node)) notes[node.path] = noteAt(index);
    });
  }
  return notes;
}

/**
 * Writes notes from the speakers' own sentences, with no model and no network. The same meeting always gives the same
 * notes, however it is cut into windows. Calls that pass the same `utterances` list share one analysis of it.
 */
export const offlineEngine: Engine = {
  windowTokens: 60_000,

  async summarize(meeting, window) {
    const reading = readingOf(meeting.utterances);
    const { cues } = reading;
    const paths = new Set(window.leaves.map(({ path }) => path));
    const notes = notesOf(meeting, ({ path }) => paths.has(path));
    const readings = [reading, secondLanguageOf(meeting.utterances) ?? []].flat().filter(hasCues);
    const found = [
      ...readings.map((one) => findItems(window, one, meeting.day)),
      { ...joinFindings([]), actionItems: typedTasksIn(window, meeting) },
    ];
    // A stray sentence of English is no reason to say that a meeting in another language was searched.
    const isSought = cues !== null || found.some(({ actionItems, decisions }) => actionItems.length + decisions.length);
    return {
      leaves: window.leaves.map(({ path }) => notes[path] as Note),
      findings: isSought ? joinFindings(found) : null,
      sentiment: cues && findRemarks(reading.within(window), cues),
      gaps: [],
      warnings: isSought && !cues ? ['Items were looked for only in the passages that are in English.'] : [],
    };
  },

  async combine(meeting, notes) {
    const reading = readingOf(meeting.utterances);
    const { root, topics, windows } = meeting.outline;
    // Windows that a model wrote one by one can give siblings the same headline. Such a leaf gets a new one.
    const written = new Map(
      windows.flatMap(({ leaves }, window) => leaves.map(({ path }, leaf) => [path, notes[window]?.leaves[leaf]])),
    );
    const repeats = new Set(
      familiesOf(root).flatMap((siblings) => {
        const headlines = siblings.map(({ path }) => written.get(path)?.headline);
        return siblings.filter((_, index) => headlines[index] && headlines.indexOf(headlines[index]) < index);
      }),
    );
    const nodes = notesOf(meeting, (node) => node.children.length > 0 || repeats.has(node));
    for (const { path } of repeats)
      nodes[path] = { ...(written.get(path) as Note), headline: (nodes[path] as Note).headline };

    const topicAt = siblingNotes(topics, topics, reading);
    const searched = notes.flatMap(({ findings }) => findings ?? []);
    const whole = {
      summary: summaryOfMeeting(root, topics, reading),
      nodes,
      topics: topics.map((_, index) => topicAt(index)),
      findings: searched.length ? mergeFindings(joinFindings(searched), windows, reading) : null,
      gaps: [],
      warnings: [],
    };
    // Nothing reads a meeting after this.
    forget(reading);
    forget(meeting.utterances);
    return whole;
  },
};
