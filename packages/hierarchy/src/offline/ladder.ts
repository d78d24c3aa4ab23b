import { at } from '@gistree/core';
import type { Item, Ladder, Tier } from '../draft.ts';
import { itemOf, namesIn, parseItem } from '../items.ts';
import type { HierarchyType } from '../schema.ts';
import { BASE_WORDS, capitalised, FRAMEWORKS, GRADE, type Hints, PEAK_WORDS, typeOfWords } from './vocabulary.ts';

/** One line of a list of levels, with whatever is written under it. */
export interface Rung {
  text: string;
  number?: number;
  /** It began with words such as "Level 2", so a list after them names that level's members. */
  isLabelled?: boolean;
  details: string[];
}

/** The framework that most of the names belong to, and whether they run from its foundation up. */
export function frameworkOf(texts: readonly string[]): { type: HierarchyType; isRising: boolean } | undefined {
  const names = texts.slice(0, 20).map((text) => parseItem(text).name.toLowerCase());
  for (const { type, levels } of FRAMEWORKS) {
    const places = names.map((name) => levels.findIndex((level) => level.test(name))).filter((place) => place >= 0);
    if (new Set(places).size >= Math.max(3, texts.length / 2))
      return { type, isRising: at(places, 0) < at(places, places.length - 1) };
  }
  return undefined;
}

/** 1 when the text speaks of the peak first, -1 when of the foundation first, and 0 when of neither. */
function leaningOf(text: string): number {
  const [peak = 0, base = 0] = [PEAK_WORDS, BASE_WORDS].map((words) =>
    words.test(text) ? text.search(words) : text.length,
  );
  return Math.sign(base - peak);
}

/** Whether the list, as written, starts at the peak. Undefined when its words do not tell. */
function startsAtPeak(rungs: readonly Rung[], preface: string): boolean | undefined {
  const [first, last] = [at(rungs, 0), at(rungs, rungs.length - 1)];
  const framework = frameworkOf(rungs.map(({ text }) => text));
  if (framework) return !framework.isRising;
  const [, number, said = ''] = /(?<!\d)(\d+) (?:is|being|=|е) ([^,.;)]*)/.exec(preface) ?? [];
  const ofNumber = leaningOf(said) * (Number(number) === first.number ? 1 : -1);
  const leaning =
    ofNumber || leaningOf(preface.replace(/\btop \w+/i, 'top')) || leaningOf(first.text) - leaningOf(last.text);
  return leaning ? leaning > 0 : undefined;
}

function tierOf({ text, isLabelled, details }: Rung): Tier {
  const bare = text
    .replace(/^\([^()]*\)\s*[:–—-]?\s*(?=\S)/, '')
    .replace(/ \(([^()]{1,25})\)/, (bracket, words) => (leaningOf(words) ? '' : bracket));
  const { name, caption } = parseItem(bare);
  const itemsOf = (names: string[]): Item[] => names.map((one) => parseItem(capitalised(one)));
  if (isLabelled && /^\S+ (?:\d+|[IVX]+)$/.test(name) && details.length) return { items: itemsOf(details) };
  if (caption && GRADE.test(name)) return { name: capitalised(name), items: itemsOf(namesIn(caption) ?? [caption]) };
  const members = isLabelled && !caption ? namesIn(name) : undefined;
  if (members) return { items: itemsOf(members) };
  const joiner = details.some((detail) => /[,.]/.test(detail)) ? '; ' : ', ';
  return { items: [itemOf(capitalised(name), capitalised([caption ?? [], details].flat().join(joiner)))] };
}

/** Makes a ladder of a list that is known to name levels. `preface` is whatever was written around the list. */
export function ladderOf(rungs: Rung[], title: string | undefined, preface: string, hints: Hints): Ladder {
  const texts = rungs.map(({ text }) => text);
  const suggested =
    frameworkOf(texts)?.type ??
    typeOfWords(
      preface,
      rungs.map(({ text, details }) => `${text} ${details.join(' ')}`),
    );
  const type = hints.type ?? suggested ?? typeOfWords(hints.subject ?? '');
  const countsUp = (at(rungs, 0).number ?? 0) <= (at(rungs, rungs.length - 1).number ?? 0);
  const told = startsAtPeak(rungs, preface);
  // People number a ranking from its peak, and a framework from its foundation.
  const countsFromPeak = type !== 'complexity' && type !== 'developmental';
  const tiers: Tier[] = [];
  for (const [index, rung] of rungs.entries()) {
    const isTied =
      rung.number !== undefined &&
      rung.number === rungs[index - 1]?.number &&
      rungs.some(({ number }) => number !== rung.number);
    if (isTied) tiers.at(-1)?.items.push(...tierOf(rung).items);
    else tiers.push(tierOf(rung));
  }
  const ordered = (told ?? countsUp === countsFromPeak) ? tiers : tiers.toReversed();
  const peak = ordered[0]?.items[0]?.name;
  const warnings =
    told === undefined && !type
      ? [
          `The content does not say which end is the peak; "${peak}" was taken. With --type complexity or developmental, it is the other end.`,
        ]
      : [];
  return { title, type: suggested, tiers: ordered, warnings };
}
