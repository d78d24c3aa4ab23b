export type { MeetingFiles } from './entries.ts';
export { SearchIndex } from './search-index.ts';
export type { IndexedMeeting } from './write.ts';
