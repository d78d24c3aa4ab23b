import { at, leavesOf, type Note, type OutlineNode, type Span } from '@gistree/core';
import type { Reading } from '../reading/reading.ts';
import { headlineOf, numbered, subjectsOfSiblings } from './headlines.ts';
import { summaryOf, summaryOfParts } from './summaries.ts';

type Part = Span & Partial<Pick<OutlineNode, 'children'>>;

/** Gives the note of any one of some siblings: a node's children, or the topics. No two have the same headline. */
export function siblingNotes(
  siblings: readonly Part[],
  topics: readonly Span[],
  reading: Reading,
): (index: number) => Note {
  const subjects = subjectsOfSiblings(siblings, topics, reading);
  const headlines = numbered(siblings.map((sibling, index) => headlineOf(at(subjects, index), sibling, reading)));
  return (index) => {
    const { children, ...span } = at(siblings, index);
    const summary = children?.length
      ? summaryOfParts(span, children.flatMap(leavesOf), subjectsOfSiblings(children, topics, reading), reading)
      : summaryOf(span, reading);
    return { headline: at(headlines, index), summary };
  };
}
