import { at, countWords } from '@gistree/core';
import { isEnglishVerb } from '@gistree/core/language';
import { type Draft, FLAT_LIST, type Member, NoHierarchy, quoted, SEQUENCE, type Tree } from '../draft.ts';
import { itemOf, namesIn, parseItem, titleOf } from '../items.ts';
import { frameworkOf, ladderOf, type Rung } from './ladder.ts';
import type { Line } from './lines.ts';
import { hasRanks, type Node, nest, ranked } from './nesting.ts';
import { withoutVerb } from './relations.ts';
import { capitalised, GRADE, type Hints, LEVEL_WORDS, LIST_WORDS, STEP_WORDS, typeOfWords } from './vocabulary.ts';

function flatten(tops: readonly Node[]): { node: Node; parent: number | null }[] {
  const list = tops.map((node) => ({ node, parent: null as number | null }));
  for (const [parent, { node }] of list.entries())
    for (const child of node.children) list.push({ node: child, parent });
  return list;
}

/** `opensLists` makes children of the names in "Mammals: cats, dogs". */
function treeOf(tops: readonly Node[], title: string | undefined, opensLists: boolean): Tree {
  const list = flatten(tops);
  const byRank = hasRanks(list.map(({ node }) => node.line));
  const members = list.map(({ node: { line, prose, children }, parent }): Member => {
    const { rank, rest } = byRank ? ranked(line.text) : { rank: undefined, rest: line.text };
    const { name, caption } = parseItem(children.length ? withoutVerb(rest) : rest);
    return { ...itemOf(name, [caption ?? [], prose].flat().join(' ')), parent, rank };
  });
  for (const [parent, member] of opensLists ? [...members.entries()] : []) {
    const names = at(list, parent).node.children.length ? undefined : namesIn(member.caption);
    if (names) member.caption = undefined;
    for (const name of names ?? []) members.push({ ...itemOf(capitalised(name)), parent });
  }
  return {
    title,
    type: byRank
      ? 'taxonomic'
      : typeOfWords(
          title ?? '',
          list.map(({ node }) => node.line.text),
        ),
    members,
    warnings: [],
  };
}

function rungOf(node: Node): Rung {
  const { text, number, marker } = node.line;
  const details = [...node.prose, ...flatten(node.children).map((below) => below.node.line.text)];
  return { text, number, isLabelled: marker === 'level', details };
}

function isSequence(items: readonly Node[], preface: string): boolean {
  const isStep = ({ line: { text, marker } }: Node): boolean => {
    const [verb = '', ...rest] = text.toLowerCase().split(' ');
    return (
      marker === 'step' ||
      STEP_WORDS.test(text) ||
      (rest.length > 0 &&
        (isEnglishVerb(verb) || /^(?:the|a|an|your)$/.test(rest[0] ?? '') || /[ие]те$|йте$/.test(verb)))
    );
  };
  return STEP_WORDS.test(preface) || items.filter(isStep).length > items.length / 2;
}

function readNested(root: Node, hints: Hints): Draft[] {
  // A title is the only line of its level, or a heading or a line before a list of another kind.
  const leads: Node[] = [];
  let items = root.children;
  for (
    ;
    items.length === 1 && leads.length < 2 && !at(items, 0).line.marker && at(items, 0).children.length;
    items = at(items, 0).children
  ) {
    leads.push(at(items, 0));
  }
  const [lead] = leads;
  const preface = [root, ...leads].flatMap(({ line, prose }) => [line.text, ...prose]).join(' ');
  const title =
    lead && countWords(lead.line.text) <= 16
      ? titleOf(parseItem(withoutVerb(ranked(lead.line.text).rest)).name)
      : undefined;
  const texts = items.map(({ line }) => line.text);
  const isNumbered = items.length > 1 && items.every(({ line }) => line.number !== undefined);
  const isFlat = items.every(({ children }) => !children.length);
  const isRankType = hints.type === 'importance' || hints.type === 'complexity' || hints.type === 'developmental';
  const isSteps = isSequence(items, preface);
  const isLabelled =
    items.length > 1 && items.every(({ line }) => line.marker === 'level') && !STEP_WORDS.test(preface);
  const isNamed = LEVEL_WORDS.test(`${preface} ${hints.subject ?? ''}`) && !STEP_WORDS.test(preface);
  const itemsName =
    isNumbered &&
    !isSteps &&
    (texts.filter((text) => LEVEL_WORDS.test(text)).length > 1 || typeOfWords('', texts) === 'authority');
  const ladder = (): Draft => ladderOf(items.map(rungOf), title, preface, hints);
  // A title above a single top is only the subject; above several, it is their root.
  const isTitleOnly =
    leads.length > 1 &&
    (lead?.line.heading === 0 ? lead.line.text.endsWith(':') && !at(leads, 1).line.indent : !at(leads, 1).line.heading);
  const isAboveOne =
    lead &&
    lead.children.length === 1 &&
    (lead.line.heading > 0
      ? !at(lead.children, 0).line.heading
      : at(lead.children, 0).line.indent === lead.line.indent && !ranked(lead.line.text).rank);
  const tops = lead && (isTitleOnly || isAboveOne) ? lead.children : root.children;
  const tree = (): Tree => treeOf(tops, title, isFlat);

  const isGraded = items.length > 1 && texts.every((text) => text.includes(': ') && GRADE.test(parseItem(text).name));
  if (frameworkOf(texts) || isLabelled || isGraded) return [ladder()];
  if (isFlat) {
    const hasLists = items.filter(({ line }) => namesIn(parseItem(line.text).caption)).length > items.length / 2;
    const isOrdered = /\b(?:from|order|first)\b|(?:^| )(?:от|по) /i.test(preface) && isNamed;
    if (isNumbered ? hints.type || isNamed || itemsName : isOrdered || (isRankType && isNamed)) return [ladder()];
    if (isSteps && isNumbered) throw new NoHierarchy(SEQUENCE);
    if (hasLists) return [tree()];
    if (isNumbered)
      throw new NoHierarchy(
        `This is a flat list or a sequence of steps: it is numbered, but no word in it names levels or ranks. If the numbers are levels, say so with --type.`,
      );
    const isIndented =
      lead && items.every(({ line }) => line.heading || (!lead.line.heading && line.indent > lead.line.indent));
    const isMeant =
      items.length === 2 || hints.levels === 2 || (hints.type ?? typeOfWords(preface, texts)) !== undefined;
    const isParent =
      lead &&
      (leads.length > 1 ||
        isIndented ||
        withoutVerb(lead.line.text) !== lead.line.text ||
        (isMeant && !LIST_WORDS.test(preface)));
    if (isParent || (!lead && items.length < 3)) return [tree()];
    throw new NoHierarchy(isSteps ? SEQUENCE : FLAT_LIST);
  }
  if (isNumbered && !hints.type && isSteps && !isNamed) throw new NoHierarchy(SEQUENCE);
  const isShallow = items.every(({ children }) =>
    children.every((child) => !child.children.length && child.line.parts === 1),
  );
  if (!isNumbered || !isShallow || items.length < 3) return [tree()];
  if (isRankType) return hints.levels && hints.levels !== items.length && hints.levels <= 3 ? [tree()] : [ladder()];
  if (hints.type || !isNamed || typeOfWords(preface, texts) === 'taxonomic') return [tree()];
  if (/\b(?:levels|tiers|pyramid)\b|нива|пирамида/i.test(preface)) return [ladder()];
  return [
    { ...ladder(), difference: 'Each numbered item is a level, and the lines under it describe it.' },
    { ...tree(), difference: 'The numbered items are equal groups, and the lines under them are their members.' },
  ];
}

/** Indented and bulleted outlines, Markdown headings and numbered levels. Two drafts mean that it is unclear. */
export function readOutline(lines: readonly Line[], hints: Hints): Draft[] {
  const { root, strays } = nest(lines, true);
  if (!root.children.length) {
    if (root.prose.some((text) => STEP_WORDS.test(text))) throw new NoHierarchy(SEQUENCE);
    throw new NoHierarchy(
      'No hierarchy was found. Offline, prose must say who is under whom, as in "A reports to B" or "A includes B and C". Write an outline, or use --engine openai.',
    );
  }
  if (lines.length === 1 && namesIn(lines[0]?.text)) throw new NoHierarchy(FLAT_LIST);
  const drafts = readNested(root, hints);
  const [stray] = strays;
  if (!stray || drafts.length > 1) return drafts;
  const unclear = `${quoted(stray.text)} is indented between two levels`;
  return [
    { ...at(drafts, 0), difference: `${unclear}, and belongs to the lower one.` },
    { ...at(readNested(nest(lines, false).root, hints), 0), difference: `${unclear}, and belongs to the upper one.` },
  ];
}
