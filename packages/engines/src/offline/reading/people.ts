import { speakersOf, type Utterance } from '@gistree/core';
import type { Word } from '@gistree/core/language';

const TITLES = /^(?:(?:mr|mrs|ms|mme|dr|prof|rt|right|hon|sir)\.? )+/i;
/** Labels and speech may spell one name with and without its accents. */
const unaccented = (name: string): string =>
  /[\u00c0-\u017f]/.test(name) ? name.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : name;
const CAPITAL = /^\p{Lu}\p{Ll}/u;

/** The people in a meeting, and what they are called aloud. */
export interface People {
  speakers: string[];
  /** Whoever takes the most turns. */
  chair: string | null;
  /** Whether a word is part of some speaker's name. */
  isName(word: Word): boolean;
  /** The one speaker who is meant by a full name, a first name or a surname. */
  find(name: string): string | undefined;
}

/** A speaker's label without what follows the name: a party, a company, pronouns. */
export const shortName = (label: string): string => label.replace(/(?<=\S) *(?:\(| \| ).*/s, '').slice(0, 80);

export function peopleOf(utterances: readonly Utterance[], isTalk: (index: number) => boolean): People {
  const speakers = speakersOf(utterances);
  // Null for a name that several share.
  const called = new Map<string, string | null>();
  for (const speaker of speakers) {
    const full = unaccented(shortName(speaker).replace(TITLES, '').toLowerCase());
    for (const name of new Set([full, ...full.split(/[ ,]+/).filter((part) => part.length > 1 && part !== 'the')])) {
      called.set(name, called.has(name) ? null : speaker);
    }
  }
  const turns = new Map<string | null, number>();
  let chair: string | null = null;
  const talk = utterances.filter((_, index) => isTalk(index));
  talk.forEach(({ speaker }, index) => {
    if (speaker === talk[index - 1]?.speaker) return;
    // Whoever opens the meeting has a head start.
    turns.set(speaker, (turns.get(speaker) ?? 0) + (speaker === talk[0]?.speaker ? 1.25 : 1));
    if ((turns.get(speaker) ?? 0) > (turns.get(chair) ?? 0)) chair = speaker;
  });
  return {
    speakers,
    chair,
    isName: (word) => word.isCased && called.has(unaccented(word.lower).replace(/'s$/, '')),
    find: (name) => called.get(unaccented(name.replace(TITLES, '').toLowerCase())) ?? undefined,
  };
}

/** The name by which a sentence calls on somebody ("Tom, …", "…, Tom?"), with its place among the words. */
export function vocativeOf(
  words: readonly Word[],
  people: People,
): { name: string; isSpeaker: boolean; end: number } | null {
  for (let [from, to] = [0, 1]; to <= words.length; to++) {
    const [word, next] = [words[to - 1] as Word, words[to]];
    const callsAtStart =
      to === 1 && (next?.kind === 'auxiliary' || next?.lower === 'please') && words[2]?.kind !== 'verb';
    if (next && word.mark !== ',' && !callsAtStart) continue;
    if (to - from <= 3) {
      const name = words
        .slice(from, to)
        .map(({ bare }) => bare)
        .join(' ');
      const speaker = people.find(name);
      if (speaker) return { name: speaker, isSpeaker: true, end: to };
      const isStranger = to - from === 1 && word.kind === 'noun' && CAPITAL.test(name) && words.length > 1;
      if (isStranger && !callsAtStart) return { name, isSpeaker: false, end: to };
    }
    if (!callsAtStart) from = to;
  }
  return null;
}
