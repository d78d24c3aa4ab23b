export { startCaretaker } from './caretaker.ts';
export type { WebhookSettings } from './courier.ts';
export { startWorkers } from './workers.ts';
