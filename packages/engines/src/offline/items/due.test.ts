import { expect, test } from 'vitest';
import { CUES } from '../cues/index.ts';
import { deadlineIn, dueOf } from './due.ts';

function due(text, day, { dates } = CUES.en) {
  const deadline = deadlineIn(text, dates);
  return deadline && dueOf(deadline, day, dates);
}

const TUESDAY = '2026-03-10';

test.each([
  ['send it by Friday', '2026-03-13'],
  ['send it by Tuesday', '2026-03-17'],
  ['send it next Wednesday', '2026-03-18'],
  ['send it Thursday next week', '2026-03-19'],
  ['send it tomorrow morning', '2026-03-11'],
  ['send it by end of day', '2026-03-10'],
  ['send it by end of day Thursday', '2026-03-12'],
  ['send it by 3pm on Friday', '2026-03-13'],
  ['send it by the end of the week', '2026-03-13'],
  ['send it by the end of next week', '2026-03-20'],
  ['send it by the end of the month', '2026-03-31'],
  ['send it by the end of February', '2027-02-28'],
  ['send it by the 4th', '2026-04-04'],
  ['send it by the twenty-second of June', '2026-06-22'],
  ['send it by January 5', '2027-01-05'],
  ['send it by May 1, 2028', '2028-05-01'],
  ['send it in two weeks', '2026-03-24'],
  ['move the Monday call by Friday', '2026-03-13'],
  ['send it today or tomorrow', '2026-03-11'],
  ['send it by Thursday/Friday', '2026-03-13'],
  ['send it this week or next week', 'this week or next week'],
  ['send it next week', 'next week'],
  ['send it before the next meeting', 'before the next meeting'],
  ['send it by February 30', 'by February 30'],
  ["review Monday's outage", null],
  ['write up the notes from Friday', null],
  ['look at the second option', null],
])('%s', (text, expected) => expect(due(text, TUESDAY)).toBe(expected));

test('stays as spoken when the meeting has no date', () => expect(due('send it by Friday', null)).toBe('by Friday'));

test.each([
  ['до петък', '2026-03-13'],
  ['днес или утре', '2026-03-11'],
  ['до четвъртък/петък', '2026-03-13'],
  ['утре', '2026-03-11'],
  ['до 20 март', '2026-03-20'],
  ['до края на месеца', '2026-03-31'],
  ['следващата сряда', '2026-03-18'],
])('%s', (text, expected) => expect(due(`да изпрати офертата ${text}`, TUESDAY, CUES.bg)).toBe(expected));
