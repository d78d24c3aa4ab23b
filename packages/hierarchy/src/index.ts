export { buildHierarchy, faultIn, questionsFor } from './build.ts';
export { checkHierarchy } from './check.ts';
export { drawChart } from './picture/draw.ts';
export { answersIn } from './replies.ts';
export * from './schema.ts';
