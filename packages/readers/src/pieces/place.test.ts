import { expect, test } from 'vitest';
import { readOne } from '../testing/read.ts';

const SPEECH = 'Ana: Hello.\nBo: Hi.';

test.for([
  ['2026-02-23_071/transcript.vtt', 'transcript', '2026-02-23'],
  ['notes/2024-04/april-08.md', 'april-08', '2024-04-08'],
  ['2024/04/08/Roof.txt', 'Roof', '2024-04-08'],
  ['2024-01-01 Backup/2024-05-02 Roof/part one.txt', 'part one', '2024-05-02'],
  ['Roof review/transcript (2).txt', 'Roof review', null],
  ['Roof 2 May 2024.txt', 'Roof', '2024-05-02'],
  ['2024.05.02 14.30 - Roof.TXT', 'Roof', '2024-05-02T14:30:00'],
  ['Roof_25-12-2024.txt', 'Roof', '2024-12-25'],
  ['GMT20240312-230214_Recording.cc.vtt', 'Zoom meeting', '2024-03-12T23:02:14Z'],
  ['Roof - B-20240521_140312-Meeting Recording (1).txt', 'Roof - B', '2024-05-21T14:03:12'],
  ['Roof - 2025_06_03 10_00 GMT-04_00 - Transcript.txt', 'Roof', '2025-06-03T10:00:00-04:00'],
  ['Roof-transcript-2024-11-05T12-00-00.000Z-01JBX4Y7ZK3M9QW2E5R8T6V0CD.txt', 'Roof', '2024-11-05T12:00:00Z'],
  ['Rowing club-dQw4w9WgXcQ.en.vtt', 'Rowing club', null],
  ['Order 20241345 v1.2.24.txt', 'Order 20241345 v1.2.24', null],
  ['.txt', 'Untitled', null],
])('%s is titled and dated by its path', ([path, title, date]) => {
  expect(readOne(SPEECH, path)).toMatchObject({ title, date, warnings: [] });
});

test.for([
  '2024-03-25',
  '2024/3/25',
  '25.03.2024',
  '25. 3. 2024',
  '3/25/2024',
  '25/03/24',
  '20240325',
  'March 25, 2024',
  'Monday, 25th of March 2024',
  '25-Mar-24',
  'Mar. 25 2024',
  '25. März 2024',
  '25 mars 2024',
  '25 de marzo de 2024',
  '25 март 2024 г.',
  '2024年3月25日',
])('reads the date %s', (date) => {
  expect(readOne(`Date: ${date}\n\n${SPEECH}`, '2020-01-01.txt')).toMatchObject({ date: '2024-03-25', warnings: [] });
});

test.for([
  ['---\ntitle: "Roof"\ndate: 2024-03-25T09:30:00+02:00\n---', 'Roof', '2024-03-25T09:30:00+02:00'],
  ['# Status update – March 25, 2024', 'Status update', '2024-03-25'],
  ['**Subject:** Roof\n**Date:** 25 March 2024\n**Time:** 12:05 am', 'Roof', '2024-03-25T00:05:00'],
  ['Exported on 2024-03-25', 'meeting', null],
  ['Date: 2024-02-30', 'meeting', null],
  [`Title: ${'long '.repeat(30)}`, 'long '.repeat(30).trim(), null],
])('reads the header %j', ([header, title, date]) => {
  expect(readOne(`${header}\n\n${SPEECH}`)).toMatchObject({ title, date });
});

test('says when a date could be either of two, and obeys --date-order', () => {
  for (const [text, path] of [
    [`Date: 03/04/2025\n${SPEECH}`, 'a.txt'],
    [SPEECH, 'Roof 03-04-2025.txt'],
  ]) {
    expect(readOne(text, path)).toMatchObject({
      date: '2025-04-03',
      warnings: [expect.stringContaining('--date-order')],
    });
    expect(readOne(text, path, { dateOrder: 'mdy' })).toMatchObject({ date: '2025-03-04', warnings: [] });
  }
});

test('a date that is only spoken is not the date of the meeting', () => {
  expect(readOne('Ana: We open on 2024-05-02\nBo: Fine.').date).toBeNull();
});
