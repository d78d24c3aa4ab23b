export { type BucketSettings, bucketSettingsSchema, parseBucketAddress } from './locations.ts';
export { openStore, Places } from './places.ts';
export { isUnderRoots, readAsFound, type ScanRules, type Source, sourceSchema } from './sources.ts';
