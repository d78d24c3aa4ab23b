import { at, type Finding, type Findings, floorIndex, type Outline, SURE } from '@gistree/core';
import { type Lexicon, stemOf } from '@gistree/core/language';

/** The share of the shorter item's content words that the other must have, to be the same. */
const SAME_MATTER = 0.7;
/** A written item keeps this many places where it was said. */
const MOST_ECHOES = 3;

const ownerOf = (item: Finding): string | null => ('assignee' in item ? (item.assignee as string | null) : null);
const placeOf = ({ evidence }: Finding): number => evidence[0]?.utterance ?? -1;

/** "Order" and "work" name no subject, but they tell one task from another. */
const termOf = (word: string, lexicon: Lexicon): string | null =>
  stemOf(word, lexicon) ?? (lexicon.kindOf(word) === 'vague' ? word : null);

function mayBeSame(written: Finding, found: Finding): boolean {
  const [owners, owner] = [ownerOf(written), ownerOf(found)];
  return !owners || !owner || owners.includes(owner) || owner.includes(owners);
}

/** Written items, each once. One that an engine also heard gains its quote, and whatever only the talk tells. */
function mergeKind<Item extends Finding>(written: Item[], found: Item[], lexicon: Lexicon): Item[] {
  const termsOf = ({ text }: Item): Set<string> =>
    new Set(text.split(' ').flatMap((word) => termOf(word.toLowerCase(), lexicon) ?? []));
  const distinct = new Map(written.toReversed().map((item) => [`${ownerOf(item)} ${item.text.toLowerCase()}`, item]));
  const kept = [...distinct.values()].reverse().map((item) => ({ item, terms: termsOf(item), echoes: 0 }));
  const others = found.filter((item) => {
    const terms = [...termsOf(item)];
    let [best, most]: [(typeof kept)[number] | undefined, number] = [undefined, 0];
    for (const one of kept) {
      const shared = terms.filter((term) => one.terms.has(term)).length;
      const isSame = shared > 1 && shared >= SAME_MATTER * Math.min(terms.length, one.terms.size);
      if (isSame && shared > most && mayBeSame(one.item, item)) [best, most] = [one, shared];
    }
    if (!best) return true;
    const stated = Object.entries(best.item).filter(([, value]) => value !== null || item.confidence < SURE);
    const evidence = [...best.item.evidence, ...(best.echoes++ < MOST_ECHOES ? item.evidence.slice(0, 1) : [])];
    best.item = { ...item, ...Object.fromEntries(stated), evidence };
    return false;
  });
  return [...kept.map(({ item }) => item), ...others];
}

/** `places` are the utterances that state outcomes in writing: what an engine made of those is left out. */
export function mergeWritten(
  written: Findings,
  found: Findings,
  places: ReadonlySet<number>,
  topics: Outline['topics'],
  lexicon: Lexicon,
): Findings {
  const elsewhere = <Item extends Finding>(items: Item[]): Item[] => items.filter((item) => !places.has(placeOf(item)));
  const firsts = topics.map(({ first }) => first);
  const topicOf = (item: Finding): number => floorIndex(firsts, placeOf(item));
  const open = new Set(written.questions.map(topicOf).filter((topic) => at(topics, topic).title));
  for (const decision of written.decisions) open.delete(topicOf(decision));
  // Where the minutes say that nothing was settled, what sounded like a decision is in doubt.
  const decisions = elsewhere(found.decisions).map((item) =>
    open.has(topicOf(item)) ? { ...item, confidence: Math.min(item.confidence, SURE - 0.1) } : item,
  );
  return {
    actionItems: mergeKind(written.actionItems, elsewhere(found.actionItems), lexicon),
    decisions: mergeKind(written.decisions, decisions, lexicon),
    questions: [...written.questions, ...elsewhere(found.questions)],
    ideas: elsewhere(found.ideas),
  };
}
