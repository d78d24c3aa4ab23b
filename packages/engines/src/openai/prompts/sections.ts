import { z } from 'zod';
import { NOTE_STYLE, ONLY_DATA, upTo, type Wishes, wishesOf } from './common.ts';
import { type NumberedNote, numberedNotesSchema } from './numbered.ts';

const overviewOf = (words: number): string => `
overview: the whole meeting for someone who missed it, in about ${words} words of plain prose, or fewer if little happened. Open with a short paragraph on what matters most. Then go through its subjects, with their names, figures and outcomes, in paragraphs with a blank line between. Never report as standing what was called off later.
`;

/** `overviewWords` is 0 where no overview is wanted. */
export const sectionsInstructions = (wishes: Wishes, overviewWords: number): string =>
  `You condense the minutes of a meeting. You get numbered notes in the order of the meeting, then numbered sections that each cover some of the notes. ${ONLY_DATA} Add nothing to the notes. Where a later note changes an earlier one, the later one holds.

sections: one entry for every section, in order, that sums up all of its notes and no others.
${NOTE_STYLE}
${overviewWords ? overviewOf(overviewWords) : ''}
${wishesOf(wishes, 'notes')}`;

export interface SectionsAnswer {
  sections: NumberedNote[];
  overview?: string;
}

export const sectionsAnswerSchema = (count: number, overviewWords: number): z.ZodType<SectionsAnswer> => {
  const schema = z.object({ sections: numberedNotesSchema(count) });
  return overviewWords ? schema.extend({ overview: upTo(overviewWords * 9) }) : schema;
};
