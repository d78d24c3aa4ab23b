export { openArchive } from '../archive/open.ts';
export { exportPage, exportTasks } from './export.ts';
export { finderOf } from './find.ts';
export { meetingsBefore, removeMeetings, requireKnown } from './remove.ts';
export * from './show.ts';
