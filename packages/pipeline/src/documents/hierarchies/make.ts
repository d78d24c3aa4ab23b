import {
  digest,
  GistreeError,
  limitsOf,
  NO_USAGE,
  type NoteOptions,
  type Store,
  slugOf,
  type Usage,
} from '@gistree/core';
import {
  formatHierarchy,
  type Hierarchy,
  type HierarchyRequest,
  hierarchySchema,
  type NeedsInput,
} from '@gistree/hierarchy/schema';
import type { Payer } from '../../models/account.ts';
import { modelFor } from '../../models/connect.ts';
import { engineKeyOf, usesModel } from '../../models/engines.ts';
import { readJson } from '../../store/json.ts';
import { KEYS } from '../../store/keys.ts';

export interface MadeHierarchy {
  /** Partial when the offline engine stood in for the model; the same request redoes it. */
  status: 'completed' | 'partial';
  name: string;
  hierarchy: Hierarchy;
  usage: Usage;
}

export type HierarchyResult = NeedsInput | MadeHierarchy;

const NAME = /^[\p{L}\p{M}\p{N}-]{1,130}$/u;

/** Whatever changes the levels or the words gives another name, so nothing is overwritten. A layout only redraws. */
function nameOf(
  subject: string,
  { content, type, levels, top, interpretation }: HierarchyRequest,
  options: NoteOptions,
): string {
  const answers = [
    subject,
    ...[type, levels, top, interpretation].map((answer) => answer ?? 'auto'),
    engineKeyOf(options),
  ];
  return `${slugOf(subject, 'hierarchy')}-${digest(JSON.stringify([content, answers])).slice(0, 8)}`;
}

/** Asks for what it needs, or else stores the picture and then the hierarchy. Content that holds none is `malformed`. */
export async function makeHierarchy(payer: Payer, request: HierarchyRequest): Promise<HierarchyResult> {
  const { archive, options } = payer;
  const { store } = archive;
  const { buildHierarchy, drawChart } = await import('@gistree/hierarchy');
  const model = usesModel(options) ? await modelFor(payer, KEYS.hierarchyAnswers) : undefined;
  const built = await buildHierarchy(request, limitsOf(options).maxEntities, model);
  if (built.status === 'needs_input') return built;
  const { subject } = built.chart;
  const hierarchy = { subject, ...built.chart.hierarchy };
  const [name, picture] = [nameOf(subject, request, options), drawChart(built.chart)];
  await archive.withLease(`hierarchy ${name}`, async (lease) => {
    await store.put(KEYS.picture(name), picture);
    await lease.confirm();
    await store.put(KEYS.hierarchy(name), formatHierarchy(hierarchy));
  });
  return { status: built.status, name, hierarchy, usage: model?.usage ?? NO_USAGE };
}

const noSuchHierarchy = (name: string): GistreeError =>
  new GistreeError('not_found', `The archive has no hierarchy ${name}`);

/** By the name that `makeHierarchy` gave, or by a meeting's session id. */
export async function loadHierarchy(store: Store, name: string): Promise<Hierarchy> {
  const hierarchy = NAME.test(name) ? await readJson(store, KEYS.hierarchy(name), hierarchySchema) : null;
  if (!hierarchy) throw noSuchHierarchy(name);
  return hierarchy;
}

export async function loadPicture(store: Store, name: string): Promise<string> {
  const picture =
    NAME.test(name) && (await store.has(KEYS.hierarchy(name))) ? await store.get(KEYS.picture(name)) : null;
  if (!picture) throw noSuchHierarchy(name);
  return picture.bytes.toString();
}
