import { clip, GistreeError, hasCode, type Model, messageOf } from '@gistree/core';
import { checkHierarchy } from './check.ts';
import { type Chart, compose } from './compose.ts';
import { checkSize, type Draft, NoHierarchy } from './draft.ts';
import { describeWithModel } from './model/describe.ts';
import { readWithModel } from './model/read.ts';
import { readOffline } from './offline/read.ts';
import { typeOfWords } from './offline/vocabulary.ts';
import { answered, type HierarchyRequest, type HierarchyType, type Interpretation, type NeedsInput } from './schema.ts';
import { shapeOf } from './shape.ts';
import { wordingFor } from './wording.ts';

export type Built = NeedsInput | { status: 'completed' | 'partial'; chart: Chart };

const given = <T>(answer: T | 'auto' | undefined): T | undefined => (answer === 'auto' ? undefined : answer);

/** Types that people would not tell apart, so that neither contradicts the other. */
const KINSHIP: Record<HierarchyType, number> = {
  authority: 1,
  importance: 2,
  inclusion: 3,
  taxonomic: 3,
  complexity: 4,
  developmental: 4,
};

function subjectOf({ subject, name, content }: HierarchyRequest, draft: Draft): string {
  const file = name
    ?.replace(/^.*[/\\]|\.\w{1,8}$/g, '')
    .replace(/[_-]+/g, ' ')
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
  return clip(given(subject) ?? draft.title ?? file ?? '', 200) || wordingFor(content).untitled;
}

/** Shapes a draft by the answers. Where the content says otherwise, it keeps its structure, and a warning says so. */
function chartOf(request: HierarchyRequest, draft: Draft, mostEntities: number): Chart {
  const isLadder = 'tiers' in draft;
  const subject = subjectOf(request, draft);
  const type = given(request.type) ?? draft.type ?? typeOfWords(subject) ?? (isLadder ? 'importance' : 'inclusion');
  const top = given(request.top) ?? 'peak';
  const shape = shapeOf(draft, subject, top === 'foundation');
  checkSize(shape.levels.flat().length, mostEntities);
  const [wanted, count] = [given(request.levels), shape.levels.length];
  const contradictions = [
    wanted &&
      wanted !== count &&
      `The answer says ${wanted} levels, but the content has ${count}; all ${count} are kept as they are.`,
    draft.type &&
      KINSHIP[draft.type] !== KINSHIP[type] &&
      `The answer says that the type is ${type}, but the content reads as ${draft.type}.`,
    top === 'foundation' &&
      !isLadder &&
      KINSHIP[type] !== KINSHIP.inclusion &&
      'The answer puts the foundation at the top, but the content is a tree, which cannot be turned over: its root stays on level 1.',
  ];
  const warnings = [...contradictions.filter((warning) => typeof warning === 'string'), ...shape.warnings];
  const choices = { subject, type, top, isLadder, layout: request.layout, wording: wordingFor(request.content) };
  return compose({ ...shape, warnings }, choices);
}

function interpretationOf({ hierarchy }: Chart, draft: Draft | undefined, index: number): Interpretation {
  const levels = hierarchy.level_map.slice(0, 20).map(({ level_number }) => {
    return hierarchy.entities
      .filter(({ level }) => level === level_number)
      .slice(0, 12)
      .map(({ name }) => name);
  });
  return {
    interpretation: index + 1,
    description: draft?.difference ?? '',
    total_levels: hierarchy.level_map.length,
    levels,
  };
}

/** One chart, or the question of which of two is meant. The number of levels may already tell. */
function choose(request: HierarchyRequest, drafts: Draft[], mostEntities: number): Chart | NeedsInput {
  const charts = drafts.map((draft) => chartOf(request, draft, mostEntities));
  const places = charts.map(({ hierarchy }) =>
    hierarchy.entities
      .map(({ name, level }) => `${level} ${name}`)
      .sort()
      .join(),
  );
  const fitting = charts.filter(({ hierarchy }) => hierarchy.level_map.length === request.levels);
  const isClear = new Set(places).size === 1;
  const chart = isClear
    ? charts[0]
    : (charts[(request.interpretation ?? 0) - 1] ?? (fitting.length === 1 ? fitting[0] : undefined));
  if (chart && isClear && request.interpretation === 2)
    chart.hierarchy.warnings.push('The content has only one reading, so --interpretation changes nothing.');
  if (chart) return chart;
  const interpretations = charts.map((one, index) => interpretationOf(one, drafts[index], index));
  return { status: 'needs_input', questions: [wordingFor(request.content).whichReading], interpretations };
}

/**
 * Code reads whatever states its own structure, exactly and at any size, and a model reads prose. When the model fails,
 * `failures` says why and the offline reading stands in, if there is one.
 */
async function draftsOf(
  request: HierarchyRequest,
  mostEntities: number,
  model: Model | undefined,
  failures: string[],
): Promise<Draft[]> {
  const hints = {
    type: given(request.type),
    levels: given(request.levels),
    subject: given(request.subject),
    mostEntities,
  };
  let offline: ReturnType<typeof readOffline> | undefined;
  try {
    offline = readOffline(request.content, hints);
  } catch (error) {
    if (!model || !(error instanceof NoHierarchy)) throw error;
  }
  if (offline && (!model || offline.isExact)) return offline.drafts;
  try {
    // The title names the stored files, so it is the same whether or not the model answers.
    const title = offline?.drafts[0]?.title;
    return (await readWithModel(model as Model, request.content, hints)).map((draft) => ({ ...draft, title }));
  } catch (error) {
    if (!offline || !hasCode(error, 'model_failed')) throw error;
    failures.push(messageOf(error));
    return offline.drafts;
  }
}

/** The three questions, in the content's language. */
export const questionsFor = (content: string): NeedsInput => ({
  status: 'needs_input',
  questions: wordingFor(content).questions,
});

/** The questions that must be answered first, or else the hierarchy. Content that holds none is refused, with the reason. */
export async function buildHierarchy(asked: HierarchyRequest, mostEntities: number, model?: Model): Promise<Built> {
  const content = asked.content
    .toWellFormed()
    .normalize('NFC')
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
  const request = { ...asked, content };
  if (!content.trim())
    throw new GistreeError(
      'malformed',
      'The content is empty. Give an outline, a table, numbered levels or sentences.',
    );
  if (answered(request).includes(false)) return questionsFor(content);

  const failures: string[] = [];
  let chart = choose(request, await draftsOf(request, mostEntities, model, failures), mostEntities);
  if ('status' in chart) return chart;
  try {
    if (model && !failures.length) chart = await describeWithModel(model, chart, request);
  } catch (error) {
    if (!hasCode(error, 'model_failed')) throw error;
    failures.push(messageOf(error));
  }
  chart.hierarchy.warnings.unshift(...failures.map((reason) => `The offline engine stood in for the model: ${reason}`));
  const [fault] = checkHierarchy(chart.hierarchy);
  if (fault) throw new GistreeError('internal', `The hierarchy came out invalid: ${fault}`);
  return { status: failures.length ? 'partial' : 'completed', chart };
}

/** Why content would be refused whatever the answers, or null. No model is asked, so what one might read passes. */
export async function faultIn(content: string, mostEntities: number, hasModel: boolean): Promise<string | null> {
  // Naming a type is what makes levels of a numbered list.
  const kindest = { content, type: 'importance', yes: true } as const;
  try {
    await buildHierarchy(kindest, mostEntities);
    return null;
  } catch (error) {
    if (!hasCode(error, 'malformed') && !hasCode(error, 'limit_exceeded')) throw error;
    return hasModel && error instanceof NoHierarchy ? null : messageOf(error);
  }
}
