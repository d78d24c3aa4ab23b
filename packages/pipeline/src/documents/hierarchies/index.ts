export * from '@gistree/hierarchy/schema';
export { listHierarchies } from './list.ts';
export { loadHierarchy, loadPicture, type MadeHierarchy } from './make.ts';
