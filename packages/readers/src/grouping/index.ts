// Loads no format's reader, so that planning a batch in which nothing changed stays cheap.
export { foldersOf, recurringNames } from '../pieces/series.ts';
export { type Joining, joinCopies, joiningOf, joiningSchema } from './elsewhere.ts';
export { groupFiles, type Member, WHY_JOINED } from './group.ts';
export { neighboursAmong } from './neighbours.ts';
export { type Survey, surveySchema } from './survey.ts';
