import { groupBy, lettersOf, outcomeIn } from '@gistree/core';
import type { Speech } from '../format.ts';
import { isField, labelOf, shapeOf } from './labels.ts';

// In a scribed meeting one person types what the others say, as `ana: …`, and goes on with `... `.

const APPOINTMENT = /^scribe(?:nick)?(?:: ?|\+ ?)(\S*)$/i;
const CONTINUATION = /^(?:\.{2,}|…)\s*/;

/** `Ana_Ruiz_(Acme)` is Ana Ruiz. */
const nameOf = (nick: string): string =>
  nick
    .replaceAll('_', ' ')
    .replace(/^.*\/\/ /, '')
    .replace(/(?<=.) ?[(,].*/, '')
    .trim() || nick;

const keyOf = (name: string): string => lettersOf(name).toLowerCase();

/** How a scribe may shorten a name, the surest way first. */
function spellingsOf(name: string): string[] {
  const parts = name.split(' ').map(keyOf).filter(Boolean);
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  return [keyOf(name), first, last, first.charAt(0) + last, first + last.charAt(0), first.charAt(0) + last.charAt(0)];
}

/** Gives the one person present whom a nick or a scribe's label can mean, by their fullest name. */
function peopleAmong(nicks: readonly string[]): (label: string) => string | undefined {
  const known = new Map<string, string>();
  const names = [...new Set(nicks.map(nameOf))].sort((a, b) => Number(/^\p{Ll}/u.test(a)) - Number(/^\p{Ll}/u.test(b)));
  const full = [
    ...groupBy(
      names.filter((name) => / \S{2}/.test(name)),
      keyOf,
    ).values(),
  ].map(([name = '']) => name);
  const spelt = full.map((name) => ({ name, spellings: spellingsOf(name) }));
  spelt[0]?.spellings.forEach((_, way) => {
    for (const [key, [one, other]] of groupBy(spelt, ({ spellings }) => spellings[way] ?? '')) {
      if (one && !other && !known.has(key)) known.set(key, one.name);
    }
  });
  for (const name of names) if (!known.has(keyOf(name))) known.set(keyOf(name), name);
  return (label) => known.get(keyOf(nameOf(label)));
}

/** Gives what scribes typed to those who said it. `commands` are the log's lines such as `present+` and `scribe+`. */
export function creditScribed(messages: readonly Speech[], commands: readonly Speech[]): Speech[] {
  const personOf = peopleAmong([...commands, ...messages].flatMap(({ speaker }) => speaker ?? []));
  const typistOf = ({ speaker }: Speech): string => personOf(speaker ?? '') ?? speaker ?? '';
  const scribes = new Set(
    commands.flatMap((command) => {
      const named = APPOINTMENT.exec(command.text)?.[1];
      return named === undefined ? [] : named ? (personOf(named) ?? []) : typistOf(command);
    }),
  );
  const lines = messages.map((message) => {
    const label = message.channel || outcomeIn(message.text) ? undefined : labelOf(message.text);
    const known = label?.rest ? personOf(label.name) : undefined;
    const mayBeName = label?.rest && !isField(label.name) && /^\p{L}[\p{L}\d_.-]*(?: \p{Lu}\S*)?$/u.test(label.name);
    const person = known ?? (mayBeName && shapeOf(label.name) !== 'clause' ? nameOf(label.name) : undefined);
    return {
      message,
      typist: typistOf(message),
      person,
      rest: label?.rest ?? '',
      goesOn: CONTINUATION.test(message.text),
    };
  });

  const credited = new Map<Speech, Speech>();
  for (const [typist, own] of groupBy(lines, (line) => line.typist)) {
    const labelled = own.filter(({ person }) => person);
    // Scribes are not always appointed, and someone stands in whenever the scribe speaks.
    const isScribe = scribes.has(typist) || (labelled.length >= 8 && labelled.length >= own.length / 3);
    const standsIn = labelled.filter(({ person = '' }) => scribes.has(person)).length > 2;
    let speaking: string | undefined;
    own.forEach(({ message, person, rest, goesOn }, index) => {
      const isScribed = person && (isScribe || own[index + 1]?.goesOn || (standsIn && scribes.has(person)));
      if (isScribed) speaking = person;
      else if (!goesOn && !isScribe) speaking = undefined;
      if (isScribed) credited.set(message, { ...message, speaker: person, text: rest });
      else if (goesOn && speaking)
        credited.set(message, { ...message, speaker: speaking, text: message.text.replace(CONTINUATION, '') });
      else if (isScribe && outcomeIn(message.text))
        credited.set(message, { ...message, speaker: null, channel: 'notes' });
      else if (message.speaker) credited.set(message, { ...message, speaker: typist });
    });
  }
  return messages.map((message) => credited.get(message) ?? message);
}
