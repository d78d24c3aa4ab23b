import { digest, durationOf, type Finding, type Outcome, type Store, SURE, speakersOf, sum } from '@gistree/core';
import { drawChart, topicChart } from '@gistree/hierarchy/topics';
import { FILES, type Packet, renderPacket } from '@gistree/packet';
import pMap from 'p-map';
import { listKeys, writeJson } from '../archive/json.ts';
import { KEYS } from '../archive/keys.ts';
import { withLease } from '../archive/lease.ts';
import { formatRecord } from '../archive/meetings.ts';
import { detailsOf, type Listing, type MeetingState, markOf, readState, STAGE_VERSIONS } from '../archive/state.ts';
import type { Context } from '../batch/batch.ts';
import { formatHierarchy } from '../hierarchies/make.ts';
import { type Assembly, assemble } from './assemble.ts';
import { optionsKeyOf, outcomeOfWritten } from './decide.ts';
import type { Analysis, Task } from './task.ts';
import { REMOVED } from './unchanged.ts';

const countSure = (items: Finding[]): number => items.filter(({ confidence }) => confidence >= SURE).length;

function listingOf({ record, tree }: Assembly, { files, index }: Packet): Listing {
  const { sessionId, title, date, status, engine, utterances, itemsSought } = record;
  return {
    ...{ sessionId, title, date, status, engine },
    headline: tree.headline,
    duration: durationOf(utterances),
    speakers: speakersOf(utterances).length,
    decisions: itemsSought ? countSure(record.decisions) : null,
    actionItems: itemsSought ? countSure(record.actionItems) : null,
    summaryTokens: files.find(({ file }) => file === FILES.summary)?.tokens ?? 0,
    tokens: sum([index, ...files].map(({ tokens }) => tokens)),
  };
}

/** Copies aside what a person changed or added. An earlier rescue of the same file is never overwritten. */
async function rescueEdits(
  store: Store,
  { sessionId, written }: MeetingState,
  keys: string[],
): Promise<{ marks: string[]; rescued: string[] }> {
  const found = { marks: [] as string[], rescued: [] as string[] };
  for (const key of keys) {
    const bytes = (await store.get(key))?.bytes;
    const path = key.slice(KEYS.packet(sessionId).length);
    if (!bytes) continue;
    if (written?.marks.includes(markOf(path, bytes))) {
      found.marks.push(markOf(path, bytes));
      continue;
    }
    let target = KEYS.edited(sessionId) + path;
    const earlier = await store.get(target);
    if (earlier && !earlier.bytes.equals(bytes))
      target = target.replace(/(\.[^./]*)?$/, `-${digest(bytes).slice(0, 8)}$1`);
    await store.put(target, bytes);
    found.rescued.push(target);
  }
  return found;
}

/** Whether another writer has done this very work since the task was made. */
async function isDoneMeanwhile(store: Store, task: Task, { identity, written }: MeetingState): Promise<boolean> {
  if (!written || written.at === task.basedOn || identity !== task.identity) return false;
  return optionsKeyOf(written.options) === optionsKeyOf(task.options) && store.has(KEYS.packetIndex(task.sessionId));
}

/**
 * Writes a meeting's files. The index is the commit: it is deleted first and written last, so a packet that has one
 * is whole, wherever this is interrupted.
 */
export async function publish(context: Context, task: Task, analysis: Analysis): Promise<Outcome> {
  const { store, timezone } = context;
  const { sessionId, source, identity, origin, options, transcript } = task;
  const now = new Date();
  const assembly = assemble(task, analysis, timezone);
  const packet = renderPacket(assembly.record, assembly.tree, now, options.parent);
  const objects = new Map([
    [KEYS.record(sessionId), formatRecord(assembly.record)],
    [KEYS.tree(sessionId), `${JSON.stringify(assembly.tree, null, 2)}\n`],
    ...packet.files.map(({ path, text }) => [KEYS.packet(sessionId) + path, text] as const),
  ]);
  const chart = topicChart(assembly.record, assembly.tree);
  if (chart)
    objects
      .set(KEYS.picture(sessionId), drawChart(chart))
      .set(KEYS.hierarchy(sessionId), formatHierarchy(chart.hierarchy));
  const marks = [packet.index, ...packet.files].map(({ path, text }) => markOf(path, text));

  return withLease(store, sessionId, context.settings.leaseMilliseconds, async (lease) => {
    const [before, existing] = await Promise.all([
      readState(store, sessionId),
      listKeys(store, KEYS.packet(sessionId)),
    ]);
    if (!before || before.isRemoved) return { source, status: 'skipped', reason: REMOVED };
    if (await isDoneMeanwhile(store, task, before)) return outcomeOfWritten(context, source, origin, before);
    const found = await rescueEdits(store, before, existing);
    const state: MeetingState = {
      ...{ sessionId, identity, origin },
      formerIdentities: [...new Set([...before.formerIdentities, before.identity])].filter(
        (former) => former !== identity,
      ),
      written: {
        ...{ at: now.toISOString(), by: context.id, attempt: context.attempt, options },
        details: detailsOf(transcript),
        sourceSha256: transcript.source.sha256,
        versions: { ...analysis.versions, packet: STAGE_VERSIONS.packet },
        marks: [...new Set([...marks, ...found.marks])],
        listing: listingOf(assembly, packet),
      },
    };

    await lease.confirm();
    if (existing.includes(KEYS.packetIndex(sessionId))) await store.delete([KEYS.packetIndex(sessionId)]);
    await writeJson(store, KEYS.state(sessionId), state);
    await store.delete(existing.filter((key) => !objects.has(key) && key !== KEYS.packetIndex(sessionId)));
    if (!chart && before.written) await store.delete([KEYS.hierarchy(sessionId), KEYS.picture(sessionId)]);
    // Every put has ended, well or badly, before the lease is given back.
    const puts = await pMap(
      objects,
      ([key, text]) => Promise.allSettled([lease.confirm().then(() => store.put(key, text))]),
      { concurrency: 8 },
    );
    for (const [put] of puts) if (put.status === 'rejected') throw put.reason;
    await lease.confirm();
    await store.put(KEYS.packetIndex(sessionId), packet.index.text);

    const warnings = [
      ...assembly.record.warnings,
      ...found.rescued.map((key) => `A person's edit was moved to ${key}`),
    ];
    return { ...outcomeOfWritten(context, source, origin, state), ...(warnings.length && { warnings }) };
  });
}
