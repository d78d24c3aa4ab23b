export { type Built, buildHierarchy, questionsFor } from './build.ts';
export { checkHierarchy } from './check.ts';
export type { Chart } from './compose.ts';
export { drawChart } from './picture/draw.ts';
export { answersIn } from './replies.ts';
export * from './schema.ts';
