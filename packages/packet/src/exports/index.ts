export { renderPage } from './page.ts';
export { csvOf } from './table.ts';
export { type TaskFile, taskFiles } from './task-files.ts';
