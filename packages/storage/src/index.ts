export { parseBucketAddress } from './locations.ts';
export { openStore } from './open-store.ts';
export { fetchSource, isUnderRoots, openSource, type Source, scanSources, sourceSchema } from './sources.ts';
