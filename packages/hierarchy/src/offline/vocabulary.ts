import { pattern } from '@gistree/core/language';
import type { Member } from '../draft.ts';
import type { HierarchyType } from '../schema.ts';

/** What the answers tell a reader. */
export interface Hints {
  subject?: string;
  type?: HierarchyType;
  levels?: number;
  mostEntities: number;
}

const TYPE_WORDS: Record<HierarchyType, RegExp> = {
  complexity: pattern`\b(?:bloom|complex\w*|cognitive|difficult\w*|thinking|simplest|блум|сложн[а-я]+|когнитивн[а-я]+|познавателн[а-я]+|мислене)\b`,
  developmental: pattern`\b(?:maslow|needs|stages?|matur\w+|developmental|growth|proficiency|novice|beginner|маслоу|потребност[а-я]*|нужди[а-я]*|етап[а-я]*|стади[а-я]+|зрелост[а-я]*|начинаещ)\b`,
  importance: pattern`\b(?:importan\w+|priorit\w+|rank(?:ing|ed)|critical|essential|urgent|severity|matters? most|[а-я-]*важн[а-я]+|приоритет[а-я]*|класаци[а-я]+|значимост)\b`,
  taxonomic: pattern`\b(?:taxonom\w+|classification|kingdom|phylum|genus|species|animal\w*|mammal\w*|\w*vertebrat\w+|reptil\w+|plantae|\w+idae|\w+aceae
    |таксономи[а-я]+|класификаци[а-я]+|царство|разред|семейство|животни[а-я]*|бозайници[а-я]*|[а-я]*гръбначни[а-я]*|влечуги|растения[а-я]*)\b`,
  authority: pattern`\b(?:c[etfoim]o|vp|chief|president|director|manager|principal|head|deputy|supervisor|teachers?|officer|chair\w*|dean|secretary|leader|lead|staff|org(?:ani[sz]ation(?:al)?)? chart|chain of command|general|colonel|captain|lieutenant|sergeant|minister|mayor
    |[а-я-]*директор[а-я]*|ръководител[а-я]*|мениджър[а-я]*|началник[а-я]*|управител[а-я]*|заместник[а-я]*|учител[а-я]*|председател[а-я]*|секретар[а-я]*|ректор[а-я]*|декан[а-я]*|кмет[а-я]*|министър[а-я]*)\b`,
  inclusion: pattern`\b(?:parts|components|categories|contents|части|компоненти|категории)\b`,
};

/** The type whose words are in most lines. A title counts threefold, and a few stray words in a long text for nothing. */
export function typeOfWords(title: string, lines: readonly string[] = []): HierarchyType | undefined {
  const sample = lines.slice(0, 200);
  const scores = Object.entries(TYPE_WORDS).map(([type, words]) => {
    const count = sample.filter((line) => words.test(line)).length;
    return {
      type: type as HierarchyType,
      score: (words.test(title) ? 3 : 0) + (count >= sample.length / 8 ? count : 0),
    };
  });
  const best = scores.reduce((leader, next) => (next.score > leader.score ? next : leader));
  return best.score >= 2 ? best.type : undefined;
}

/** The ranks of biology, the broadest first. */
const RANKS = [
  'domain|домейн|империя',
  'kingdom|царство',
  'subkingdom|подцарство',
  'phylum|division|тип|отдел',
  'subphylum|подтип',
  'superclass|надклас',
  'class|клас',
  'subclass|подклас',
  'order|разред',
  'suborder|подразред',
  'superfamily|надсемейство',
  'family|семейство',
  'subfamily|подсемейство',
  'genus|род',
  'species|вид',
  'subspecies|подвид',
].map((names) => names.split('|'));

export function rankOf(word: string): Member['rank'] {
  const order = RANKS.findIndex((names) => names.includes(word.toLowerCase()));
  return order < 0 ? undefined : { name: capitalised(word.toLowerCase()), order };
}

export const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}(?!\p{L}*\p{Lu})/u, (letter) => letter.toUpperCase());

/** Well-known frameworks, from the foundation up. They tell levels from steps, and which end of a list is the peak. */
export const FRAMEWORKS: { type: HierarchyType; levels: RegExp[] }[] = [
  {
    type: 'complexity',
    levels: [
      /^(?:remember|knowledge|знани|запомн|помн)/,
      /^(?:understand|comprehen|разбир)/,
      /^(?:appl[yi]|прил[ао])/,
      /^(?:analy|анализ)/,
      /^(?:evaluat|synthes|оцен|синтез)/,
      /^(?:creat|създа|сътвор|творч)/,
    ],
  },
  {
    type: 'developmental',
    levels: [
      /physiolog|физиолог/,
      /safety|security|сигурност|безопасност/,
      /love|belonging|social|любов|принадлежност|социалн/,
      /esteem|уважение|признание/,
      /actuali[sz]|самоактуализ|себеактуализ|самореализ|себереализ/,
    ],
  },
  {
    type: 'complexity',
    levels: [/^(?:data|данни)$/, /^(?:information|информация)$/, /^(?:knowledge|знани[ея])$/, /^(?:wisdom|мъдрост)$/],
  },
  {
    type: 'developmental',
    levels: [
      /^(?:novice|beginner|начинаещ)/,
      /^(?:intermediate|competent|средно|компетентен)/,
      /^(?:proficient|advanced$|напреднал)/,
      /^(?:expert|master|експерт)/,
    ],
  },
  {
    type: 'developmental',
    levels: [/^initial$/, /^(?:managed|repeatable)$/, /^defined$/, /^quantitatively/, /^optimi[sz]ing$/],
  },
];

/** What stands before the colon in "Most important: safety". */
export const GRADE = pattern`^(?:(?:most|very|highly|fairly|somewhat|less|least|not) )?(?:important|critical|essential|top|peak|high(?:est)?|upper|middle|medium|low(?:est|er)?|bottom|base|foundation|optional|nice to have
  |(?:най-|по-|много |по-малко )?(?:важно|маловажно|висок|среден|средно|нисък)|критично|връх|среда|основа)(?: (?:priority|level|tier|приоритет))?$`;

export const LEVEL_WORDS = pattern`\b(?:levels?|tiers?|layers?|ranks?|rank(?:ing|ed)|pyramid|hierarchy|taxonomy|ladder|priorit\w+|importan(?:ce|t)|seniority|maturity|highest|lowest|stages of [\w ]*(?:development|growth)
  |нив[оа](?:т[оа])?|равнищ[а-я]+|степен[а-я]*|ранг[а-я]*|пирамида[а-я]*|йерархи[а-я]+|таксономи[а-я]+|приоритет[а-я]*|важност|най-(?:важн|висок|ниск)[а-я]+|класаци[а-я]+|(?:етапи|стадии)(?:те)? (?:на|в) [а-я ]*развитие(?:то)?)\b`;

export const STEP_WORDS = pattern`\b(?:steps?|how to|recipe|instructions|procedure|process|workflow|checklist|then|finally|afterwards|стъпк[а-я]+|как (?:да|се)|рецепта|инструкци[а-я]+|процедура|процес|после|след това|накрая)\b`;

export const LIST_WORDS = pattern`\b(?:list|shopping|groceries|ingredients|to-?do|favou?rites?|things|items|списък|покупки|продукти|любими)\b`;

export const PEAK_WORDS = pattern`\b(?:top|peak|apex|summit|pinnacle|highest|(?:most|more) (?:important|complex|advanced|senior|critical)|върх[а-я]*|връх|най-(?:висок|висш|важн|важен|сложн|горе|отгоре)[а-я]*|горе)\b`;

export const BASE_WORDS = pattern`\b(?:base|bottom|foundation(?:al)?|lowest|simplest|(?:most )?(?:basic|fundamental)|(?:least|less) \w+|основа(?:та)?|базов[а-я]*|дъно(?:то)?|най-(?:ниск|низш|прост|маловажн|малко|долу|отдолу|основн)[а-я]*|долу)\b`;
