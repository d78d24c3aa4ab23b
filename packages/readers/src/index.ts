export { findDuplicates, type Likeness, likenessOf, likenessSchema } from './likeness/duplicates.ts';
export { fitsTrace, isRevision, openingOf, traceOf } from './likeness/edits.ts';
export { checkReadOptions, readPlainText, readSource } from './read-source.ts';
export type { Reading, SourceFile } from './reading.ts';
