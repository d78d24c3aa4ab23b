import type { HierarchyType } from './schema.ts';

/** What gistree itself writes into a hierarchy and its picture, in the content's language. */
export interface Wording {
  questions: [string, string, string];
  whichReading: string;
  untitled: string;
  level(number: number): string;
  /** Names for the first level, the ones between, and the last. */
  levelNames: Record<'authority' | 'inclusion', [first: string, between: string[], last: string]>;
  /** For a level of an organisation on which many lead nobody. */
  mixedLevel: string;
  /** What a level stands for. */
  topLevel: Record<HierarchyType, string>;
  lowerLevel: Record<HierarchyType, (above: string) => string>;
  foundation: string;
  buildsOn(name: string): string;
  /** How an entity stands to its parent and its children. */
  under: Record<HierarchyType, (parent: string) => string>;
  over: Record<'authority' | 'inclusion', (children: string) => string>;
  more(count: number): string;
  folded(shown: number, total: number): string;
  meeting: [name: string, description: string][];
}

const english: Wording = {
  questions: [
    'What is the hierarchy that you want to show: an organisation, a taxonomy, the levels of a framework, a ranking?',
    'What type is it: authority, importance, inclusion, complexity, developmental or taxonomic, or should that be worked out (auto)?',
    'How many levels does it have, and what goes at the top: the peak (the most important or rarest), the foundation (the most fundamental), or neither (radial)?',
  ],
  whichReading: 'The content can be read in two ways. Which is meant, 1 or 2?',
  untitled: 'Hierarchy',
  level: (number) => `Level ${number}`,
  levelNames: {
    authority: ['Head', ['Senior leadership', 'Middle management', 'Team leadership'], 'Staff'],
    inclusion: ['Whole', ['Main groups', 'Subgroups', 'Smaller groups'], 'Members'],
  },
  mixedLevel: 'Leads and specialists',
  topLevel: {
    authority: 'The highest authority, to which every other level answers',
    importance: 'What matters most',
    inclusion: 'The whole, which holds everything else',
    complexity: 'The most complex level, which rests on all the others',
    developmental: 'The last stage, reached after all the others',
    taxonomic: 'The broadest group, which holds all the others',
  },
  lowerLevel: {
    authority: (above) => `Those who answer directly to the level “${above}”`,
    importance: (above) => `Next in importance after “${above}”`,
    inclusion: (above) => `The parts into which the level “${above}” divides`,
    complexity: (above) => `Simpler than “${above}”, and needed for it`,
    developmental: (above) => `The stage that comes before “${above}”`,
    taxonomic: (above) => `The narrower groups within the level “${above}”`,
  },
  foundation: 'The foundation, on which every other level builds',
  buildsOn: (name) => `Builds on “${name}”`,
  under: {
    authority: (parent) => `Reports to ${parent}`,
    importance: (parent) => `Ranks below ${parent}`,
    inclusion: (parent) => `Part of ${parent}`,
    complexity: (parent) => `Supports ${parent}`,
    developmental: (parent) => `Leads to ${parent}`,
    taxonomic: (parent) => `Belongs to ${parent}`,
  },
  over: { authority: (children) => `Leads ${children}`, inclusion: (children) => `Includes ${children}` },
  more: (count) => `+${count}\u00a0more`,
  folded: (shown, total) =>
    `Showing ${shown} of ${total}. Each “+” counts what is folded there; the JSON file lists everything.`,
  meeting: [
    ['Meeting', 'The meeting as a whole'],
    ['Topics', 'What was discussed, in order'],
    ['Subtopics', 'The parts of the longer topics, in order'],
  ],
};

const bulgarian: Wording = {
  questions: [
    'Коя йерархия искате да покажете: организация, таксономия, нива на модел, класация?',
    'От какъв тип е тя: власт (authority), важност (importance), включване (inclusion), сложност (complexity), развитие (developmental), таксономия (taxonomic), или да се определи автоматично (auto)?',
    'Колко нива има и какво стои най-отгоре: върхът (peak, най-важното или най-рядкото), основата (foundation, най-фундаменталното), или нито едното (radial)?',
  ],
  whichReading: 'Съдържанието може да се прочете по два начина. Кой от тях имате предвид, 1 или 2?',
  untitled: 'Йерархия',
  level: (number) => `Ниво ${number}`,
  levelNames: {
    authority: ['Ръководител', ['Висше ръководство', 'Средно ръководство', 'Ръководители на екипи'], 'Служители'],
    inclusion: ['Цяло', ['Основни групи', 'Подгрупи', 'По-малки групи'], 'Елементи'],
  },
  mixedLevel: 'Отговорници и специалисти',
  topLevel: {
    authority: 'Най-високата власт, на която са подчинени всички останали нива',
    importance: 'Най-важното',
    inclusion: 'Цялото, което обхваща всичко останало',
    complexity: 'Най-сложното ниво, което стъпва върху всички останали',
    developmental: 'Последният етап, който се достига след всички останали',
    taxonomic: 'Най-широката група, която обхваща всички останали',
  },
  lowerLevel: {
    authority: (above) => `Пряко подчинените на нивото „${above}“`,
    importance: (above) => `Следва по важност след „${above}“`,
    inclusion: (above) => `Частите, на които се дели нивото „${above}“`,
    complexity: (above) => `По-просто от „${above}“ и необходимо за него`,
    developmental: (above) => `Етапът, който предхожда „${above}“`,
    taxonomic: (above) => `По-тесните групи в нивото „${above}“`,
  },
  foundation: 'Основата, върху която се градят всички останали нива',
  buildsOn: (name) => `Надгражда „${name}“`,
  under: {
    authority: (parent) => `На пряко подчинение на „${parent}“`,
    importance: (parent) => `По важност е след „${parent}“`,
    inclusion: (parent) => `Част от „${parent}“`,
    complexity: (parent) => `Служи за основа на „${parent}“`,
    developmental: (parent) => `Води към „${parent}“`,
    taxonomic: (parent) => `Принадлежи към „${parent}“`,
  },
  over: { authority: (children) => `Ръководи: ${children}`, inclusion: (children) => `Включва: ${children}` },
  more: (count) => `+\u00a0още\u00a0${count}`,
  folded: (shown, total) =>
    `Показани са ${shown} от ${total}. Всеки „+“ брои свитото на това място; пълният списък е в JSON файла.`,
  meeting: [
    ['Среща', 'Срещата като цяло'],
    ['Теми', 'Какво е обсъдено, по ред'],
    ['Подтеми', 'Частите на по-дългите теми, по ред'],
  ],
};

/** Bulgarian content may be full of Latin names, so a third of its letters is enough. */
export function wordingFor(content: string): Wording {
  const count = (letters: RegExp): number => content.slice(0, 20_000).match(letters)?.length ?? 0;
  return count(/[а-я]/gi) * 2 > count(/[a-z]/gi) ? bulgarian : english;
}
