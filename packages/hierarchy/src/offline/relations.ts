// Who is under whom, by the words of one sentence.
import { at } from '@gistree/core';
import { pattern } from '@gistree/core/language';
import { splitList } from '../items.ts';
import type { HierarchyType } from '../schema.ts';

const BE = '(?:is|are)(?: (?:all|both|also|further|in turn|directly))*';
const RANKED =
  '(?:kind|type|form|sort|class|subclass|species|genus|family|order|group|subgroup|branch|subtype|breed|variety|member)(?:e?s)?';

/** Verbs that relate two entities, and on which side of each the parent stands. */
export const RELATIONS: [parent: 'before' | 'after', type: HierarchyType, verb: RegExp][] = [
  [
    'after',
    'authority',
    pattern`\b(?:(?:reports?|answers?) (?:directly )?(?:in)?to|works? (?:under|for)|${BE} (?:(?:managed|led|headed|supervised|overseen|run|directed|chaired) by|(?:accountable|subordinate|responsible|answerable) to|under)
      |(?:е|са) (?:пряко )?подчинен[аои]? на|(?:е|са) (?:на|под) (?:пряко )?(?:подчинение|ръководството) на|се (?:подчиняват?|отчитат?) (?:пряко )?(?:на|пред)|(?:докладват?|отговарят?) (?:пряко |директно )?(?:на|пред)|се (?:ръковод(?:и|ят)|управляват?|оглавяват?) от)\b`,
  ],
  [
    'after',
    'inclusion',
    pattern`\b(?:${BE} (?:an? )?(?:(?:parts?|subsets?|divisions?|departments?|components?|units?) of|(?:included|contained|located) in|within|inside)|belongs? to|falls? under
      |(?:е|са) част от|принадлеж(?:и|ат) (?:на|към)|спадат? към|влизат? в(?: състава на)?|се отнасят? към)\b`,
  ],
  ['after', 'taxonomic', pattern`\b(?:${BE} (?:an? )?${RANKED} (?:of|in)|(?:е|са) (?:под)?вид(?:ове)?)\b`],
  ['after', 'importance', pattern`\b(?:${BE} less important than|ranks? below|(?:е|са) по-маловаж[а-я]+ от)\b`],
  [
    'before',
    'importance',
    pattern`\b(?:${BE} more important than|matters? more than|ranks? above|outranks?|takes? (?:priority|precedence) over|(?:е|са) по-важ[а-я]+ от)\b`,
  ],
  [
    'before',
    'authority',
    pattern`\b(?:manages|supervises|oversees|leads|heads|directs|runs|commands|oversee|supervise|manage|${BE} (?:in charge of|responsible for|the (?:boss|manager|head|supervisor) of|above)
      |ръковод(?:и|ят)|управляват?|оглавяват?|контролират?|отговарят? за|(?:е|са) (?:началник|ръководител)и? на)\b`,
  ],
  [
    'before',
    'inclusion',
    pattern`\b(?:includes?|contains?|comprises?|encompass(?:es)?|consists? of|${BE} (?:made up of|composed of|(?:(?:sub)?divided|split|grouped|organi[sz]ed|classified) into)|(?:divides?|splits?) into|has|have
      |включват?|съдържат?|обхващат?|се състо(?:и|ят) от|се (?:дел(?:и|ят)|разделят?|подразделят?) на|имат?)\b`,
  ],
];
export const VERB = new RegExp(RELATIONS.map(([, , verb]) => `(${verb.source})`).join('|'), 'g');
/** "Under A are B and C", and its like, are turned into "A manages B and C". */
const INVERTED: [RegExp, string][] = [
  [/^(?:Under|Below|Reporting to) (.+?),? (?:are|is|there are|come|sit) (.+)$/, '$1 manages $2'],
  [/^На (.+?) (?:са|е|се) (?:пряко )?(?:подчинен[аои]?|подчиняват?|отчитат?) (.+)$/, '$1 ръководи $2'],
  [/^Под (.+?) (?:са|е|стоят|стои) (.+)$/, '$1 ръководи $2'],
  [/^Начело на (.+?) (?:е|стои) (.+)$/, '$1 се ръководи от $2'],
];
/** "Dogs are mammals" classifies, but among people "Ann is a teacher" does not. */
export const IS_A = /^([^,]+?(?:, [^,]+?)*) (?:are (?:all |both )?(?=(?:\w+ )?\w+s\.?$)|is an? (?=\w+\.?$))/;
const ADVERBS =
  /(?: (?:all|both|each|also|directly|in turn|then|който|всички|също|пряко|от своя страна))+$|^(?:also|both|all|directly|in turn|пряко|също) /gi;
const RELATIVE = /^(.*?),? (?:(?:each|all|both) of )?(?:who|whom|which|that|ко[йяеи]то)$/i;
const NEXT_CLAUSE = /^(.+)(?:, (?:and|while|whereas|but|а|и|докато)|;| while| whereas) (.+)$/;
const PRONOUN = /^(?:he|she|it|they|той|тя|то|те)$/i;
const NEGATED = /(?:\bnot|n't|\bnever|no longer|(?:^| )не)$/i;
const LEADING = /(?:led|headed|run|chaired|directed|managed) by|^(?:leads|heads|runs|directs)$|оглавява|се ръковод/;
export const ARROW = / *(?:->|→|=>| > ) */;

/** "Animals include:" names "Animals". */
export function withoutVerb(text: string): string {
  const last = [...text.matchAll(VERB)].at(-1);
  const isAtEnd =
    last?.index && /^(?: the following)?(?: [\p{L}\d]+){0,2}:$/u.test(text.slice(last.index + last[0].length));
  return isAtEnd ? text.slice(0, last.index).trim() : text;
}

export interface Relation {
  parent: string;
  child: string;
  type?: HierarchyType;
  /** The child was named after the verb, where "and" may be inside a name. */
  isList: boolean;
  /** The parent is at the head of the child, as a person is of a team. */
  isLeading?: boolean;
  /** Of the child. */
  caption?: string;
}

/** The relations in one sentence, whose clauses may share a subject or hang on each other. */
export function relationsIn(sentence: string, earlier: { subject: string }): Relation[] {
  const text = INVERTED.reduce(
    (said, [form, plainly]) => said.replace(form, plainly),
    sentence.trim().replace(/[.!;]+$/, ''),
  );
  if (text.includes('?')) return [];
  if (ARROW.test(text)) {
    const path = text.split(ARROW);
    return path.slice(1).map((child, index) => ({ parent: at(path, index), child, isList: true }));
  }
  // After "the" or a comma, a word such as "leads" or "heads" is a noun.
  const verbs = [...text.matchAll(VERB)].filter(({ index, 0: verb }) => {
    const isNoun =
      /^(?:leads|heads|runs|commands)$/.test(verb) &&
      (/\b(?:the|team|tech|department|two|three)\s$/.test(text.slice(0, index)) ||
        /^(?:$|,| (?:and|of|report|answer|are)\b)/.test(text.slice(index + verb.length)));
    return index > 0 && !isNoun;
  });
  let subject = text.slice(0, verbs[0]?.index).trim();
  return verbs.flatMap((verb, place): Relation[] => {
    const [side, type] = at(RELATIONS, verb.slice(1).findIndex(Boolean));
    const tail = text
      .slice(verb.index + verb[0].length, verbs[place + 1]?.index)
      .replace(ADVERBS, '')
      .trim()
      .replace(ADVERBS, '');
    const [isLast, own] = [place === verbs.length - 1, subject.replace(ADVERBS, '')];
    const [relative, shared] = [RELATIVE.exec(tail), /^(.*?)(?:,? (?:and|but|и)|,)$/.exec(tail)];
    const clause = NEXT_CLAUSE.exec(tail) ?? /^(.+)(?:,| and| и) (.+)$/.exec(tail);
    const object = isLast ? tail : (relative?.[1] ?? shared?.[1] ?? clause?.[1] ?? tail);
    subject = relative ? (splitList(object).at(-1) ?? '') : shared ? own : (clause?.[2] ?? '');
    earlier.subject = PRONOUN.test(own) ? earlier.subject : own;
    const isVague = /^(?:has|have|имат?)$/.test(verb[0]) && !/[:,]| (?:and|и) /.test(object);
    if (!earlier.subject || !object || NEGATED.test(own) || /^no\b/.test(object) || isVague) return [];
    // "A and B report to C" names two, and "Research and Development reports to C" one.
    const isSingular =
      /^(?:is|has|е|\w+s)(?: |$)/.test(verb[0]) || (/[а-я]/.test(verb[0]) && !/[ая]т(?: |$)|^са /.test(verb[0]));
    const subjects = isSingular ? [earlier.subject] : splitList(earlier.subject);
    const listed = object.replace(
      /^[^:]*: *|^(?:two|three|four|five|six|два|две|три|четири|пет) [^,]+(?:,| [–—-]) (?=.* (?:and|и) )|^.*?,? (?:such as|namely|including|като) /,
      '',
    );
    const isLeading = LEADING.test(verb[0]);
    if (side === 'before') return subjects.map((parent) => ({ parent, child: listed, type, isList: true, isLeading }));
    const parents =
      /^both |\b(?:and|и) (?:to|the|на) /.test(text.slice(verb.index + verb[0].length).trim()) ||
      !/ of | на | по /.test(listed)
        ? splitList(listed)
        : [listed];
    return subjects.flatMap((child) => parents.map((parent) => ({ parent, child, type, isList: false, isLeading })));
  });
}
