import { at, countWords, groupBy, plural, splitSentences } from '@gistree/core';
import { quoted, type Tree } from '../draft.ts';
import { Graph } from '../graph.ts';
import { splitList } from '../items.ts';
import type { Line } from './lines.ts';
import { Names } from './names.ts';
import { ARROW, IS_A, RELATIONS, type Relation, relationsIn, VERB } from './relations.ts';
import { typeOfWords } from './vocabulary.ts';

/** Someone who only leads a team that already has its place belongs in that team, and is no second top above it. */
function withLeadsInside(relations: Relation[], keyOf: (phrase: string) => string): Relation[] {
  const placedBy = (some: Relation[]): Set<string> =>
    new Set(
      some.flatMap(({ child, isList }) => (isList ? [...splitList(child), ...child.split(/, */)] : child)).map(keyOf),
    );
  const others = relations.filter(({ isLeading }) => !isLeading);
  if (others.length === relations.length) return relations;
  const [placed, hasParent] = [placedBy(others), placedBy(relations)];
  const placing = groupBy(others, ({ parent }) => keyOf(parent));
  return relations.map((relation) => {
    const { parent, child, isLeading } = relation;
    if (!isLeading || child.includes(',')) return relation;
    const [lead, team] = [keyOf(parent), keyOf(child)];
    const isInside = placed.has(team) && !hasParent.has(lead) && !placedBy(placing.get(lead) ?? []).has(team);
    return isInside
      ? { ...relation, parent: child, child: parent, isList: false, caption: `Leads ${child}` }
      : relation;
  });
}

/** "A reports to B" and "A includes B and C", in English and Bulgarian. Undefined unless many of the sentences are such. */
export function readSentences(lines: readonly Line[]): Tree | undefined {
  const [first] = lines;
  const title =
    first && (first.heading || (!/[.]$/.test(first.text) && first.text.search(VERB) < 0 && !ARROW.test(first.text)))
      ? first.text.replace(/:$/, '')
      : undefined;
  const body = lines.slice(title ? 1 : 0).filter(({ heading }) => !heading);
  // A line that starts in lower case after an unfinished one is the same sentence, wrapped.
  const isWrapped = body.filter(({ text }) => /[.!]/.test(text)).length > body.length / 3;
  const text = body
    .map(
      (line, index) => (isWrapped && !line.marker && (body[index - 1]?.text.length ?? 0) > 55 ? ' ' : '\n') + line.text,
    )
    .join('');
  const sentences = text
    .split(/\n|(?<=(?:to|and|includes?|manages|на|и) \p{Lu}\.) /u)
    .flatMap(splitSentences)
    .filter((sentence) => sentence.trim());
  const earlier = { subject: '' };
  const isOfPeople = RELATIONS.some(([, type, verb]) => type === 'authority' && verb.test(text));
  const classifying = (sentence: string): string =>
    isOfPeople || sentence.search(VERB) >= 0 ? sentence : sentence.trim().replace(IS_A, '$1 are kinds of ');
  const found = sentences.map((sentence) =>
    (sentence.length > 4000 ? [] : relationsIn(classifying(sentence), earlier)).filter(
      ({ parent }) => countWords(parent) <= 10,
    ),
  );
  const unread = sentences.filter((_, index) => !found[index]?.length);
  const isListing = body.some(({ marker, indent }) => marker || indent > (first?.indent ?? 0));
  if (unread.length === sentences.length || unread.length > sentences.length * (isListing ? 0.3 : 0.75))
    return undefined;

  const [graph, relations] = [new Graph(), found.flat()];
  const [type] = at(
    [...groupBy(relations, (relation) => relation.type)].sort((a, b) => b[1].length - a[1].length),
    0,
  );
  const names = new Names(text.slice(0, 50_000).toLowerCase(), type === 'authority');
  const whole = new Set(
    relations
      .flatMap(({ parent, child, isList }) => (isList ? [parent] : [parent, child]))
      .map((phrase) => names.parse(phrase).key),
  );
  for (const { parent, child, isList, caption } of withLeadsInside(relations, (phrase) => names.parse(phrase).key)) {
    const { key: above, ...item } = names.parse(parent);
    graph.add(above, item);
    const parts = isList ? splitList(child) : [child];
    for (let index = 0; index < parts.length; index++) {
      const joined = [' and ', ' и ']
        .map((and) => `${parts[index]}${and}${parts[index + 1]}`)
        .find((name) => whole.has(names.parse(name).key));
      const { key, ...below } = names.parse(joined ?? at(parts, index));
      if (joined) index++;
      if (!below.name) continue;
      graph.add(key, { ...below, caption: below.caption ?? caption });
      graph.link(key, above);
    }
  }
  const warnings = unread.length
    ? [
        `Left out ${plural(unread.length, 'sentence')} with no relation that the offline engine knows, such as ${quoted(at(unread, 0))}.`,
      ]
    : [];
  const members = graph.resolve(warnings);

  const suggested = typeOfWords(
    title ?? '',
    members.map(({ name }) => name),
  );

  return {
    title,
    type: !type || (type === 'inclusion' && suggested === 'taxonomic') ? suggested : type,
    members,
    warnings,
  };
}
