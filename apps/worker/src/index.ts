export { startCaretaker } from './caretaker.ts';
export { startWorkers } from './workers.ts';
