import {
  at,
  clip,
  countTokens,
  firstSentences,
  groupBy,
  leavesOf,
  type Meeting,
  type MeetingNotes,
  type Note,
  nodesOf,
  type OutlineNode,
  type Span,
  type TopicNote,
  TREE_RULES,
} from '@gistree/core';
import type { Asker, Question } from '../model/model.ts';
import { TooLong } from '../model/transport.ts';
import type { Wishes } from '../prompts/common.ts';
import { inOrder, noteOf } from '../prompts/numbered.ts';
import { type SectionsAnswer, sectionsAnswerSchema, sectionsInstructions } from '../prompts/sections.ts';
import { allEnded } from './all-ended.ts';
import { halves } from './excerpt.ts';
import { likelyNote, likelyOverview } from './likely.ts';

/** A stretch of the meeting whose note is known, or is to be written from those of its `sources`. */
interface Section {
  first: number;
  note?: TopicNote;
  sources: Section[];
  /** Its note is its own words, whose first few sentences may be only "Hello?". */
  isSample?: boolean;
}

const ANSWER_TOKENS = { section: 150, overviewWord: 2.75, least: 100 };
/** Of the context: for the notes of one section, and for what was called off. */
const SHARES = { notes: 0.35, calledOff: 0.1 };
/** More than this in one answer, and a model loses its place. */
const MOST_SECTIONS = 40;
/** An overview has so many words, and one for every so many of the meeting's. The step keeps an edit from changing the prompt. */
const OVERVIEW = { least: 150, every: 40, most: 700, step: 50, shareOfContext: 0.05, charactersPerWord: 12 };
const SAMPLE_CHARACTERS = 600;

function within(text: string, tokens: number): string {
  const counted = countTokens(text);
  return counted <= tokens ? text : clip(text, Math.max(20, Math.floor((text.length * tokens) / counted)));
}

const showNote = ({ headline, summary }: Note = { headline: '', summary: '' }): string =>
  `${clip(headline, TREE_RULES.headlineCharacters)}: ${firstSentences(clip(summary, 800), TREE_RULES.sentences)}`;

/** '1-4, 7'. */
const showRanges = (numbers: number[]): string =>
  [...groupBy(numbers.entries(), ([index, number]) => number - index).values()]
    .map((run) => [...new Set([at(run, 0)[1], at(run, run.length - 1)[1]])].join('-'))
    .join(', ');

function overviewWordsOf({ words }: OutlineNode, contextTokens: number): number {
  const { least, every, most, step, shareOfContext } = OVERVIEW;
  return Math.round(Math.min(least + words / every, most, contextTokens * shareOfContext) / step) * step;
}

/** Its paragraphs, each on one line, as far as they fit. */
function boundOverview(overview: string, characters: number): string {
  let room = characters;
  const paragraphs = overview.split(/\n\s*\n/).flatMap((paragraph) => {
    const kept = room > 0 ? clip(paragraph, Math.max(room, 200)) : '';
    room -= paragraph.length;
    return kept || [];
  });
  return paragraphs.join('\n\n');
}

const heightOf = ({ children }: OutlineNode): number => Math.max(0, ...children.map((child) => heightOf(child) + 1));

/** The largest nodes that make up a topic. A leaf on its edge belongs to it if most of the leaf does. */
function coverOf(node: OutlineNode, topic: Span): OutlineNode[] {
  const shared = Math.min(node.last, topic.last) - Math.max(node.first, topic.first) + 1;
  const size = node.last - node.first + 1;
  if (shared === size || (!node.children.length && shared > size / 2)) return [node];
  const cover = shared > 0 ? node.children.flatMap((child) => coverOf(child, topic)) : [];
  // Otherwise the node and the topic would be two sections of the very same notes.
  return cover.length && node.children.every((child) => cover.includes(child)) ? [node] : cover;
}

/**
 * Writes the inner nodes, the topics and the meeting's summary from the leaves' notes: in one call where they fit, and
 * otherwise a level of the tree at a time.
 */
export async function writeSections(
  model: Asker,
  wishes: Wishes,
  { outline: { root, topics }, utterances }: Meeting,
  leafNotes: readonly TopicNote[],
  calledOff: readonly string[],
): Promise<Pick<MeetingNotes, 'summary' | 'nodes' | 'topics'>> {
  const known = new Map(leavesOf(root).map((leaf, index) => [leaf, at(leafNotes, index)]));
  const sections = new Map<OutlineNode, Section>();
  const sectionOf = (node: OutlineNode): Section => {
    const section = sections.get(node) ?? {
      first: node.first,
      note: known.get(node),
      sources: node.children.map(sectionOf),
    };
    sections.set(node, section);
    return section;
  };

  /** A topic that is one node has that node's note. One that is too small to have a leaf is shown in its own words. */
  function topicSection({ first, last }: Span): Section {
    const sources = coverOf(root, { first, last }).map(sectionOf);
    if (sources.length) return sources.length === 1 ? at(sources, 0) : { first, sources };
    const speech = utterances.slice(first, last + 1).map(({ text }) => text);
    const note = { headline: 'Said', summary: clip(speech.join(' '), SAMPLE_CHARACTERS) };
    return { first, sources: [{ first, note, sources: [], isSample: true }] };
  }

  const top = sectionOf(root);
  const topicSections = topics.map(topicSection);
  const inner = nodesOf(root).filter(({ children }) => children.length);
  const ownTopics = topicSections.filter((section) => !section.note && !inner.some((n) => sectionOf(n) === section));
  const wholeWords = overviewWordsOf(root, model.contextTokens);
  let overview = '';

  function questionFor(targets: Section[], shortens: boolean): Question<SectionsAnswer> {
    const written = (section: Section): Section[] => (section.note ? [section] : section.sources.flatMap(written));
    const sourcesOf = (target: Section): Section[] => target.sources.flatMap(written);
    // Samples come last, because they repeat a part of some leaf and belong to no range.
    const sources = [...new Set(targets.flatMap(sourcesOf))].sort(
      (a, b) => Number(!!a.isSample) - Number(!!b.isSample) || a.first - b.first,
    );
    const numbers = new Map(sources.map((source, index) => [source, index + 1]));
    const room = shortens ? (model.contextTokens * SHARES.notes) / sources.length : Infinity;
    const notes = sources.map(({ note, isSample }) =>
      within(isSample ? `Said: ${note?.summary}` : showNote(note), room),
    );
    const hasOverview = targets.includes(top);
    const overviewWords = hasOverview ? wholeWords : 0;
    const reversed = hasOverview && within(calledOff.join(' '), model.contextTokens * SHARES.calledOff);
    const input = [
      'Notes:',
      ...notes.map((note, index) => `${index + 1}. ${note}`),
      '\nSections:',
      ...targets.map((target, index) => {
        return `${index + 1}. notes ${showRanges(sourcesOf(target).map((source) => numbers.get(source) ?? 0))}`;
      }),
      ...(reversed ? [`\nCalled off later: ${reversed}`] : []),
    ].join('\n');
    return {
      ...{ name: 'section_notes', instructions: sectionsInstructions(wishes, overviewWords), input },
      schema: sectionsAnswerSchema(targets.length, overviewWords),
      maxOutputTokens:
        ANSWER_TOKENS.least +
        ANSWER_TOKENS.section * targets.length +
        Math.ceil(ANSWER_TOKENS.overviewWord * overviewWords),
      canHalve: targets.length > 1,
      likely: () => ({
        sections: targets.map((target, index) => {
          return likelyNote(
            sourcesOf(target)
              .map(({ note }) => note?.summary)
              .join(' '),
            index,
          );
        }),
        ...(hasOverview && { overview: likelyOverview(notes.join(' '), overviewWords) }),
      }),
    };
  }

  /** False if they are too many for one call. Notes are shortened only for a section that does not fit alone. */
  async function writeAtOnce(targets: Section[]): Promise<boolean> {
    if (targets.length > MOST_SECTIONS) return false;
    const whole = questionFor(targets, false);
    const question =
      whole.canHalve || model.roomAfter(whole) >= whole.maxOutputTokens ? whole : questionFor(targets, true);
    try {
      const answer = await model.ask(question);
      for (const [index, note] of inOrder(answer.sections, targets.length).entries())
        at(targets, index).note = noteOf(note);
      overview = answer.overview ?? overview;
      return true;
    } catch (error) {
      if (error instanceof TooLong && question.canHalve) return false;
      throw error;
    }
  }

  async function write(targets: Section[]): Promise<void> {
    if (targets.length && !(await writeAtOnce(targets))) await allEnded(halves(targets).map(write));
  }

  const all = [...inner.map(sectionOf), ...ownTopics];
  if (all.length && !(await writeAtOnce(all))) {
    const levels = groupBy(inner.slice(1), heightOf);
    for (const [, level] of [...levels].sort((a, b) => a[0] - b[0])) await write(level.map(sectionOf));
    await write([...ownTopics, ...(top.note ? [] : [top])]);
  }

  const writtenOn = ({ note }: Section): TopicNote => note ?? noteOf();
  return {
    summary: boundOverview(overview, wholeWords * OVERVIEW.charactersPerWord),
    nodes: Object.fromEntries(inner.map((node) => [node.path, writtenOn(sectionOf(node))])),
    topics: topicSections.map(writtenOn),
  };
}
