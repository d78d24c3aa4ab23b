// A model's word on follow-ups. It waits for the catalogue, which says what comes before and after a meeting.

import { candidatesIn, MOST_CHARACTERS, type Verdicts, verdictKeyOf } from '@gistree/across/follow-ups/verdicts';
import { digest, failureOf, hasCode, type Model, type Utterance } from '@gistree/core';
import { judgeFollowUps } from '@gistree/engines/follow-ups';
import pMap from 'p-map';
import { type CatalogueRow, updateCatalogue } from '../archive/catalogue.ts';
import { parseState, readState } from '../archive/state.ts';
import { modelFor } from '../models/connect.ts';
import { engineNameOf, usesModel } from '../models/engines.ts';
import type { Run } from '../run/run.ts';
import { deleteAll, listKeys, writeJson } from '../store/json.ts';
import { KEYS, periodOf } from '../store/keys.ts';
import type { Judged } from './judged.ts';
import { placesAround } from './neighbours.ts';
import { type Place, readVerdicts, trackerOf } from './tracker.ts';

/** The model judges the items of this many meetings before, and the rules those of older ones. */
const MODEL_HORIZON = 8;
const MEETINGS_AT_ONCE = 16;
const LIKELY_CANDIDATES = 15;

const idOf = ({ listing }: CatalogueRow): string => listing.sessionId;

const isWrittenBy = ({ options }: Run, { making }: CatalogueRow): boolean =>
  !!making && engineNameOf(making.options) === engineNameOf(options);

/** A meeting waits on if it is another model engine's, or if it was written again after its row was. */
async function release(run: Run, row: CatalogueRow): Promise<void> {
  const { by, options = {} } = (await readState(run.store, idOf(row)))?.written ?? {};
  if (by === row.making?.by && (isWrittenBy(run, row) || !usesModel(options)))
    await run.store.delete([KEYS.unjudged(idOf(row))]);
}

/** Stores them as the holder of the meeting's lease, and touches its state, by which every search index learns of them. */
function keep({ archive, store }: Run, row: CatalogueRow, verdicts: Verdicts): Promise<void> {
  const sessionId = idOf(row);
  return archive.withLease(sessionId, async (lease) => {
    const [stored, judged] = [await store.get(KEYS.state(sessionId)), digest(JSON.stringify(verdicts)).slice(0, 12)];
    const state = stored && parseState(sessionId, stored);
    // With it go the answers that came after the removal.
    if (!state || state.isRemoved) return deleteAll(store, KEYS.answers(sessionId));
    if (state.identity !== row.making?.identity || state.judged === judged) return;
    await lease.confirm();
    await writeJson(store, KEYS.verdicts(sessionId), verdicts);
    await lease.put(KEYS.state(sessionId), JSON.stringify({ ...state, judged }), stored.version);
  });
}

/** Asks only about the items that have no verdict yet. */
async function judge(run: Run, { row, earlier, stamp }: Place): Promise<void> {
  const [tracker, sessionId] = [run.archive.keep(trackerOf), idOf(row)];
  // What was kept from this engine is not sent to it now.
  const isOurs = (one: CatalogueRow): boolean => isWrittenBy(run, one);
  const before = earlier.slice(-MODEL_HORIZON).filter(isOurs);
  // One with gaps is written again, and judged then.
  const record = isOurs(row) && !row.making?.hasGaps && before.length ? await tracker.read(row) : null;
  if (!record) return;
  const options = { ...row.making?.options, ...run.options };
  const basis = digest(JSON.stringify([row.making?.identity, engineNameOf(options), options.model]));
  const stored = await readVerdicts(run.store, sessionId);
  const known = stored?.basis === basis ? stored.links : {};
  const candidates = candidatesIn(record, await tracker.subjectsBefore({ row, earlier: before, stamp }, record));
  if (!candidates.length && !stored) return;
  const open = candidates.filter(({ subject }) => known[verdictKeyOf(subject)] === undefined);
  const model = await modelFor({ ...run, options }, KEYS.answers(sessionId));
  const answers = await judgeFollowUps(model, record.utterances, open);
  const fresh = new Map(open.map(({ subject }, index) => [verdictKeyOf(subject), answers[index]]));
  const links: Verdicts['links'] = {};
  for (const key of candidates.map(({ subject }) => verdictKeyOf(subject))) {
    const verdict = fresh.has(key) ? fresh.get(key) : known[key];
    if (verdict !== undefined) links[key] = verdict;
  }
  await keep(run, row, { basis, links });
}

/** For a dry run, which cannot know the earlier items: a call of the usual size. */
export async function rehearseJudging(model: Model, utterances: readonly Utterance[]): Promise<void> {
  let room = MOST_CHARACTERS;
  const shown = utterances.flatMap(({ text }, index) => {
    room -= text.length;
    return room >= 0 ? index : [];
  });
  const share = (MOST_CHARACTERS - Math.max(0, room)) / MOST_CHARACTERS;
  const subject = {
    kind: 'action',
    owner: 'Somebody',
    text: 'Send the new plan to the people who asked for it',
  } as const;
  if (shown.length)
    await judgeFollowUps(
      model,
      utterances,
      Array(Math.ceil(share * LIKELY_CANDIDATES)).fill({ subject, utterances: shown }),
    );
}

/** Judges some of the meetings that this engine has written since it last did, and the later ones of their series. */
export async function judgeWaiting(run: Run, before: Judged = { cursor: '', failed: 0 }): Promise<Judged> {
  const prefix = KEYS.allUnjudged;
  const all = (await listKeys(run.store, prefix))
    .map((key) => key.slice(prefix.length))
    .filter((id) => id > (before.cursor ?? ''));
  const waiting = all.slice(0, MEETINGS_AT_ONCE);
  if (!waiting.length) return { ...before, cursor: null };
  const places = await placesAround(run.archive, waiting, MODEL_HORIZON);
  const causesOf = ({ row, earlier }: Place): string[] =>
    [...earlier.slice(-MODEL_HORIZON), row].map(idOf).filter((id) => waiting.includes(id));
  const due = places.filter((place) => causesOf(place).length);
  const failures: { place: Place; error: unknown }[] = [];
  const tryToJudge = (place: Place): Promise<unknown> =>
    judge(run, place).catch((error) => failures.push({ place, error }));
  await pMap(due, tryToJudge, { concurrency: 8 });
  const undone = failures.flatMap(({ place }) => causesOf(place));
  const ended = due.filter(({ row }) => waiting.includes(idOf(row)) && !undone.includes(idOf(row)));
  await updateCatalogue(run.archive, [...new Set(due.map(({ row }) => periodOf(idOf(row))))]);
  await pMap(ended, ({ row }) => release(run, row), { concurrency: 8 });
  for (const { error } of failures) if (!hasCode(error, 'model_failed')) throw error;
  const cursor = all.length > waiting.length ? (waiting.at(-1) ?? null) : null;
  // One that the next call comes to again is counted then.
  const own = failures.filter(({ place }) => !cursor || !all.slice(waiting.length).includes(idOf(place.row)));
  return { cursor, failed: before.failed + own.length, cause: before.cause ?? (own[0] && failureOf(own[0].error)) };
}
