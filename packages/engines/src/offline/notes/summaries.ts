import { at, clip, firstSentences, type Span, TREE_RULES, UNSPACED } from '@gistree/core';
import { proseOf } from '../cues/index.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { shortName } from '../reading/people.ts';
import { capitalised, type Reading, unstopped } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { insideSentence } from '../reading/spellings.ts';
import { leadsOf } from './headlines.ts';
import { keySentences, opensWithClause, qualityOf } from './key-sentences.ts';
import { type Stretch, stretchOf } from './stretch.ts';
import type { Subject } from './subjects.ts';

const LONGEST_SENTENCE = 320;
/** The meeting's summary names at most this many topics, and quotes about this many words. */
const [MOST_LEADS, SUMMARY_WORDS] = [7, 140];

/** Transcribers put spaces inside quotation marks, and a sentence may hold only one of a pair. */
const withPairedQuotes = (text: string): string =>
  text.split('"').length % 2 ? text.replace(/" (.*?) "/g, '"$1"') : text.replace(/ ?" ?/g, ' ').trim();

/** A sentence as it can be printed: with a capital and a stop, and without a tail such as "right?". */
export function polished({ text, said, mark }: Pick<Sentence, 'text' | 'said' | 'mark'>, { cues }: Reading): string {
  const whole = unstopped(text || said);
  const body = cues ? whole.replace(cues.talk.tail, '') : whole;
  const asks = mark === '?' && body === whole;
  const stop = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(body) ? '。？' : '.?';
  const line = clip(capitalised(withPairedQuotes(body)), LONGEST_SENTENCE);
  return /…$|\p{sc=Thai}$|[.?!]["”»]$/u.test(line) ? line : line + stop.charAt(Number(asks));
}

/** A sentence with its speaker: reported where that needs no change of person, and otherwise quoted. */
function attributed(sentence: Sentence, previous: Sentence | undefined, reading: Reading): string {
  const text = polished(sentence, reading);
  if (sentence.speaker === null) return text;
  const prose = proseOf(reading.cues);
  const [speaker, again] = [shortName(sentence.speaker), previous?.speaker === sentence.speaker];
  const [first] = sentence.words;
  const opensClause =
    first &&
    /^(?:determiner|noun|either|adjective|number|vague|subject)$/.test(first.kind) &&
    text.endsWith('.') &&
    opensWithClause(sentence.words) &&
    fluencyOf(sentence, reading) > 0.7;
  const spelling = opensClause && insideSentence(first, reading);
  const inner = spelling && text.replace(/^[\p{L}\p{N}]/u, spelling.charAt(0));
  return (inner && prose.report?.(speaker, inner, again)) || prose.quote(speaker, text, again);
}

const narrated = (sentences: Sentence[], reading: Reading): string[] =>
  sentences
    .toSorted((a, b) => a.index - b.index)
    .map((sentence, index, all) => attributed(sentence, all[index - 1], reading));

function listed(subjects: readonly Subject[], { cues }: Reading): string {
  const prose = proseOf(cues);
  return prose.list(subjects.map(({ name, definite }) => (definite ? prose.definite(name) : name)));
}

/** Within the tree's limit. Sentences are only counted where one could hide in another, because counting is slow. */
function joined(sentences: string[], span: Span, { utterances }: Reading): string {
  const text = sentences.map(capitalised).join(' ') || clip(at(utterances, span.first).text.slice(0, 1000), 200) || '…';
  const isPlain =
    sentences.length && !UNSPACED.test(text) && sentences.every((one) => !/\p{Sentence_Terminal}.../u.test(one));
  return isPlain ? text : firstSentences(text, TREE_RULES.sentences);
}

/** For a leaf or a topic: its key sentences. */
export function summaryOf(span: Span, reading: Reading): string {
  const stretch = stretchOf(span, reading);
  const key = keySentences(stretch, stretch.words > 600 ? 4 : stretch.words > 150 ? 3 : 2, reading);
  return joined(narrated(key, reading), span, reading);
}

/** For an inner node: a sentence that names every child's subject, then the key sentence of each of the longest. */
export function summaryOfParts(
  span: Span,
  parts: readonly Span[],
  subjects: readonly Subject[][],
  reading: Reading,
): string {
  const names = new Set<string>();
  const leads = subjects.flatMap((own) => {
    const fresh = own.filter(({ terms }) => !names.has(terms.join())).slice(0, parts.length > 3 ? 1 : 2);
    for (const { terms } of fresh) names.add(terms.join());
    return fresh;
  });
  const longest = parts
    .map((part) => stretchOf(part, reading))
    .sort((a, b) => b.words - a.words)
    .slice(0, TREE_RULES.sentences - 1);
  const key = new Set(longest.flatMap((stretch) => keySentences(stretch, 1, reading)));
  const opening = leads.length ? [proseOf(reading.cues).covers(listed(leads, reading))] : [];
  return joined([...opening, ...narrated([...key], reading)], span, reading);
}

/** What the meeting was about, and then the key sentences of its main topics. */
export function summaryOfMeeting(whole: Span, topics: readonly Span[], reading: Reading): string {
  const prose = proseOf(reading.cues);
  const all = stretchOf(whole, reading);
  const stretches = topics.map((topic) => stretchOf(topic, reading));
  const leads = stretches.length > 1 ? leadsOf(stretches, MOST_LEADS) : [];
  // Where people announced their topics, the agenda says best what the meeting was about.
  const hasAgenda = leads.length > 1 && 2 * stretches.filter(({ announced }) => announced).length >= stretches.length;
  // One word, such as "functions", says little of a whole meeting.
  const telling = all.subjects.toSorted((a, b) => b.score * b.terms.length ** 0.7 - a.score * a.terms.length ** 0.7);
  const main = hasAgenda ? leads : telling.slice(0, 3);
  const others = leads.filter(
    ({ terms }) => !main.some((subject) => terms.every((term) => subject.terms.includes(term))),
  );
  const opening = [
    ...(main.length ? [prose.about(listed(main, reading))] : []),
    ...(others.length > 1 ? [prose.discussed(listed(others, reading))] : []),
  ];

  const central = new Set([...all.subjects, ...leads].flatMap(({ terms }) => terms));
  const candidates = stretches.flatMap((stretch: Stretch, topic) =>
    keySentences(stretch, 4, reading).map((sentence, rank) => ({
      sentence,
      topic,
      worth:
        (stretch.words ** 0.5 *
          qualityOf(sentence, reading) ** 0.7 *
          (sentence.words.some(({ term }) => central.has(term)) ? 1 : 0.5)) /
        (rank + 1) ** 1.2,
    })),
  );
  let room = Math.min(SUMMARY_WORDS, 30 + all.words / 6);
  const chosen = candidates
    .sort((a, b) => b.worth - a.worth)
    .filter(({ sentence }) => {
      const fits = room > 0;
      room -= sentence.words.length + 4;
      return fits;
    });
  const body = chosen
    .sort((a, b) => a.sentence.index - b.sentence.index)
    .map(({ sentence, topic }, index) => {
      const { announced } = at(stretches, topic);
      const opens =
        announced && stretches.length > 1 && chosen[index - 1]?.topic !== topic && sentence.speaker !== null;
      return capitalised(
        (opens ? (prose.regarding?.(listed([announced], reading)) ?? '') : '') +
          attributed(sentence, chosen[index - 1]?.topic === topic ? chosen[index - 1]?.sentence : undefined, reading),
      );
    });
  const half = body.length > 5 ? Math.ceil(body.length / 2) : body.length;
  const paragraphs = [opening, body.slice(0, half), body.slice(half)].filter(({ length }) => length);
  return paragraphs.map((sentences) => sentences.map(capitalised).join(' ')).join('\n\n') || joined([], whole, reading);
}
