import { keyOf } from '../graph.ts';
import { itemOf } from '../items.ts';
import { capitalised } from './vocabulary.ts';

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
export class Names {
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
