// A subject's story: in each meeting, the few passages that say most of it, and the items that belong to it.
import { at, countWords, type MeetingRecord, plural, type Span, sum } from '@gistree/core';
import { pattern } from '@gistree/core/language';
import type { TrackedItem } from '@gistree/search/schema';
import { isClear } from '@gistree/search/tracking';
import { hasCompanion, type Mentions, namesRival, nearnessOf } from './discussion.ts';
import { type Entry, kindLead, type Pen, pageOf, withoutTwins, words } from './page.ts';
import type { Excerpt, History, Page } from './schema.ts';

const [FEWEST_WORDS, MOST_WORDS, PASSAGE_CHARACTERS] = [35, 70, 600];
const MOST_NAMING = 3;
/** A longer discussion gets more of the passages that settle something. */
const [FEWEST_OUTCOMES, MOST_OUTCOMES, UTTERANCES_FOR_AN_OUTCOME] = [2, 5, 35];

const OUTCOME = pattern`\b(?:
  (?:we|i)(?:'ve| have)? (?:all |just |also )?(?:decided|agreed|resolved|voted)|(?:decision|consensus|agreement|conclusion|(?<!my… |my )plan) (?:is|was|here)(?! if| whether)|(?:have|there's|is) (?:a |an |rough |general )?(?:consensus|agreement)
  |(?:no|any) (?:objections?|pushback|opposition)|(?:nobody|no one|anyone) (?:here |is |really )*(?:object|oppos|against|disagree)\w*|unanimous\w*|(?:made|taken) (?:a|the) decision|(?:looks|sounds|seems) like we(?:'ll| will|'re going| agree)|(?:is|was|been|it) (?:approved|rejected|accepted|declined|agreed|carried|settled)
  |(?:let's|we(?:'ll| will| should| can|'re going to| are going to|'re gonna))(?: (?:just|then|also|not|probably|definitely))* (?:go (?:with|ahead|for)|keep|include|add|drop|remove|merge|ship|stick|leave|target|adopt|move forward|do (?:it|that|this))
  |(?:continue|take|move|resolve|decide) (?:it|this|that|these|the)(?: \w+)? (?:async\w*|offline)|(?:defer|postpone|table|park) (?:it|this|that)
)\b`;
/** Less than an outcome, and often all that a call has of one. */
const STANCE = pattern`\b(?:we should|make (?:a|the) decision|(?:would|'d|strongly) prefer|i (?:can|will) (?:just |also )?(?:raise|make|open|add|implement|write)|will (?:need|have) to be|(?:the|my) (?:proposal|suggestion|recommendation) is)\b`;
/** "Lower the limit to 64" says more than any opinion of it. */
const FIGURE = pattern`\b(?:set|lower|raise|reduce|increase|cut|cap|limit|extend|shorten) (?:\S+ ){1,5}(?:to|at) (?:\S+ ){0,3}[$€£]?\d`;
const NEWS = pattern`\b(?:propos\w+|will|'ll|going to|needs?|should|target\w*|includ\w+|ready|merged|approv\w+|block\w+|because|problem|issue)\b`;

/** One speaker's words from an utterance on, back to the start of its sentence. */
function spanAt({ utterances }: MeetingRecord, index: number): Span {
  const { speaker, channel } = at(utterances, index);
  const span = { first: index, last: index };
  const ends = (place: number): boolean => /[.!?。]["”)]?\s*$/.test(at(utterances, place).text);
  let count = countWords(at(utterances, index).text);
  const takes = (place: number): boolean => {
    const other = utterances[place];
    if (!other || channel || other.speaker !== speaker || other.channel) return false;
    if (count + countWords(other.text) > MOST_WORDS) return false;
    count += countWords(other.text);
    return true;
  };
  while (span.first > 0 && count < FEWEST_WORDS && !ends(span.first - 1) && takes(span.first - 1)) span.first--;
  while ((count < FEWEST_WORDS || !ends(span.last)) && takes(span.last + 1)) span.last++;
  return span;
}

type Passage = Omit<Excerpt, 'link' | 'file'>;

/** `named` has the ids of the items that name the subject. */
export function storyIn(
  found: Mentions,
  companions: readonly string[],
  all: readonly TrackedItem[],
  named: ReadonlySet<string>,
): { passages: Passage[]; items: TrackedItem[] } {
  const [{ record, mentions, subject }, nearness] = [found, nearnessOf(found, companions)];
  // In a short meeting the subject changes with every sentence.
  const isNear = (utterance: number): boolean =>
    mentions.includes(utterance) || (record.topics.length > 1 && nearness.has(utterance));
  const groundsOf = ({ id }: TrackedItem): number[] =>
    [...record.actionItems, ...record.decisions]
      .find((one) => one.id === id)
      ?.evidence.map(({ utterance }) => utterance) ?? [];
  // Unless a model worded it, an item's text may name the subject only because its topic's title does.
  const items = all.filter((item) => {
    if (!['action', 'decision'].includes(item.kind)) return false;
    const grounds = groundsOf(item);
    const isTrusted = isClear(item) && (!!record.model || isNear(item.utterance));
    if (named.has(item.id) && (isTrusted || grounds.some((one) => mentions.includes(one)))) return true;
    if (!isNear(item.utterance) || grounds.some((one) => namesRival(subject, at(record.utterances, one).text)))
      return false;
    const isClose = isClear(item) && (nearness.get(item.utterance) ?? 0) > 0.5;
    return isClose || grounds.some((one) => hasCompanion(record, one, companions));
  });
  const candidates = [...nearness].flatMap(([index, near]) => {
    const { text, channel } = at(record.utterances, index);
    const isPlain = mentions.includes(index) || OUTCOME.test(text) || FIGURE.test(text);
    if (!isNear(index) || !(isPlain || STANCE.test(text))) return [];
    if (!mentions.includes(index) && namesRival(subject, text.slice(0, OUTCOME.exec(text)?.index))) return [];
    const { first, last } = spanAt(record, index);
    const isOnTopic = record.utterances
      .slice(first, last + 1)
      .some((_, offset) => hasCompanion(record, first + offset, companions));
    if (!isPlain && !isOnTopic) return [];
    const own = record.utterances.slice(first, last + 1);
    const [{ speaker, start: time }, quote] = [at(own, 0), own.map((one) => one.text).join(' ')];
    const [isOutcome, names] = [OUTCOME.test(quote), mentions.some((one) => one >= first && one <= last)];
    const score = sum([
      near + Number(isOutcome) + (isOnTopic ? 0.5 : 0) + (FIGURE.test(quote) ? 1 : NEWS.test(quote) ? 0.5 : 0),
      Math.min(1, countWords(quote) / FEWEST_WORDS),
      index === mentions.find((one) => !at(record.utterances, one).channel) ? 0.7 : 0,
      channel === 'chat' && !isOutcome ? -1 : 0,
    ]);
    const passage: Passage = { utterance: first, last, speaker, time, channel: channel ?? 'talk', quote, isOutcome };
    return [{ passage, index, names, score }];
  });
  const outcomes = Math.min(MOST_OUTCOMES, FEWEST_OUTCOMES + Math.floor(nearness.size / UTTERANCES_FOR_AN_OUTCOME));
  const chosen: typeof candidates = [];
  for (const next of candidates.sort((a, b) => b.score - a.score)) {
    const { utterance, last } = next.passage;
    // Where the subject is named, an item must also have the words that lead up to that.
    const needed = next.names ? [utterance, next.index, Math.min(last, utterance + 1)] : [next.index];
    const isTold = items.some((item) => needed.every((one) => groundsOf(item).includes(one)));
    const overlaps = chosen.some(({ passage }) => passage.utterance <= last && passage.last >= utterance);
    const room = (next.names ? MOST_NAMING : outcomes) - chosen.filter(({ names }) => names === next.names).length;
    if (!isTold && !overlaps && room > 0) chosen.push(next);
  }
  return { passages: chosen.map(({ passage }) => passage).sort((a, b) => a.utterance - b.utterance), items };
}

export function historyPage(history: Omit<History, keyof Page>, maxTokens: number, pen: Pen): Page {
  const { subject, suggestion, entries, total, isCapped } = history;
  const lines = entries.flatMap((entry): Entry[] => {
    const { sessionId, passages, items, isPartial } = entry;
    const headings = [`${pen.title(entry)}${isPartial ? ' (PARTIAL)' : ''}`];
    const told = withoutTwins(items).map((item) => {
      return { utterance: item.utterance, text: pen.item(item, kindLead(item)), worth: isClear(item) ? 3 : 1 };
    });
    const said = passages.map((passage) => {
      const isCut = passage.channel === 'talk' && /[\p{L}\p{N},]$/u.test(passage.quote);
      const quote = isCut ? `${passage.quote.replace(/,$/, '')}…` : passage.quote;
      const text = `- ${passage.channel === 'talk' ? '' : `In the ${passage.channel}: `}${pen.quote({ ...passage, quote, sessionId }, PASSAGE_CHARACTERS)}`;
      return { utterance: passage.utterance, text, worth: passage.isOutcome ? 2 : 1 };
    });
    // Each meeting gets its best line before any gets its second.
    return [...told, ...said]
      .sort((a, b) => b.worth - a.worth)
      .map((line, rank) => ({ ...line, headings, rank: rank - line.worth / 10 }))
      .sort((a, b) => a.utterance - b.utterance);
  });
  const remarks = [
    suggestion && `Spelled as ${words(suggestion)}.`,
    total ? `It came up in ${plural(total, 'meeting')}.` : 'No meeting has these words.',
    total > entries.length && `These are the ${entries.length} that say most of it.`,
    isCapped && 'It is so common that older meetings were not looked at.',
  ];
  const top = `# History: ${words(subject)}\n\n${remarks.filter(Boolean).join(' ')}`;
  return pageOf(top, lines, maxTokens, 'Ask for a shorter period, one series or more tokens.');
}
