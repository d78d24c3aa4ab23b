import { countWords, ITEM_KINDS, lettersOf, MAX_UTTERANCE_WORDS, type MeetingRecord, piecesOf } from '@gistree/core';
import { isQuoted } from '../meetings/assemble.ts';

/** Names every way in which a record breaks its own rules, or disagrees with the text of its tree. */
export function* checkRecord(record: MeetingRecord, text: string | null): Generator<string> {
  const { topics, utterances, offsets } = record;
  const long = utterances.findIndex((utterance) => countWords(utterance.text) > MAX_UTTERANCE_WORDS);
  if (long >= 0) yield `utterance ${long} has over ${MAX_UTTERANCE_WORDS} words`;
  const inOrder = topics.every(
    ({ first, last }, index) => first === (topics[index - 1]?.last ?? -1) + 1 && last >= first,
  );
  if (!inOrder || topics.at(-1)?.last !== utterances.length - 1)
    yield 'the topics do not cover the utterances in order';
  if ((record.status === 'partial') !== (record.gaps.length > 0 || record.cutShort === true))
    yield 'the status disagrees with the gaps';
  for (const item of ITEM_KINDS.flatMap((kind) => [...record[kind]])) {
    const quotes = [...item.evidence, ...('answer' in item && item.answer ? piecesOf(item.answer) : [])];
    if (!quotes.every((evidence) => isQuoted(utterances, evidence))) yield `${item.id} has a quote that was not said`;
  }
  if (text === null) return;
  // A plain file may have markup inside its speech, so letters are compared, not strings.
  const stray = utterances.findIndex((utterance, index) => {
    const stretch = text.slice(offsets[index], offsets[index + 1]);
    if (stretch.includes(utterance.text)) return false;
    const letters = lettersOf(stretch);
    let position = 0;
    for (const letter of lettersOf(utterance.text)) {
      position = letters.indexOf(letter, position) + 1;
      if (!position) return true;
    }
    return false;
  });
  if (stray >= 0) yield `utterance ${stray} is not in the tree's bodies`;
}
