import { at, bodiesOf, clip, floorIndex, groupBy, type MeetingRecord, type Note, type TreeNode } from '@gistree/core';
import { type Chart, compose } from './compose.ts';
import type { Member } from './draft.ts';
import { shapeOf } from './shape.ts';
import { wordingFor } from './wording.ts';

export { drawChart } from './picture/draw.ts';

const LONGEST = { name: 100, description: 400 };

/**
 * A meeting, its topics, and the parts of those that have several. The three answers are known: the subject is the
 * meeting, the type is inclusion, and the whole goes at the top. Null for a meeting of one topic.
 */
export function topicChart({ title, summary, topics, offsets }: MeetingRecord, tree: TreeNode): Chart | null {
  if (topics.length < 2) return null;
  const wording = wordingFor(topics.map((topic) => topic.title).join(' '));
  const memberOf = ({ headline, summary }: Note, parent: number | null): Member => {
    return {
      name: clip(headline, LONGEST.name) || wording.untitled,
      caption: clip(summary, LONGEST.description),
      parent,
    };
  };
  const members = [memberOf({ headline: title, summary }, null)];
  const starts = topics.map(({ first }) => offsets[first] ?? 0);
  const leaves = groupBy(bodiesOf(tree), ({ offset, body }) => floorIndex(starts, offset + body.length / 2));
  for (const [index, topic] of topics.entries()) {
    const parent = members.push(memberOf({ headline: topic.title, summary: topic.summary }, 0)) - 1;
    const parts = [...groupBy(leaves.get(index) ?? [], ({ headline }) => headline)].filter(
      ([headline]) => headline !== topic.title,
    );
    if (parts.length > 1) for (const [, same] of parts) members.push(memberOf(at(same, 0), parent));
  }
  const subject = at(members, 0).name;
  // A meeting may well come back to a topic, so a name that repeats is no reason to warn.
  const { levels } = shapeOf({ members, warnings: [] }, subject, false);
  const chart = compose(
    { levels, warnings: [] },
    { subject, type: 'inclusion', top: 'peak', isLadder: false, wording },
  );
  for (const [index, level] of chart.hierarchy.level_map.entries())
    [level.level_name, level.description] = at(wording.meeting, index);
  return { ...chart, captions: new Map() };
}
