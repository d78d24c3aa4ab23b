import { leavesOf, type Outline, placementsOf, type Transcript } from '@gistree/core';
import { findSeams } from './seams.ts';
import { shapeTree } from './shape.ts';
import { headedStarts } from './topics/headed.ts';
import { findTopics } from './topics/index.ts';
import { planWindows } from './windows.ts';

export const MEAN_LEAF = { words: 200, above: 2000 };

/** The topics, the tree's shape and the windows of a conversation. The shape does not depend on `windowTokens`. */
export function outlineOf(transcript: Transcript, windowTokens: number): Outline {
  const topics = findTopics(transcript.utterances, headedStarts(placementsOf(transcript)));
  const seams = findSeams(transcript, topics);
  let root = shapeTree(seams, transcript.offsets, 80);
  // Short topics get leaves of their own, unless there are so many that the tree would be crumbs.
  if (root.words > MEAN_LEAF.above && root.words / leavesOf(root).length < MEAN_LEAF.words) {
    root = shapeTree(seams, transcript.offsets, MEAN_LEAF.words);
  }
  return { root, topics: topics.spans, windows: planWindows(root, transcript.text, windowTokens) };
}
