import { at } from '@gistree/core';
import { namingsAt } from '../../packages/engines/src/offline/notes/in-hand.ts';
import { type Naming, usualNameOf } from '../../packages/engines/src/offline/notes/names.ts';
import { namingsOf } from '../../packages/engines/src/offline/notes/subjects.ts';
import { type Reading, readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import { findTopics } from '../../packages/tree/src/topics/index.ts';
import type { Labelled } from './corpus.ts';
import { marksOf } from './marks.ts';
import { type Entry, entriesOf } from './references.ts';
import type { Example } from './regression.ts';

/** The same for "DevNets 4", "devnet-4" and "DevNet4". */
const plain = (text: string): string =>
  ` ${(
    text
      .toLowerCase()
      .replaceAll('zero', '0')
      .match(/\p{L}+|\d+/gu) ?? []
  )
    .map((word) => word.replace(/s$/, ''))
    .join(' ')} `;

/** A phrase is a good name if the call's own notes on that moment use it. One word says less than several. */
function examplesOf(namings: Naming[], entries: Entry[], reading: Reading): Example[] {
  const notes = entries.map(({ text }) => plain(text)).join('');
  return namings.map(({ mentions, features, usage }) => {
    const worth = usage.commonWord ? 0.2 : usage.word ? 0.4 : 1;
    const label = notes.includes(plain(usualNameOf(mentions, reading))) ? worth : 0;
    return { features: { ...features, ...usage }, label, weight: 1 };
  });
}

/** What to learn from about naming a topic, and the subject of an item. */
export function namingExamples(meeting: Labelled): { subjects: Example[]; inHand: Example[] } {
  if (!meeting.reference) return { subjects: [], inHand: [] };
  const { utterances } = meeting.transcript;
  const reading = readingOf(utterances);
  const items = [...entriesOf(meeting, 'actionItems'), ...entriesOf(meeting, 'decisions')];
  const all = [...items, ...entriesOf(meeting, 'summary')];
  const timeOf = ({ utterance }: { utterance: number }): number | null => at(utterances, utterance).start;
  const subjects = findTopics(utterances).spans.flatMap((span) => {
    const sentences = reading.within(span);
    const entries = all.filter(({ isNear }) => sentences.slice(3, -3).some((one) => isNear(timeOf(one))));
    return entries.length ? examplesOf(namingsOf(sentences, reading), entries, reading) : [];
  });
  const inHand = [...marksOf(meeting)].flatMap(([sentence, letters]) => {
    const entries = /[AD]/i.test(letters) ? items.filter(({ isNear }) => isNear(timeOf(sentence))) : [];
    return entries.length ? examplesOf(namingsAt(sentence, reading), entries, reading) : [];
  });
  return { subjects, inHand };
}
