// The digest of what a scheduled run took in. A worker has no search index, so it reads those meetings and their series.

import { bySeries, digestPage } from '@gistree/across/digest';
import { Pen, words } from '@gistree/across/page';
import { plural } from '@gistree/core';
import { saveDigest } from '../archive/digests.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { meetingOf } from '../knowledge/briefs.ts';
import { placesAround } from '../knowledge/neighbours.ts';
import { HORIZON, inTheirSeries, trackerOf } from '../knowledge/tracker.ts';
import type { StoredJob } from './job.ts';
import { digestKeyOf } from './keys.ts';
import { outcomesOf } from './pages.ts';

/** A first run may take in a whole archive, and a page has no room for more. */
const MOST_MEETINGS = 60;
const TOKENS = 8000;

/** Says whether there was anything to write. */
export async function writeJobDigest(archive: OpenArchive, job: StoredJob): Promise<boolean> {
  const taken = new Set<string>();
  for await (const { status, sessionId } of outcomesOf(archive.store, job))
    if (sessionId && (status === 'completed' || status === 'partial')) taken.add(sessionId);
  const newest = [...taken].sort().slice(-MOST_MEETINGS);
  const around = await placesAround(archive, newest, HORIZON);
  const own = around.filter(({ row }) => newest.includes(row.listing.sessionId));
  if (!own.length) return false;
  const rows = [...new Set(own.flatMap(({ row, earlier }) => [...earlier, row]))];
  const items = await archive.keep(trackerOf).follow(inTheirSeries(rows));
  const meetings = own.map(({ row }) => meetingOf(row.listing));
  const part = taken.size > newest.length ? `, the latest of ${plural(taken.size, 'meeting')}` : '';
  const title = `Digest: what ${words(job.schedule ?? job.id)} took in on ${job.created.slice(0, 10)}${part}`;
  const { markdown } = digestPage(title, bySeries(meetings, items), TOKENS, new Pen('files', '../'));
  const sessionIds = rows.map(({ listing }) => listing.sessionId);
  await saveDigest(archive.store, digestKeyOf(job), markdown, sessionIds);
  return true;
}
