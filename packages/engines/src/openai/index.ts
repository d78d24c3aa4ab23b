export { createEngine } from './engine.ts';
export { createModel, rehearseModel } from './model/model.ts';
