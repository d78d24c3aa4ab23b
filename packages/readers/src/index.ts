export {
  findDuplicates,
  holdsSketch,
  type Likeness,
  likenessOf,
  likenessSchema,
  sharesSpeech,
  sketchOf,
} from './likeness.ts';
export { checkReadOptions, readPlainText, readSource } from './read-source.ts';
export type { Reading, SourceFile } from './reading.ts';
