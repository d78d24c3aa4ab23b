import { ITEM_KINDS, joinFindings, type MeetingNotes, type Outline, type Transcript } from '@gistree/core';
import { speechOf } from '@gistree/core/language';
import { entriesOf } from './entries.ts';
import { itemsOf, placesOf } from './items.ts';
import { mergeWritten } from './merge.ts';
import { peopleOf } from './owners.ts';

const ONLY_WRITTEN =
  "Only the items that were written down are listed: the engine does not know this meeting's language.";

/** Any engine's notes, with the decisions and tasks that people wrote down. Code reads those, so no engine can miss one. */
export function withWrittenItems(
  notes: MeetingNotes,
  transcript: Transcript,
  topics: Outline['topics'],
  day: string | null,
): MeetingNotes {
  const entries = entriesOf(transcript, transcript.source.format === 'irc');
  if (!entries.length) return notes;
  const written = itemsOf(entries, { people: peopleOf(transcript), topics, day });
  if (!notes.findings && ITEM_KINDS.every((kind) => !written[kind].length)) return notes;
  const { lexicon } = speechOf(transcript.utterances);
  return {
    ...notes,
    findings: mergeWritten(written, notes.findings ?? joinFindings([]), placesOf(entries), topics, lexicon),
    warnings: notes.findings ? notes.warnings : [...notes.warnings, ONLY_WRITTEN],
  };
}
