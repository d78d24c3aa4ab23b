export type { MeetingFiles } from './passages.ts';
export { SearchIndex } from './search-index.ts';
export type { IndexedMeeting } from './write.ts';
