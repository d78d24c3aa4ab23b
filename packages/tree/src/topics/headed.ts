import { at, clip, groupBy, type Placement, type SectionHeading, stockSectionOf, TREE_RULES } from '@gistree/core';

/** Where a heading starts a topic. Without a title, it only ends the one before, and the talk's own changes count. */
export interface HeadedStart {
  first: number;
  title?: string;
}

interface Opened {
  first: number;
  heading: SectionHeading;
}

/** The outermost level that has several subjects is that of the topics. One subject alone is the document's title. */
function startsIn(part: Opened[], isRepeated: (heading: SectionHeading) => boolean): HeadedStart[] {
  const subjects = part.filter(({ heading }) => heading.kind === 'subject');
  const levels = [...groupBy(subjects, ({ heading }) => heading.level)].filter(([, same]) => same.length > 1);
  const level = Math.min(...levels.map(([one]) => one));
  if (level === Infinity) return [];
  return part.flatMap(({ first, heading }) => {
    const { kind, title } = heading;
    if (kind === 'subject') return heading.level === level ? { first, title } : [];
    // A conclusion that every subject has belongs to its subject. The one list of actions belongs to none.
    const standsAlone = heading.level <= level && kind !== 'details' && kind !== 'transcript' && !isRepeated(heading);
    return standsAlone ? { first, title } : [];
  });
}

/** The topics that people marked with headings. Notes and the transcript below them each have their own. */
export function headedStarts(placements: readonly Placement[]): HeadedStart[] {
  const parts: Opened[][] = [[]];
  placements.forEach(({ opens, sections }, first) => {
    const stock = stockSectionOf(sections);
    // Below "Action items" or "Agenda", a heading names an owner or a point that is yet to come.
    const listLevel = stock && ['actions', 'decisions', 'agenda'].includes(stock.kind) ? stock.level : Infinity;
    for (const heading of opens) {
      if (heading.kind === 'transcript') parts.push([]);
      if (heading.level <= listLevel) at(parts, parts.length - 1).push({ first, heading });
    }
  });
  const starts = parts.flatMap((part, index) => {
    const byKind = groupBy(part, ({ heading }) => heading.kind);
    const own = startsIn(part, ({ kind }) => kind !== 'notes' && (byKind.get(kind)?.length ?? 0) > 1);
    return index ? [{ first: at(part, 0).first }, ...own] : own;
  });
  if (!starts.some(({ title }) => title)) return [];
  // Of headings with nothing between them, the last is the one over the words.
  return [...new Map(starts.map((start) => [start.first, start])).values()].map(({ first, title }) => ({
    first,
    ...(title && { title: clip(title, TREE_RULES.headlineCharacters) }),
  }));
}
