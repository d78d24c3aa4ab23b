import type { Answers, HierarchyType, Top } from './schema.ts';

const TYPE_NAMES: Record<HierarchyType, RegExp> = {
  authority: /authori|власт|подчинен/i,
  importance: /importan|важност/i,
  inclusion: /inclusi|включв/i,
  complexity: /complex|сложност/i,
  developmental: /develop|развити/i,
  taxonomic: /taxonom|таксоном/i,
};
const TOP_NAMES: Record<Top, RegExp> = {
  peak: /peak|връх|върх/i,
  foundation: /foundation|основа/i,
  radial: /radial|радиал/i,
};
const NUMBERS = [
  'two|две|два',
  'three|три',
  'four|четири',
  'five|пет',
  'six|шест',
  'seven|седем',
  'eight|осем',
  'nine|девет',
  'ten|десет',
];

const namedIn = <Name extends string>(reply: string, names: Record<Name, RegExp>): Name | undefined =>
  (Object.keys(names) as Name[]).find((name) => names[name].test(reply));

/** What a person's own words to one of the three questions answer. Nothing means auto; undefined, that they are not understood. */
export function answersIn(question: number, reply: string): Answers | undefined {
  const isAuto = !reply.trim() || /auto|автомат/i.test(reply);
  if (question === 0) return { subject: reply.trim().slice(0, 200) || 'auto' };
  if (question === 1) {
    const type = namedIn(reply, TYPE_NAMES);
    return type || isAuto ? { type: type ?? 'auto' } : undefined;
  }
  const spelled = NUMBERS.findIndex((names) => new RegExp(`(?<!\\p{L})(?:${names})(?!\\p{L})`, 'iu').test(reply));
  const [levels, top] = [Number(/\d{1,4}/.exec(reply)?.[0] ?? spelled + 2), namedIn(reply, TOP_NAMES)];
  return levels > 1 || top || isAuto ? { levels: levels > 1 ? levels : 'auto', top: top ?? 'auto' } : undefined;
}
