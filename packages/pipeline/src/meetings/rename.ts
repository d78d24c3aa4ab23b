import { type Finding, type MeetingNotes, type Note, namesOf, type Utterance } from '@gistree/core';

const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** A label such as "A" or "0" is also an ordinary word, so it is renamed in fields but not in sentences. */
const isDistinctive = (label: string): boolean => label.length > 2 && /\p{L}/u.test(label);

/** Renames and merges speakers in what an engine wrote. Speech and quotes stay as they were said. */
export function renameSpeakers(
  notes: MeetingNotes,
  utterances: Utterance[],
  speakers: Record<string, string>,
): { notes: MeetingNotes; utterances: Utterance[] } {
  const labels = [...new Set(utterances.flatMap(({ speaker }) => speaker ?? []))];
  const names = new Map(Object.entries(speakers));
  if (!labels.some((label) => names.has(label))) return { notes, utterances };

  // Prose has a label's name alone.
  const inProse = new Map([
    ...[...namesOf(labels)].map(([label, short]) => [short, names.get(label) ?? short] as const),
    ...names,
  ]);
  // Every known name is matched, the longest first, so that "Ann" is not renamed inside "Ann Lee".
  const known = [...new Set([...labels, ...namesOf(labels).values(), ...names.values()])]
    .filter(isDistinctive)
    .sort((a, b) => b.length - a.length);
  const mention = new RegExp(
    `(?<![\\p{L}\\p{N}])(?:${known.map(escapePattern).join('|') || '(?!)'})(?![\\p{L}\\p{N}])`,
    'gu',
  );
  const name = (label: string | null): string | null => label && (names.get(label) ?? label);
  const prose = (text: string): string => text.replace(mention, (label) => inProse.get(label) ?? label);
  const note = ({ headline, summary }: Note): Note => ({ headline: prose(headline), summary: prose(summary) });
  const item = <Found extends Finding>(found: Found): Found => ({ ...found, text: prose(found.text) });

  const { findings } = notes;
  return {
    utterances: utterances.map((utterance) => ({ ...utterance, speaker: name(utterance.speaker) })),
    notes: {
      ...notes,
      summary: prose(notes.summary),
      nodes: Object.fromEntries(Object.entries(notes.nodes).map(([path, value]) => [path, note(value)])),
      topics: notes.topics.map(note),
      findings: findings && {
        actionItems: findings.actionItems.map((found) => ({ ...item(found), assignee: name(found.assignee) })),
        decisions: findings.decisions.map((found) => ({
          ...item(found),
          decidedBy: name(found.decidedBy),
          rationale: found.rationale && prose(found.rationale),
        })),
        questions: findings.questions.map((found) => ({
          ...item(found),
          askedBy: name(found.askedBy),
          answer: found.answer?.text ? { ...found.answer, text: prose(found.answer.text) } : found.answer,
        })),
        ideas: findings.ideas.map(item),
      },
    },
  };
}
