import { digest } from '@gistree/core';
import { KEYS } from '../store/keys.ts';
import type { Job } from './public.ts';

/** Where the service keeps what it has accepted. From these alone, a lost queue is rebuilt. */
export const JOB_KEYS = {
  jobs: '.gistree/jobs/',
  job: (id: string): string => `.gistree/jobs/${id}.json`,
  data: (id: string): string => `.gistree/job-data/${id}/`,
  request: (id: string): string => `.gistree/job-data/${id}/request.json`,
  page: (id: string, plan: string, of: 'inputs' | 'outcomes' | 'outcomes-known', page: number): string =>
    `.gistree/job-data/${id}/${plan}/${of}-${page}.json`,
  /** Which meetings each page of outcomes names. */
  contents: (id: string, plan: string): string => `.gistree/job-data/${id}/${plan}/contents.json`,
  /** An empty object for each try of a job that is not over. */
  tickets: '.gistree/tickets/',
  /** An empty object for each call of a webhook that is still to be made. */
  deliveries: '.gistree/deliveries/',
  delivery: (id: string): string => `.gistree/deliveries/${id}`,
  uploads: '.gistree/uploads/',
  upload: (uploadId: string): string => `.gistree/uploads/${uploadId}/`,
  idempotencyKeys: '.gistree/idempotency/',
  idempotencyKey: (key: string): string => `.gistree/idempotency/${digest(key)}.json`,
  schedules: '.gistree/schedules/',
  schedule: (name: string): string => `.gistree/schedules/${name}.json`,
};

export const digestKeyOf = ({ id, schedule, created }: Pick<Job, 'id' | 'schedule' | 'created'>): string =>
  KEYS.digest(schedule ?? 'job', created.slice(0, 10), id);
