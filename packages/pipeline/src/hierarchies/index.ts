export * from '@gistree/hierarchy/schema';
export { listHierarchies } from './list.ts';
export { type HierarchyResult, loadHierarchy, loadPicture, type MadeHierarchy, makeHierarchy } from './make.ts';
