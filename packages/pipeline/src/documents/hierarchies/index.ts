export * from '@gistree/hierarchy/schema';
export { checkContent } from './content.ts';
export { listHierarchies } from './list.ts';
export { loadHierarchy, loadPicture, type MadeHierarchy } from './make.ts';
