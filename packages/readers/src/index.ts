export { findDuplicates, type Likeness, likenessOf, likenessSchema } from './likeness/duplicates.ts';
export { holdsSketch, sharesSpeech, sketchOf } from './likeness/edits.ts';
export { checkReadOptions, readPlainText, readSource } from './read-source.ts';
export type { Reading, SourceFile } from './reading.ts';
