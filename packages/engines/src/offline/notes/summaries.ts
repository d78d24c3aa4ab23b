import { at, clip, firstSentences, groupBy, type Outline, type Span, sum, TREE_RULES } from '@gistree/core';
import { memoised } from '@gistree/core/language';
import { proseOf } from '../cues/index.ts';
import { shortName } from '../reading/people.ts';
import { capitalised, type Reading, unstopped } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { headlineOf, isBookend, leadsOf, subjectsOfSiblings } from './headlines.ts';
import { keySentences } from './key-sentences.ts';
import { type Stretch, stretchOf, subjectsIn } from './stretch.ts';
import type { Subject } from './subjects.ts';

const LONGEST_SENTENCE = 400;
const MOST_LEADS = 6;
/** A recorded call says more in an hour than halting talk or a report of speeches does. */
const ROOM = { call: 68, other: 47 };

/** How many words a meeting's paragraphs get: in a call, about 80 for 500 spoken, and 300 for an hour's 8,000. */
function roomFor(words: number, { style, utterances }: Reading): number {
  const isCall = style !== 'verbatim' && utterances.some(({ start }) => start !== null);
  return ROOM[isCall ? 'call' : 'other'] * Math.log2(1 + words / 400);
}

/** Transcribers put spaces inside quotation marks, and a sentence may hold only one of a pair. */
const withPairedQuotes = (text: string): string =>
  !text.includes('"')
    ? text
    : text.split('"').length % 2
      ? text.replace(/" (.*?) "/g, '"$1"')
      : text.replace(/ ?" ?/g, ' ').trim();

/** A sentence as it can be printed: with a capital and a stop, and without a preface, or a tail such as "right?". */
export function polished({ text, said, mark }: Pick<Sentence, 'text' | 'said' | 'mark'>, { cues }: Reading): string {
  const whole = unstopped(cues ? (text || said).replace(cues.talk.preface, '') : text || said);
  // The pattern is slow, and a tail is short.
  const body = cues ? whole.slice(0, -60) + whole.slice(-60).replace(cues.talk.tail, '') : whole;
  const asks = mark === '?' && body === whole;
  const written = cues?.talk.spoken.reduce((text, [form, proper]) => text.replace(form, proper), body) ?? body;
  const stop = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(body.slice(-2)) ? '。？' : '.?';
  const line = clip(capitalised(withPairedQuotes(written)), LONGEST_SENTENCE);
  return /…$|\p{sc=Thai}$|[.?!]["”»]$/u.test(line.slice(-2)) ? line : line + stop.charAt(Number(asks));
}

/** A sentence that is chosen for a leaf is often chosen again for its topic, and for each node above it. */
const printed = memoised((_: Reading) => new Map<Sentence, string>());

/** Some sentences in the order in which they were said. The last of each speaker's run carries the name. */
function narrated(chosen: { sentence: Sentence; stretch: Stretch }[]): string[] {
  return chosen
    .toSorted((a, b) => a.sentence.utterance - b.sentence.utterance || a.sentence.index - b.sentence.index)
    .map(({ sentence, stretch }, index, all) => {
      const known = printed(stretch.reading);
      const text = known.get(sentence) ?? polished(sentence, stretch.reading);
      known.set(sentence, text);
      const { speaker } = sentence;
      if (speaker === null || all[index + 1]?.sentence.speaker === speaker) return text;
      return text.replace(/[.?。？]?$/, (stop) => ` (${shortName(speaker)})${stop || '.'}`);
    });
}

function listed(subjects: readonly Subject[], { cues }: Reading): string {
  const prose = proseOf(cues);
  return prose.list(subjects.map(({ name, definite }) => (definite ? prose.definite(name) : name)));
}

/** Within the tree's limit. */
function joined(sentences: string[], { span, reading, sentences: said }: Stretch): string {
  if (!sentences.length) {
    const { text } = at(reading.utterances, span.first);
    return (!said.length && proseOf(reading.cues).nothing) || firstSentences(clip(text.slice(0, 1000), 200), 1) || '…';
  }
  return firstSentences(sentences.map(capitalised).join(' '), TREE_RULES.sentences);
}

/** For a leaf or a topic: its key sentences. */
export function summaryOf(span: Span, reading: Reading): string {
  const stretch = stretchOf(span, reading);
  const sentences = stretch.words > 600 ? 4 : stretch.words > 150 ? 3 : 2;
  return joined(narrated(keySentences([stretch], { sentences })), stretch);
}

/** For an inner node: a sentence that names every child's subject, then the key sentences of its leaves. */
export function summaryOfParts(
  span: Span,
  leaves: readonly Span[],
  subjects: readonly Subject[][],
  reading: Reading,
): string {
  const names = new Set<string>();
  const leads = subjects.flatMap((own) => {
    const fresh = own.filter(({ terms }) => !names.has(terms.join())).slice(0, subjects.length > 3 ? 1 : 2);
    for (const { terms } of fresh) names.add(terms.join());
    return fresh;
  });
  const opening = leads.length ? [proseOf(reading.cues).covers(listed(leads, reading))] : [];
  const stretches = talkAmong(
    leaves.map((leaf) => stretchOf(leaf, reading)),
    reading,
  );
  const key = keySentences(stretches, { sentences: TREE_RULES.sentences - 1 });
  return joined([...opening, ...narrated(key)], stretchOf(span, reading));
}

/** Chat and written notes only speak for themselves where nobody talks. */
function talkAmong(stretches: Stretch[], reading: Reading): Stretch[] {
  const talk = stretches.filter((stretch) => stretch.reading === reading && stretch.words);
  return talk.length ? talk : stretches;
}

/** What the meeting was about, and then a paragraph on each of its main topics, in order. */
export function summaryOfMeeting(whole: Span, topics: Outline['topics'], reading: Reading): string {
  const prose = proseOf(reading.cues);
  const all = topics.map((topic) => stretchOf(topic, reading));
  const talk = talkAmong(all, reading);
  const business = talk.filter((stretch) => topics[all.indexOf(stretch)]?.title || !isBookend(stretch));
  const stretches = business.length ? business : talk;
  const chosen = groupBy(
    keySentences(stretches, { words: roomFor(sum(stretches.map(({ words }) => words)), reading) }),
    ({ stretch }) => stretch,
  );
  const subjects = subjectsOfSiblings(topics, topics, reading);
  const parts = topics.flatMap(({ title, ...span }, index) => {
    const [own, text] = [at(subjects, index), narrated(chosen.get(at(all, index)) ?? []).join(' ')];
    const isNamed = stretches.length > 1 && own.some(({ isPassing }) => !isPassing);
    return text ? { title, label: title ?? (isNamed ? headlineOf(own, span, reading) : null), text } : [];
  });

  // The headings that people wrote name a meeting's business better than any phrase of its talk.
  const headings = parts.flatMap(({ title }) => title?.replace(/^\d[\d.]*[.)]? /, '') ?? []).slice(0, MOST_LEADS);
  const leads = stretches.length > 1 ? leadsOf(stretches, MOST_LEADS) : [];
  const main = leads.length > 1 ? leads : subjectsIn(stretchOf(whole, reading)).slice(0, 3);
  const about = headings.length > 1 ? prose.list(headings.map((heading) => `“${heading}”`)) : listed(main, reading);
  const paragraphs = parts.map(({ label, text }) => (label ? `${label}: ${text}` : text));
  return (
    [...(about ? [capitalised(prose.about(about))] : []), ...paragraphs].join('\n\n') ||
    joined([], stretchOf(whole, reading))
  );
}
