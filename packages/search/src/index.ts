export type { LabelUse } from './items.ts';
export { SearchIndex } from './search-index.ts';
export type { IndexedMeeting } from './write.ts';
