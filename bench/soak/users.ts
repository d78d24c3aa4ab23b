// What people do to the service during a soak, and what they may expect of it.
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Store } from '@gistree/core';
import { type Archive, KEYS } from '@gistree/pipeline';
import { findJob, isUnderWay, itemsOf, JOB_KEYS } from '@gistree/pipeline/jobs';
import { listKeys } from '../../packages/pipeline/src/store/json.ts';
import { inventFile } from '../meetings.ts';
import type { Rig } from './rig.ts';

const WORDS = 100;

export interface Meeting {
  name: string;
  sessionId: string;
  text: string;
  /** It was edited or removed, so its packet may be missing for a while. */
  isTouched?: boolean;
  isRemoved?: boolean;
}

export function inventSoakMeeting(index: number): Meeting {
  const [name, text] = inventFile(index, WORDS);
  return { name, text, sessionId: `${name.slice(0, 10)}-00-00-team-${index}` };
}

export class Users {
  readonly problems: string[] = [];
  readonly jobs = new Set<string>();
  /** Submissions whose jobs have not ended. */
  open = 0;
  /** By job, how many of its files are done. */
  readonly done = new Map<string, number>();
  private readonly turns = new Map<Meeting, Promise<unknown>>();

  constructor(
    private readonly rig: Rig,
    private readonly archive: Archive,
    private readonly sources: Store,
    readonly meetings: Meeting[],
    private readonly webhook: string,
  ) {}

  submit(below = ''): Promise<void> {
    const body = JSON.stringify({ source: this.rig.source + below, webhook: this.webhook });
    return this.follow('/v1/jobs', body, 'application/json');
  }

  upload(meeting: Meeting): Promise<void> {
    this.meetings.push(meeting);
    const query = new URLSearchParams({ name: meeting.name, webhook: this.webhook });
    return this.follow(`/v1/jobs?${query}`, meeting.text, 'text/plain');
  }

  async edit(meeting: Meeting, mark: number): Promise<void> {
    meeting.isTouched = true;
    meeting.text += `\nAda Brook: I counted ${mark} more crates.\n`;
    const saved = Promise.resolve(this.turns.get(meeting)).then(() => this.sources.put(meeting.name, meeting.text));
    this.turns.set(meeting, saved);
    await saved;
    await this.submit(`/${meeting.name}`);
  }

  async remove(meeting: Meeting): Promise<void> {
    if (!(await this.archive.store.has(KEYS.packetIndex(meeting.sessionId)))) return;
    meeting.isTouched = meeting.isRemoved = true;
    const { status, json } = await this.rig.call(`/v1/meetings/${meeting.sessionId}`, { method: 'DELETE' });
    // 404 follows a try whose answer was lost.
    if (status !== 204 && status !== 404) this.problems.push(`A removal answered ${JSON.stringify(json)}`);
  }

  /** Once all is quiet: each meeting is there once with its newest text, and nothing else is. */
  async checkArchive(): Promise<void> {
    const { archive, problems } = this;
    const kept = new Map(this.meetings.flatMap((one) => (one.isRemoved ? [] : [[one.sessionId, one] as const])));
    const listed = new Set((await archive.list()).items.map(({ sessionId }) => sessionId));
    for (const sessionId of listed) if (!kept.has(sessionId)) problems.push(`${sessionId} should not be there`);
    for (const [sessionId, { text }] of kept) {
      const last = listed.has(sessionId) && (await archive.meeting(sessionId).catch(() => null))?.utterances.at(-1);
      if (!last) problems.push(`${sessionId} is missing`);
      else if (!text.trimEnd().endsWith(last.text)) problems.push(`${sessionId} has an old text`);
    }
    problems.push(...(await archive.verify()).faults.map((fault) => `verify: ${JSON.stringify(fault)}`));
    const jobs = (await listKeys(archive.store, JOB_KEYS.jobs)).length;
    if (jobs !== this.jobs.size) problems.push(`${this.jobs.size} submissions made ${jobs} jobs`);
  }

  private async follow(path: string, body: string, type: string): Promise<void> {
    this.open++;
    try {
      const headers = { 'content-type': type, 'idempotency-key': randomUUID() };
      const { status, json } = await this.rig.call(path, { method: 'POST', body, headers });
      if (status !== 202) return void this.problems.push(`A submission answered ${JSON.stringify(json)}`);
      this.jobs.add(json.id);
      await this.checkEnd(json.id);
    } finally {
      this.open--;
    }
  }

  /** It reads the store itself, so that it sees a job's end at once, whatever has befallen the server. */
  private async checkEnd(id: string): Promise<void> {
    const { archive, problems } = this;
    let job = await findJob(archive.store, id);
    for (; job && isUnderWay(job); job = await findJob(archive.store, id)) {
      this.done.set(id, job.stages.done);
      await setTimeout(500);
    }
    this.done.set(id, job?.counts.total ?? 0);
    if (job?.status !== 'completed') problems.push(`Job ${id} ended as ${JSON.stringify({ ...job, progress: null })}`);
    if (!job) return;
    const listed = new Set((await archive.list()).items.map(({ sessionId }) => sessionId));
    const touched = new Set(this.meetings.flatMap((one) => (one.isTouched ? one.sessionId : [])));
    const sources = new Set<string>();
    for await (const { source, sessionId } of itemsOf(archive, job, 0)) {
      if (sources.has(source)) problems.push(`Job ${id} reports ${source} twice`);
      sources.add(source);
      // Only a packet that has its index gets into the catalogue.
      if (sessionId && !touched.has(sessionId) && !listed.has(sessionId))
        problems.push(`Job ${id} was called complete before ${sessionId} was`);
    }
    if (sources.size !== job.counts.total) problems.push(`Job ${id} has ${sources.size} of ${job.counts.total} items`);
  }
}
