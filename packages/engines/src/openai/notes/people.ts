import { countWords } from '@gistree/core';
import { type Quotes, wordsOf } from './quotes.ts';

/** These are said in every meeting, and name no one. */
const NOBODY =
  /^(?:i|me|we|us|you|he|she|they|it|the|all|(?:some|any|every|no) ?(?:one|body)|none|null|unknown|tbd|(?:the )?(?:team|group))$/;

const LONGEST_NAME_WORDS = 5;

/** Someone who spoke, by their label, or who was named, as the transcript spells it. Anyone else is null. */
export function personOf(claimed: string | null, speakers: readonly string[], quotes: Quotes): string | null {
  if (claimed === null) return null;
  if (speakers.includes(claimed)) return claimed;
  const name = wordsOf(claimed).join(' ');
  if (!name || NOBODY.test(name)) return null;
  const labels = speakers.map((label) => ({ label, words: wordsOf(label).join(' ') }));
  const same = labels.find(({ words }) => words === name);
  if (same) return same.label;
  // "Ann" is Ann Lee, unless Ann Roy is there too.
  const [only, another] = labels.filter(({ words }) => ` ${words} `.includes(` ${name} `));
  if (only && !another) return only.label;
  if (countWords(claimed) > LONGEST_NAME_WORDS) return null;
  // A name has a capital, wherever the transcript uses them.
  const isName = ({ spelling, line }: ReturnType<Quotes['mentions']>[number]): boolean =>
    /\p{Lu}/u.test(spelling) || !/\p{Ll}/u.test(spelling) || !/\p{Lu}/u.test(line.text);
  return quotes.mentions(claimed).find(isName)?.spelling ?? null;
}
