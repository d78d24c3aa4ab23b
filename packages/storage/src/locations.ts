import { GistreeError } from '@gistree/core';
import { z } from 'zod';

/** What is left out comes from the AWS SDK's standard sources. */
export const bucketSettingsSchema = z
  .strictObject({
    endpoint: z.url().describe('Of an S3-compatible server'),
    region: z.string(),
    credentials: z.object({
      accessKeyId: z.string(),
      secretAccessKey: z.string(),
      sessionToken: z.string().optional(),
    }),
  })
  .partial();
export type BucketSettings = z.infer<typeof bucketSettingsSchema>;

export interface BucketAddress {
  bucket: string;
  /** Without a slash at either end. */
  key: string;
}

/** Null for a path. */
export function parseBucketAddress(location: string): BucketAddress | null {
  if (!/^[a-z][a-z\d]+:\/\//i.test(location)) return null;
  const [, bucket, key = ''] = /^s3:\/\/([\w.-]+)(?:\/(.*?)\/*)?$/s.exec(location) ?? [];
  if (!bucket)
    throw new GistreeError('usage', `${location} is neither a path nor an address such as s3://bucket/prefix`);
  return { bucket, key };
}

export const formatBucketAddress = ({ bucket, key }: BucketAddress): string => `s3://${bucket}${key && `/${key}`}`;
