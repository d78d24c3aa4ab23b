import { at, countWords, groupBy, plural, splitSentences } from '@gistree/core';
import { pattern } from '@gistree/core/language';
import { quoted, type Tree } from '../draft.ts';
import { Graph, keyOf } from '../graph.ts';
import type { HierarchyType } from '../schema.ts';
import { itemOf, splitList } from './items.ts';
import type { Line } from './lines.ts';
import { capitalised, typeOfWords } from './vocabulary.ts';

const BE = '(?:is|are)(?: (?:all|both|also|further|in turn|directly))*';
const RANKED =
  '(?:kind|type|form|sort|class|subclass|species|genus|family|order|group|subgroup|branch|subtype|breed|variety|member)(?:e?s)?';

/** Verbs that relate two entities, and on which side of each the parent stands. */
const RELATIONS: [parent: 'before' | 'after', type: HierarchyType, verb: RegExp][] = [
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
const VERB = new RegExp(RELATIONS.map(([, , verb]) => `(${verb.source})`).join('|'), 'g');
/** "Under A are B and C", and its like, are turned into "A manages B and C". */
const INVERTED: [RegExp, string][] = [
  [/^(?:Under|Below|Reporting to) (.+?),? (?:are|is|there are|come|sit) (.+)$/, '$1 manages $2'],
  [/^На (.+?) (?:са|е|се) (?:пряко )?(?:подчинен[аои]?|подчиняват?|отчитат?) (.+)$/, '$1 ръководи $2'],
  [/^Под (.+?) (?:са|е|стоят|стои) (.+)$/, '$1 ръководи $2'],
  [/^Начело на (.+?) (?:е|стои) (.+)$/, '$1 се ръководи от $2'],
];
/** "Dogs are mammals" classifies, but among people "Ann is a teacher" does not. */
const IS_A = /^([^,]+?(?:, [^,]+?)*) (?:are (?:all |both )?(?=(?:\w+ )?\w+s\.?$)|is an? (?=\w+\.?$))/;
const ADVERBS =
  /(?: (?:all|both|each|also|directly|in turn|then|който|всички|също|пряко|от своя страна))+$|^(?:also|both|all|directly|in turn|пряко|също) /gi;
const RELATIVE = /^(.*?),? (?:(?:each|all|both) of )?(?:who|whom|which|that|ко[йяеи]то)$/i;
const NEXT_CLAUSE = /^(.+)(?:, (?:and|while|whereas|but|а|и|докато)|;| while| whereas) (.+)$/;
const PRONOUN = /^(?:he|she|it|they|той|тя|то|те)$/i;
const NEGATED = /(?:\bnot|n't|\bnever|no longer|(?:^| )не)$/i;
const ARROW = / *(?:->|→|=>| > ) */;

/** "Animals include:" names "Animals". */
export function withoutVerb(text: string): string {
  const last = [...text.matchAll(VERB)].at(-1);
  const isAtEnd =
    last?.index && /^(?: the following)?(?: [\p{L}\d]+){0,2}:$/u.test(text.slice(last.index + last[0].length));
  return isAtEnd ? text.slice(0, last.index).trim() : text;
}

interface Relation {
  parent: string;
  child: string;
  type?: HierarchyType;
  /** The child was named after the verb, where "and" may be inside a name. */
  isList: boolean;
}

/** The relations in one sentence, whose clauses may share a subject or hang on each other. */
function relationsIn(sentence: string, earlier: { subject: string }): Relation[] {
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
    if (side === 'before') return subjects.map((parent) => ({ parent, child: listed, type, isList: true }));
    const parents =
      /^both |\b(?:and|и) (?:to|the|на) /.test(text.slice(verb.index + verb[0].length).trim()) ||
      !/ of | на | по /.test(listed)
        ? splitList(listed)
        : [listed];
    return subjects.flatMap((child) => parents.map((parent) => ({ parent, child, type, isList: false })));
  });
}

/** Bulgarian's definite endings, where they cannot be mistaken. */
const ARTICLES: [RegExp, string][] = [
  [/(?<=\p{L}{3})ът(?!\p{L})/gu, ''],
  [/(?<=\p{L}{3}и)те(?!\p{L})/gu, ''],
  [/(?<=ище|ия|ство|ние)т[ао](?!\p{L})/gu, ''],
  [/(?<=(?:ск|шк|рш)и)ят?(?= )/g, ''],
  [/(?<=\p{L}{2}[вкдлрст])ният?(?= )/gu, 'ен'],
  [/(?<=\p{L}{2}(?:ск|н)[ао])т[ао](?= )/gu, ''],
];
/** Among posts, the short article is safe to drop too: "касиера" is a cashier, though "техника" may be equipment. */
const ARTICLES_OF_POSTS: [RegExp, string][] = [
  [/(?<=тор|[^хио]ник|иер|ьор|жър|ист|ент|ант|чик|лог|домакин|кмет|декан|шеф|инженер)а(?!\p{L})/gu, ''],
  [/(?<=\p{L}{2}(?:тел|тар|кар))ят?(?!\p{L})/gu, ''],
];

/** One entity goes by several forms: "the teachers" and "Teacher", "директорът" and "директора". */
class Names {
  private readonly aliases = new Map<string, string>();

  private readonly articles: [RegExp, string][];

  constructor(
    private readonly lowerText: string,
    isOfPeople: boolean,
  ) {
    this.articles = isOfPeople ? [...ARTICLES, ...ARTICLES_OF_POSTS] : ARTICLES;
  }

  parse(phrase: string): { key: string; name: string; caption?: string } {
    const [, main = phrase, aside] = /^([^,(]+?)(?:, | \()(.+?)[,)]?$/.exec(phrase) ?? [];
    const bare = (text: string): string =>
      text
        .replace(/^(?:(?:to|на|от|пред) )?(?:(?:the|an?|our|its|their) (?=\S))?/, '')
        .replace(/^(?:The|An?|Our) (?!and\b)/, '')
        .replace(/^["„“]|["“”,]$/g, '');
    const name = capitalised(this.articles.reduce((text, [ending, plain]) => text.replace(ending, plain), bare(main)));
    const key = this.keyOf(name);
    if (aside && !this.aliases.has(this.keyOf(bare(aside)))) this.aliases.set(this.keyOf(bare(aside)), key);
    return { key: this.aliases.get(key) ?? key, ...itemOf(name, aside && capitalised(bare(aside))) };
  }

  private keyOf(name: string): string {
    return keyOf(name).replace(/[\p{L}]{4,}/gu, (word) => {
      // "Петрова" is not "Петров", so the short article is dropped only where the text also has the full one.
      const isShort =
        /[ая]$/.test(word) &&
        [`${word.slice(0, -1)}ът`, `${word}т`].some((full) => new RegExp(`${full}(?![а-я])`).test(this.lowerText));
      return isShort ? word.slice(0, -1) : word.replace(/(?:ът|ят)$|(?<=[аяоеи])т[аое]$|(?<=[a-rt-z])s$/, '');
    });
  }
}

/** "A reports to B" and "A includes B and C", in English and Bulgarian. Undefined unless many of the sentences are such. */
export function readSentences(lines: readonly Line[]): Tree | undefined {
  const [first] = lines;
  const title =
    first && (first.heading || (!/[.]$/.test(first.text) && first.text.search(VERB) < 0 && !ARROW.test(first.text)))
      ? first.text.replace(/:$/, '')
      : undefined;
  const body = lines.slice(title ? 1 : 0).filter(({ heading }) => !heading);
  // A line that starts in lower case after an unfinished one is the same sentence, wrapped.
  const isWrapped = body.filter(({ text }) => /[.!]/.test(text)).length > body.length / 3;
  const text = body
    .map(
      (line, index) => (isWrapped && !line.marker && (body[index - 1]?.text.length ?? 0) > 55 ? ' ' : '\n') + line.text,
    )
    .join('');
  const sentences = text
    .split(/\n|(?<=(?:to|and|includes?|manages|на|и) \p{Lu}\.) /u)
    .flatMap(splitSentences)
    .filter((sentence) => sentence.trim());
  const earlier = { subject: '' };
  const isOfPeople = RELATIONS.some(([, type, verb]) => type === 'authority' && verb.test(text));
  const classifying = (sentence: string): string =>
    isOfPeople || sentence.search(VERB) >= 0 ? sentence : sentence.trim().replace(IS_A, '$1 are kinds of ');
  const found = sentences.map((sentence) =>
    (sentence.length > 4000 ? [] : relationsIn(classifying(sentence), earlier)).filter(
      ({ parent }) => countWords(parent) <= 10,
    ),
  );
  const unread = sentences.filter((_, index) => !found[index]?.length);
  const isListing = body.some(({ marker, indent }) => marker || indent > (first?.indent ?? 0));
  if (unread.length === sentences.length || unread.length > sentences.length * (isListing ? 0.3 : 0.75))
    return undefined;

  const [graph, relations] = [new Graph(), found.flat()];
  const [type] = at(
    [...groupBy(relations, (relation) => relation.type)].sort((a, b) => b[1].length - a[1].length),
    0,
  );
  const names = new Names(text.slice(0, 50_000).toLowerCase(), type === 'authority');
  const whole = new Set(
    relations
      .flatMap(({ parent, child, isList }) => (isList ? [parent] : [parent, child]))
      .map((phrase) => names.parse(phrase).key),
  );
  for (const { parent, child, isList } of relations) {
    const { key: above, ...item } = names.parse(parent);
    graph.add(above, item);
    const parts = isList ? splitList(child) : [child];
    for (let index = 0; index < parts.length; index++) {
      const joined = [' and ', ' и ']
        .map((and) => `${parts[index]}${and}${parts[index + 1]}`)
        .find((name) => whole.has(names.parse(name).key));
      const { key, ...below } = names.parse(joined ?? at(parts, index));
      if (joined) index++;
      if (!below.name) continue;
      graph.add(key, below);
      graph.link(key, above);
    }
  }
  const warnings = unread.length
    ? [
        `Left out ${plural(unread.length, 'sentence')} with no relation that the offline engine knows, such as ${quoted(at(unread, 0))}.`,
      ]
    : [];
  const members = graph.resolve(warnings);

  const suggested = typeOfWords(
    title ?? '',
    members.map(({ name }) => name),
  );

  return {
    title,
    type: !type || (type === 'inclusion' && suggested === 'taxonomic') ? suggested : type,
    members,
    warnings,
  };
}
