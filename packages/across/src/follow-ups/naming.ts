// Whether a later clause is about the same thing as an item.
import { at } from '@gistree/core';
import { type Clause, isFormOf } from './clauses.ts';
import { headOf, type Phrase, phrasesIn, type Subject, termsOf } from './subjects.ts';

/**
 * For "send the March fuel invoice to the drivers": "the invoice" is the `same`, "the fuel" is `a part` of its name, and
 * "the drivers" is `a detail`. "The April invoice" is `another`, and "the invoice to the cleaners" has `other details`.
 */
export type Naming = 'same' | 'a part' | 'a detail' | 'other details' | 'another' | 'absent';

const differ = (a: string[], b: string[]): boolean =>
  a.some((one) => !b.includes(one)) && b.some((one) => !a.includes(one));

/** The item's own verb names nothing, in whatever form. */
export const phrasesFor = ({ verb }: Subject, { words, terms }: Clause): Phrase[] =>
  phrasesIn({
    words,
    terms: words.map(({ lower }, index) => {
      const isVerb =
        verb && isFormOf(verb, lower) && !/^(?:determiner|noun|either|adjective)$/.test(words[index - 1]?.kind ?? '');
      return isVerb ? null : (terms[index] ?? null);
    }),
  });

export function namingOf(subject: Subject, clause: Clause): Naming {
  const [thing, head, known] = [at(subject.phrases, 0), headOf(subject), termsOf(subject)];
  const phrases = phrasesFor(subject, clause);
  const addedIn = ({ terms }: Phrase): string[] => terms.filter((term) => !known.includes(term));
  const isSame = (phrase: Phrase): boolean => {
    const [{ terms, figures }, added] = [phrase, addedIn(phrase)];
    const hasAll = thing.terms.every((term) => terms.includes(term));
    // "The rota template" is no rota.
    const isOtherHead = added.includes(at(terms, terms.length - 1));
    return !isOtherHead && (hasAll || !added.length) && !differ(figures, thing.figures);
  };
  const naming = phrases.filter(({ terms }) => terms.includes(head));
  const familiar = phrases.filter((phrase) => phrase.terms.length && !addedIn(phrase).length);
  const part = familiar.find(({ terms }) => terms.some((term) => thing.terms.includes(term)));
  const found = naming.length ? naming.find(isSame) : (part ?? familiar[0]);
  if (!found) return naming.length ? 'another' : 'absent';
  const clashes = (detail: Phrase): boolean => {
    const rivals = phrases.filter((phrase) => phrase !== found && detail.after && phrase.after === detail.after);
    const agrees = ({ terms, figures }: Phrase): boolean =>
      !differ(terms, detail.terms) && !differ(figures, detail.figures);
    const isSaid = detail.terms.some((term) => clause.terms.includes(term));
    return (
      rivals.length > 0 && !rivals.some(agrees) && !(isSaid && found.terms.some((term) => detail.terms.includes(term)))
    );
  };
  if (subject.phrases.slice(1).some(clashes)) return naming.length ? 'other details' : 'another';
  // In "I sent the menu to the drivers" and "I wrote a page of the guide", the thing is the menu, and the page.
  const before = phrases.slice(0, phrases.indexOf(found)).filter((phrase) => !phrase.after && addedIn(phrase).length);
  const isBelow = naming.length ? /^(?:of|for)$/.test(found.after ?? '') && found.after !== thing.after : !!found.after;
  if (isBelow && before.length) return 'absent';
  if (naming.length) return 'same';
  return part ? 'a part' : 'a detail';
}

/** It names something that the item does not. */
export function namesMore(subject: Subject, clause: Clause): boolean {
  const known = termsOf(subject);
  return phrasesFor(subject, clause).some(({ terms, after }) => !after && terms.some((term) => !known.includes(term)));
}
