export {
  findDuplicates,
  holdsSketch,
  type Likeness,
  likenessOf,
  likenessSchema,
  sharesSpeech,
  sketchOf,
} from './likeness.ts';
export { FORMATS, reasonToSkip } from './names.ts';
export { checkReadOptions, readSource } from './read-source.ts';
export type { Reading, SourceFile } from './reading.ts';
