export { checkTree, type TreeCheck } from './check.ts';
export { outlineOf } from './outline.ts';
export { boundNote, buildTree, reconstruct } from './tree.ts';
