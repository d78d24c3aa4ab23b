import { durationOf, type Finding, SURE, speakersOf, sum } from '@gistree/core';
import { formatHierarchy } from '@gistree/hierarchy/schema';
import { drawChart, topicChart } from '@gistree/hierarchy/topics';
import { FILES, type Packet, renderPacket } from '@gistree/packet';
import { formatRecord } from '../archive/records.ts';
import { detailsOf, type Listing, markAt, type Written } from '../archive/state.ts';
import { STAGE_VERSIONS } from '../models/versions.ts';
import type { Batch } from '../run/run.ts';
import { KEYS } from '../store/keys.ts';
import { type Assembly, assemble } from './assemble.ts';
import { holdsTalk } from './pieces.ts';
import type { Analysis, Task } from './task.ts';

/** All that is stored of a meeting, rendered before anything is written. */
export interface Edition {
  /** By key, without the index. */
  files: Map<string, string>;
  index: string;
  written: Written;
  warnings: string[];
}

const countSure = (items: Finding[]): number => items.filter(({ confidence }) => confidence >= SURE).length;

function listingOf({ record, tree }: Assembly, { files, index }: Packet): Listing {
  const { sessionId, title, date, series, status, cutShort, engine, utterances, itemsSought } = record;
  return {
    ...{ sessionId, title, date, series, status, cutShort, engine },
    headline: tree.headline,
    duration: durationOf(utterances),
    speakers: speakersOf(utterances).length,
    decisions: itemsSought ? countSure(record.decisions) : null,
    actionItems: itemsSought ? countSure(record.actionItems) : null,
    summaryTokens: files.find(({ file }) => file === FILES.summary)?.tokens ?? 0,
    tokens: sum([index, ...files].map(({ tokens }) => tokens)),
  };
}

export function editionOf({ id, attempt, timezone }: Batch, task: Task, analysis: Analysis): Edition {
  const { sessionId, options, transcript } = task;
  const now = new Date();
  const { record, tree } = assemble(task, analysis, timezone);
  const packet = renderPacket(record, tree, now, options.parent);
  const files = new Map([
    [KEYS.record(sessionId), formatRecord(record)],
    [KEYS.tree(sessionId), `${JSON.stringify(tree, null, 2)}\n`],
    ...packet.files.map(({ path, text }) => [KEYS.packet(sessionId) + path, text] as const),
  ]);
  const chart = topicChart(record, tree);
  if (chart)
    files
      .set(KEYS.picture(sessionId), drawChart(chart))
      .set(KEYS.hierarchy(sessionId), formatHierarchy(chart.hierarchy));
  if (task.pieces && !task.pieces.every(holdsTalk)) files.set(KEYS.pieces(sessionId), JSON.stringify(task.pieces));
  const written = {
    ...{ at: now.toISOString(), by: id, attempt, options },
    details: detailsOf(transcript),
    sourceSha256: transcript.source.sha256,
    versions: { ...analysis.versions, packet: STAGE_VERSIONS.packet },
    hasGaps: record.gaps.length > 0,
    marks: [...files, [KEYS.packetIndex(sessionId), packet.index.text] as const].map(([key, text]) =>
      markAt(sessionId, key, text),
    ),
    listing: listingOf({ record, tree }, packet),
  };
  return { files, index: packet.index.text, written, warnings: record.warnings };
}
