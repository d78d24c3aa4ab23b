import { expect, test } from 'vitest';
import { readOne } from '../testing/read.ts';

const SPEECH = 'Ana: Hello.\nBo: Hi.';

test.for([
  ['2026-02-23_071/transcript.vtt', 'Meeting 071', '2026-02-23'],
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
  ...[
    ...['2026/April/21/Roof', '2026/04-April/21/Roof', '2026/04 Apr/21st/Roof', '2026/4/21/Roof', '2026/04-21/Roof'],
    ...['2026/April-04/21/Roof', 'April 2026/Tue 21/Roof', '2026/avril/21/Roof', '2026/04/21 April/Roof'],
    ...['2026/21 April/Roof', '2026-04/04-21/Roof', '2026年/4月/21日/Roof'],
  ].map((path) => [`${path}.txt`, 'Roof', '2026-04-21']),
  ['2026/04-April/21 Roof.txt', '21 Roof', '2026-04-21'],
  ['2026/04-April/Roof.txt', 'Roof', null],
  ['2026/April/Roof 2.txt', 'Roof 2', null],
  ['2026/April/31/Roof.txt', 'Roof', null],
  ['2026/04-April.txt', '04-April', '2026-04-04'],
  ['260716_1102.txt', '260716_1102', '2026-07-16T11:02:00'],
  ['Roof 260716-110233.txt', 'Roof', '2026-07-16T11:02:33'],
  ['Roof_260716_001.txt', 'Roof 001', '2026-07-16'],
  ['Order 260716.txt', 'Order 260716', null],
  ['Order 261316_1102.txt', 'Order 261316_1102', null],
  ['Roof-20260714_100012-Besprechungsaufzeichnung.txt', 'Roof', '2026-07-14T10:00:12'],
  ['Roof-20260714_100012UTC-Enregistrement de la réunion (1).txt', 'Roof', '2026-07-14T10:00:12Z'],
  ['Roof-20260714_100012-会議の録音.txt', 'Roof', '2026-07-14T10:00:12'],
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
  expect(readOne(`Date: ${date}\n\n${SPEECH}`)).toMatchObject({ date: '2024-03-25', warnings: [] });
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

test.for([
  ...['2026-04-02T23:30:00-0700', '2026-04-02 23:30:00 -0700', '2026-04-02T23:30-07:00', '2026-04-02T23:30:00.5-07'],
  ...['Thu, 02 Apr 2026 23:30:00 -0700', 'Thu Apr 2 23:30:00 2026 -0700', 'Thu Apr 02 23:30:00 -0700 2026'],
  ...['20260402T233000-0700', '2 April 2026 11:30 PM (UTC−07:00)'],
])('reads the offset in %s', (date) => {
  expect(readOne(`Date: ${date}\n\n${SPEECH}`).date).toBe('2026-04-02T23:30:00-07:00');
});

test.for(['10:00-11:00', '10:00-1100', '10:00:00-11:00:00', '10:00 - 11:30'])(
  '%s is a range, not an offset',
  (time) => {
    expect(readOne(`Date: 2026-04-02 ${time}\n\n${SPEECH}`).date).toBe('2026-04-02T10:00:00');
  },
);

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
