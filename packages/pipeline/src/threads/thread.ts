// What a thread of the pool runs. It has the archive open for itself, for as long as it lives.
import { failureOf } from '@gistree/core';
import { Places } from '@gistree/storage';
import { OpenArchive } from '../archive/open-archive.ts';
import type { Reply, Request } from './pool.ts';
import { perform } from './tasks.ts';

let opened: Promise<OpenArchive> | undefined;

async function open({ location, settings }: Request): Promise<OpenArchive> {
  const places = new Places(settings.s3);
  return new OpenArchive(await places.store(location), settings, places);
}

export default async function answer(request: Request): Promise<Reply> {
  try {
    opened ??= open(request);
    return { value: await perform(await opened, request.name, request.values) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
