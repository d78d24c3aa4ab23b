import { countWords, nameIn } from '@gistree/core';
import { type Quotes, wordsOf } from './quotes.ts';

/** These are said in every meeting, and name no one. */
const NOBODY =
  /^(?:i|me|we|us|you|he|she|they|it|its|this|his|hers|ours|yours|others|the|all|(?:all|some|one) of (?:us|you)|(?:some|any|every|no) ?(?:one|body)|none|null|unknown|tbd|(?:the )?(?:team|group))$/;

const LONGEST_NAME_WORDS = 5;

/** Someone who took part, by their label, or a person or group that was named, as the transcript spells it. Anyone else is null. */
export function personOf(given: string | null, names: ReadonlyMap<string, string>, quotes: Quotes): string | null {
  if (given === null) return null;
  if (names.has(given)) return given;
  const claimed = given.replace(/ \((chat|notes)\)$/, '');
  const wanted = wordsOf(claimed).join(' ');
  if (!wanted || NOBODY.test(wanted)) return null;
  const people = [...names].map(([label, name]) => ({ label, words: wordsOf(nameIn(name)).join(' ') }));
  const same = people.find(({ label }) => wordsOf(label).join(' ') === wanted);
  if (same) return same.label;
  // "Ann" is Ann Lee, unless Ann Roy is there too. "Acme" is not "Jay | Acme".
  const exact = people.filter(({ words }) => words === wanted);
  const [only, another] = exact.length ? exact : people.filter(({ words }) => ` ${words} `.includes(` ${wanted} `));
  if (only && !another) return only.label;
  if (countWords(claimed) > LONGEST_NAME_WORDS) return null;
  // A name has a capital, wherever the transcript uses them: "Mark" is not the verb. A group needs none.
  const isGroup = countWords(claimed) > 1 || /s$/.test(wanted);
  const isName = ({ spelling, line }: ReturnType<Quotes['mentions']>[number]): boolean =>
    isGroup || /\p{Lu}/u.test(spelling) || !/\p{Ll}/u.test(spelling) || !/\p{Lu}/u.test(line.text);
  const mentions = [claimed, claimed.replace(/^the /i, '')].flatMap((words) => quotes.mentions(words));
  return mentions.find(isName)?.spelling ?? null;
}
