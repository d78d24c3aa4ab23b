import { groupBy, type LaidOut, namesByInitials } from '@gistree/core';
import { isEnglishVerb, isInDictionary, pattern } from '@gistree/core/language';

/** A task as it was written, parted into who is to do it and what. */
export interface Owned {
  owner: string | null;
  task: string;
}

export interface People {
  /** Those whom some words name, in full, if the words are only names. `isSubject` says that "will" or "to" follows. */
  named(words: string, isSubject?: boolean): string | undefined;
  /** The same, if all of them are known to have been there. */
  present(words: string): string | undefined;
}

const GROUP = pattern`^(?:[\w'’-]+ ){0,4}(?:teams?|group|community|members|attendees|participants|committee|board|staff|
  champions?|editors?|chairs?|secretary|treasurer|volunteers|contributors|moderators|maintainers)(?: \([^()]*\))?$|^(?:all(?: (?!to\b|will\b)\w+){0,2}|every(?:one|body))$`;
const NAME = /^\p{Lu}[\p{L}'’.-]*(?: (?:(?:de|del|da|van|von|der|bin|al) )*\p{Lu}[\p{L}'’.-]*){0,3}$/u;
const BETWEEN_NAMES = /,? (?:and|&|und|et|и) |, | ?[/+] ?/;
/** How far down a list of attendees may stand. */
const TOP_CHARACTERS = 6000;

const ATTENDEES =
  /^[#*\s]{0,9}(?:attendees|participants|present|invited|in attendance)\b.*(?:(?<=[\ns:* ]|\bpresent)\s+[^#\s].*)?(?:\r?\n *[^#\s].*){0,60}/im;
const keyOf = (name: string): string => name.replaceAll('_', ' ').toLowerCase();

/** Names by their spellings, and by first names. A first name that two people share has no one name. */
function spellingsOf(all: readonly string[]): [key: string, name: string | undefined][] {
  const names = [...new Set(all)];
  const byFirst = [...groupBy(names, (name) => keyOf(name).split(' ')[0] ?? '')];
  return [
    ...byFirst.map(([first, [one, other]]): [string, string | undefined] => [first, other ? undefined : one]),
    ...names.map((name): [string, string] => [keyOf(name), name]),
  ];
}

export function peopleOf({ text, utterances }: LaidOut): People {
  const attendees =
    ATTENDEES.exec(text.slice(0, TOP_CHARACTERS))?.[0].match(/\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+/gu) ?? [];
  const initials = namesByInitials(text);
  const speakers = [...utterances.flatMap(({ speaker }) => speaker ?? []), ...initials.values()];
  const known = new Map([...spellingsOf(attendees), ...spellingsOf(speakers)]);
  for (const [letters, [one = '', other]] of groupBy(new Set(attendees), (name) => name.replace(/\P{Lu}/gu, ''))) {
    if (!other && !initials.has(letters)) initials.set(letters, one);
  }
  const small = new Set(text.match(/(?<=\s)\p{Ll}{3,30}(?=[\s,.])/gu));
  const isWord = (word: string): boolean => isInDictionary(word.toLowerCase()) || small.has(word.toLowerCase());

  function presentAs(written: string): string | undefined {
    const name = written.replace(/^@/, '');
    if (initials.has(name)) return initials.get(name);
    const isKnown = known.has(keyOf(name)) && (name !== written || /^\P{Ll}/u.test(name) || !isInDictionary(name));
    return isKnown ? (known.get(keyOf(name)) ?? name) : undefined;
  }

  function strangerIn(name: string, isSubject: boolean): string | undefined {
    if (/^@[\w.-]+$/.test(name)) return name.slice(1);
    const words = name.split(' ');
    const [first = ''] = words;
    if (GROUP.test(name)) return words.length > 1 && isOrder(first) ? undefined : name;
    if (!NAME.test(name) || first === 'The') return undefined;
    // "Benchmarking:" and "Akash Console:" are subjects, but few besides people are said to be going to do something.
    const isName = isSubject
      ? !isWord(first) || (words.length > 1 && !isOrder(first))
      : !words.some((word) => isWord(word) || /(?:ing|ics)$|\p{Lu}{2}/u.test(word));
    return isName ? name : undefined;
  }

  function allOf(words: string, find: (name: string) => string | undefined): string | undefined {
    if (words.length > 100) return undefined;
    const names = words.replace(/:$/, '').trim().split(BETWEEN_NAMES).map(find);
    if (!names.every(Boolean)) return undefined;
    return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names[0];
  }

  return {
    present: (words) => allOf(words, presentAs),
    named: (words, isSubject = false) => {
      const hasCompany = words.split(BETWEEN_NAMES, 8).some(presentAs);
      return allOf(words, (name) => presentAs(name) ?? strangerIn(name, isSubject || hasCompany));
    },
  };
}

const isOrder = (word: string): boolean =>
  isEnglishVerb(word.toLowerCase()) && !/^(?:core|design|support|product|project|test|release)$/i.test(word);

const SUBJECT = /^(.{1,100}?) (?:will|shall|should|(?:is |are |needs? |agree[ds] |volunteered )?to) (?!be )(?=\p{L})/u;
const ENCOURAGED = /^(.{1,100}?) (?:is |are )?(?:encouraged|asked|invited) to /;
const LEADING = /^(?:\[([^[\]]{1,100})\]:?|(@[\w.-]+):?|([^:]{1,100}?)(?::| [-–—])) +(?=\S)/;
const TRAILING =
  /(?: ?[([](?:(?:owner|by|assigned to):? )?([^()[\]]{1,100})[)\]]|[.,;]? (?:[-–—]|owner:|assigned to|(?=@)) ?([^–—:]{1,60}?))\.?$/i;
const LONGEST_TASK = 3000;

function bySubject(text: string, find: (words: string) => string | undefined): Owned | undefined {
  const [opening, subject = ''] = ENCOURAGED.exec(text) ?? SUBJECT.exec(text) ?? [];
  const owner = find(subject);
  return opening && owner ? { owner, task: text.slice(opening.length) } : undefined;
}

/** "Ana will …" among conclusions is a task, if Ana was there. */
export const promiseIn = (text: string, people: People): Owned | undefined => bySubject(text, people.present);

export function ownerIn(text: string, people: People): Owned {
  const asSubject = (words: string): string | undefined => people.named(words, true);
  const [label = '', ...names] = LEADING.exec(text) ?? [];
  const [labelled, rest] = [names.find(Boolean) ?? '', text.slice(label.length)];
  const afterLabel = label ? bySubject(rest, asSubject) : undefined;
  if (afterLabel && !people.present(labelled)) return { ...afterLabel, task: `${labelled}: ${afterLabel.task}` };
  const owner = people.named(labelled, /^[[@]/.test(label));
  if (owner) return { owner, task: rest.replace(/^(?:to|will) /, '') };
  const owned = beforeVerb(text, people) ?? bySubject(text, asSubject) ?? atEnd(text, people);
  return owned ?? { owner: null, task: text };
}

function atEnd(text: string, people: People): Owned | undefined {
  const match = text.length < LONGEST_TASK ? TRAILING.exec(text) : null;
  const names = match?.[1] ?? match?.[2] ?? '';
  const owner = /owner|assigned|@/i.test(match?.[0] ?? '') ? people.named(names, true) : people.present(names);
  return match && owner ? { owner, task: text.slice(0, match.index) } : undefined;
}

/** "Ana Ruiz continue the tests": the "to" was left out. */
function beforeVerb(text: string, people: People): Owned | undefined {
  const words = text.split(' ');
  for (const length of [3, 2, 1]) {
    const subject = words.slice(0, length).join(' ');
    const owner = people.present(subject) ?? (GROUP.test(subject) ? people.named(subject) : undefined);
    const verb = words[length]?.toLowerCase() ?? '';
    if (owner && isEnglishVerb(verb) && !/^(?:will|need)$/.test(verb))
      return { owner, task: words.slice(length).join(' ') };
  }
  return undefined;
}
