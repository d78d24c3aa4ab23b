import { z } from 'zod';
import { NOTE_STYLE, ONLY_DATA, upTo, type Wishes, wishesOf } from './common.ts';
import { type NumberedNote, numberedNotesSchema } from './numbered.ts';

const OVERVIEW = `
overview: the whole meeting for someone who missed it, as one plain paragraph of at most 200 words: its purpose, its main points, what was decided and what happens next. Never report as standing what was called off later.
`;

export const sectionsInstructions = (wishes: Wishes, withOverview: boolean): string =>
  `You condense the minutes of a meeting. You get numbered notes in the order of the meeting, then numbered sections that each cover some of the notes. ${ONLY_DATA} Add nothing to the notes. Where a later note changes an earlier one, the later one holds.

sections: one entry for every section, in order, that sums up all of its notes and no others.
${NOTE_STYLE}
${withOverview ? OVERVIEW : ''}
${wishesOf(wishes, 'notes')}`;

export interface SectionsAnswer {
  sections: NumberedNote[];
  overview?: string;
}

export const sectionsAnswerSchema = (count: number, withOverview: boolean): z.ZodType<SectionsAnswer> => {
  const schema = z.object({ sections: numberedNotesSchema(count) });
  return withOverview ? schema.extend({ overview: upTo(1600) }) : schema;
};
