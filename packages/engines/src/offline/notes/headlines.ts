import { at, clip, type Span, sum, TREE_RULES } from '@gistree/core';
import { proseOf } from '../cues/index.ts';
import { capitalised, type Reading, unstopped } from '../reading/reading.ts';
import { squashed } from './names.ts';
import { type Stretch, stretchOf, subjectsIn } from './stretch.ts';
import type { Subject } from './subjects.ts';

const { headlineCharacters } = TREE_RULES;
/** A subject that scores less than this share of the best is not worth naming beside it. */
const LEAST_SHARE = 0.35;

const BOOKEND = { words: 250, share: 0.12 };

const numberOf = ({ name }: Subject): string | undefined => /\d+/.exec(name)?.[0];
/** "Release 4" is not "release 5". */
const overlap = (a: Subject, b: Subject): boolean =>
  squashed(a.name) === squashed(b.name) ||
  (a.terms.some((term) => b.terms.includes(term)) && (numberOf(a) ?? numberOf(b)) === (numberOf(b) ?? numberOf(a)));

const areEqual = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((term, index) => term === b[index]);

const halved = ({ name, definite, terms, isPassing, score }: Subject): Subject => ({
  name,
  definite,
  terms,
  isPassing,
  score: score / 2,
});

/** The first `most` subjects that say different things. */
function distinct(subjects: readonly Subject[], most: number): Subject[] {
  const chosen: Subject[] = [];
  for (const subject of subjects) {
    const repeats = chosen.some(
      (other) =>
        overlap(subject, other) &&
        (subject.terms.every((term) => other.terms.includes(term)) ||
          other.terms.every((term) => subject.terms.includes(term))),
    );
    if (!repeats && chosen.length < most) chosen.push(subject);
  }
  return chosen;
}

/** The topics of which at least half lies in a span. */
function topicsIn(span: Span, topics: readonly Span[]): Span[] {
  return topics.filter(
    ({ first, last }) => 2 * (Math.min(last, span.last) - Math.max(first, span.first) + 1) > last - first + 1,
  );
}

/** One subject for each of the `most` longest stretches, in the order in which they came up. */
export function leadsOf(stretches: readonly Stretch[], most: number): Subject[] {
  const worth = ({ words, announced }: Stretch): number => words * (announced ? 2 : 1);
  // Greetings and goodbyes get topics of their own, but are not what a meeting is about.
  const least = (0.4 * sum(stretches.map(({ words }) => words))) / stretches.length;
  const leads = new Map<Stretch, Subject>();
  for (const stretch of stretches
    .filter((one) => one.announced || one.words >= least)
    .sort((a, b) => worth(b) - worth(a))) {
    const fresh = subjectsIn(stretch)
      .slice(0, 4)
      .filter((subject) => !subject.isPassing && ![...leads.values()].some((other) => overlap(subject, other)));
    // One common word, such as "clients", says little of a whole topic.
    const lead = stretch.announced ?? fresh.slice(0, 2).find(({ name }) => /[ \d\p{Lu}]/u.test(name)) ?? fresh[0];
    if (lead && leads.size < most) leads.set(stretch, lead);
    if (leads.size === most) break;
  }
  return distinct(
    stretches.flatMap((stretch) => leads.get(stretch) ?? []),
    most,
  );
}

/** For each of some siblings, the subjects that tell it from the others. One that holds several topics names them. */
export function subjectsOfSiblings(spans: readonly Span[], topics: readonly Span[], reading: Reading): Subject[][] {
  const stretches = spans.map((span) => stretchOf(span, reading));
  const announcedNames = new Set(stretches.map(({ announced }) => announced?.name));
  const named: Subject[][] = [];
  for (const stretch of stretches) {
    const inside = topicsIn(stretch.span, topics);
    const leads =
      inside.length > 1
        ? leadsOf(
            inside.map((topic) => stretchOf(topic, reading)),
            5,
          )
        : [];
    if (leads.length > 1) {
      named.push(leads);
      continue;
    }
    const taken = ([] as Subject[]).concat(...named.slice(-4));
    const ranked = subjectsIn(stretch)
      .filter(({ name }) => stretch.announced || !announcedNames.has(name))
      .map((subject) => (taken.some(({ terms }) => areEqual(terms, subject.terms)) ? halved(subject) : subject))
      .sort((a, b) => b.score - a.score);
    const best = ranked.filter(
      ({ score, isPassing }) => score >= LEAST_SHARE * at(ranked, 0).score && (!isPassing || at(ranked, 0).isPassing),
    );
    const { announced } = stretch;
    if (!announced)
      named.push(best.slice(0, !reading.isLoose && best.slice(0, 2).every(({ terms }) => terms.length === 1) ? 3 : 2));
    else if (!best.length || (inside.length && !reading.isLoose)) named.push([announced]);
    // A topic's first part is also named for what that part holds, and so is one in loose talk, which strays.
    else named.push(distinct([announced, ...best.filter((subject) => !overlap(subject, announced))], 2));
  }
  return named;
}

/** A few words at either end of a long meeting are its greetings or its goodbyes, whatever nouns they hold. */
export function isBookend({ sentences, words, announced, reading }: Stretch): boolean {
  const isShort = words <= Math.min(BOOKEND.words, BOOKEND.share * (reading.wordsBefore.at(-1) ?? 0));
  const isAtEdge = sentences[0]?.index === 0 || sentences.at(-1) === reading.sentences.at(-1);
  return isShort && isAtEdge && !announced && !reading.utterances[sentences[0]?.utterance ?? -1]?.channel;
}

export function headlineOf(subjects: readonly Subject[], span: Span, reading: Reading): string {
  const prose = proseOf(reading.cues);
  const stretch = stretchOf(span, reading);
  const { sentences, words } = stretch;
  const bookend = isBookend(stretch) && (sentences[0]?.index ? prose.closing : prose.opening);
  const [lead] = subjects;
  // In loose talk, what people mention while they wait to begin is no subject.
  const isBusiness = lead && !lead.isPassing && (!reading.isLoose || /\d/.test(lead.name));
  if (bookend) return clip(isBusiness ? `${bookend}: ${lead.name}` : bookend, headlineCharacters);
  for (let count = subjects.length; count > 0; count--) {
    const headline = prose.list(subjects.slice(0, count).map(({ name }) => name));
    if (headline.length <= headlineCharacters || count === 1) return clip(capitalised(headline), headlineCharacters);
  }
  if ((words > 25 || !sentences.length) && prose.smallTalk) return prose.smallTalk;
  const longest = sentences.reduce((best, { said }) => (said.length > best.length ? said : best), '');
  return clip(capitalised(unstopped(longest)) || at(reading.utterances, span.first).text.slice(0, 400), 60) || '…';
}

/** The same headlines, with a number after each that has come before. */
export function numbered(headlines: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return headlines.map((headline) => {
    const count = (seen.get(headline.toLowerCase()) ?? 0) + 1;
    seen.set(headline.toLowerCase(), count);
    return count > 1 ? `${clip(headline, headlineCharacters - 8)} (${count})` : headline;
  });
}
