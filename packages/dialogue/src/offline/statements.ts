import { countWords, splitSentences } from '@gistree/core';
import { CONTRAST, PREAMBLE, type Stance, stanceOf, stanceOfLabel, TURNING } from './cues.ts';
import { type Passage, passagesOf, plainText } from './passages.ts';

export interface Statement {
  stance: Stance | undefined;
  /** The agent's words without markup, after the title that they stand under. */
  text: string;
  /** Statements about one point share this. */
  group: number;
}

const CEREMONY =
  /no further dissent|^(?:thanks?|thank you|благодаря)[^,;]*$|^(?:what do you think|thoughts|(?:do|can) (?:you|we) agree|agreed|any (?:\w+ )?(?:objections|concerns)|does (?:this|that) (?:address|resolve|work).*|какво мислиш)\?/i;
/** Where one sentence proposes two things, which may fare differently. */
const SECOND_PROPOSAL = /,? and (?=(?:we|that we) )|(?<= for [^,]{3,40}),? and (?=(?:[\w-]+ ){1,3}for )/;

const isAgreeing = (stance: Stance | undefined): boolean =>
  stance === 'accept' || stance === 'nod' || stance === 'resolve';

const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}(?!\p{L}*(?:[\p{Lu}_\d]|\.\w))/u, (letter) => letter.toUpperCase());

/** A sentence is parted where it turns, as in "I accept A, but B is too slow", if its parts do different things. */
function clausesOf(sentence: string): string[] {
  const parts = sentence.split(CONTRAST);
  const stances = parts.map(stanceOf);
  const differ = isAgreeing(stances[0]) || new Set(stances.filter(Boolean)).size > 1;
  // The condition in "If you add retries, I will accept" governs the whole sentence.
  return differ && !/^(?:if|once|when|ако|щом) /i.test(sentence) ? parts : [sentence];
}

/** Under "Concerns", "we should add retries" is a concern; under "Agreed", "this removes the risk" is not one. */
function yieldsToLayout(own: Stance | undefined, implied: Stance, words: string): boolean {
  if (!own) return true;
  return implied !== 'ask' && (own === 'propose' || (own === 'object' && !/\b(?:i|my|still|not)\b/i.test(words)));
}

function statementsIn({ text, title, implied, group }: Passage): Statement[] {
  const statements: Statement[] = [];
  let previous: Stance | undefined;
  for (const clause of splitSentences(plainText(text)).flatMap((sentence) => clausesOf(sentence.trim()))) {
    // A label such as "Dissent:" may also open a sentence inside a paragraph.
    const [labelled = '', label = ''] = /^(\p{L}+(?: \p{L}+| #?\d+)?): (?=\S)/u.exec(clause) ?? [];
    const told = /^(?:I|We) /.test(label) ? undefined : stanceOfLabel(label);
    const sentence = told || /^round \d/i.test(label) ? clause.slice(labelled.length) : clause;
    const words = sentence.replace(TURNING, '');
    const onlyLeadsIn = words.endsWith(':') && countWords(words) < 14;
    if (!/\p{L}/u.test(words) || CEREMONY.test(words) || onlyLeadsIn) continue;
    const own = stanceOf(words) ?? (words !== sentence && isAgreeing(previous) ? 'object' : undefined);
    // The layout speaks of the first thing said, or of what follows a mere "Good point".
    const isFirst = !statements.length || (previous === 'nod' && implied === 'propose');
    const layout = told ?? (isFirst ? implied : undefined);
    const stance = layout && yieldsToLayout(own, layout, words) ? layout : own;
    for (const part of stance === 'propose' ? words.split(SECOND_PROPOSAL) : [words]) {
      const bare = stance === 'propose' ? part.replace(PREAMBLE, '') : part;
      const said = capitalised(countWords(bare) > 2 ? bare : part);
      statements.push({ stance, text: title ? `${title}: ${said}` : said, group });
    }
    previous = stance;
  }
  return statements;
}

/** What an agent says in a message, clause by clause, with the stance that its words or its layout give each. */
export const statementsOf = (content: string): Statement[] => passagesOf(content).flatMap(statementsIn);
