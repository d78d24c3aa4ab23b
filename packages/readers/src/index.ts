export { joinPieces, type Piece } from './grouping/join.ts';
export { surveyOf } from './grouping/survey.ts';
export { fitsTrace, isRevision, openingOf, traceOf } from './likeness/edits.ts';
export { checkReadOptions, readPlainText, readSource, readWhole } from './read-source.ts';
export type { Reading, SourceFile } from './reading.ts';
