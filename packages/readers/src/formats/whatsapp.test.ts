import { expect, test } from 'vitest';
import { zip } from '../testing/exports.ts';
import { brief, readOne, readOneAsync } from '../testing/read.ts';

const [LRM, RLM, NARROW] = ['\u200e', '\u200f', '\u202f'];
const chat = (...days) => days.map((day, index) => `${day}, 09:0${index} - Ana: Hi.`).join('\n');

test.for([
  ['17/03/2026, 21:01 - ', 'T21:01:00'],
  [`3/17/26, 9:01${NARROW}PM - `, 'T21:01:00'],
  ['3/17/26, 12:01 am - ', 'T00:01:00'],
  ['17/3/2026 9:01 p. m. - ', 'T21:01:00'],
  ['2026-03-17, 9:01 p.m. - ', 'T21:01:00'],
  ['17/03/26 21.01 - ', 'T21:01:00'],
  ['17.03.26, 21:01 - ', 'T21:01:00'],
  ['17.3.2026 klo 21.01 - ', 'T21:01:00'],
  ['17.03.26 г., 21:01 ч. - ', ''],
  ['17.03.26, 9:01 nachm. - ', ''],
  ['2026/3/17 下午9:01 - ', ''],
  ['2026. 3. 17. 오후 9:01 - ', ''],
  [`${RLM}١٧${RLM}/٣${RLM}/٢٠٢٦، ٩:٠١ م - `, ''],
  ['[17/03/2026, 21:01:05] ', 'T21:01:05'],
  [`[3/17/26, 9:01:05${NARROW}PM] `, 'T21:01:05'],
  ['[17-03-2026 21:01:05] ', 'T21:01:05'],
  ['[21:01, 17/03/2026] ', 'T21:01:00'],
  ['3/17/26, 9:01:05 PM: ', 'T21:01:05'],
])('reads the stamp %j', ([stamp, time]) => {
  const transcript = readOne(
    `${stamp}Ana Ruiz: At 5 - tea: yes?\n\nNote: bring cups\n${stamp}+44 20 7946 0000: Fine.\n`,
  );
  expect(brief(transcript)).toEqual(['Ana Ruiz|At 5 - tea: yes?\n\nNote: bring cups', '+44 20 7946 0000|Fine.']);
  expect(transcript).toMatchObject({ source: { format: 'whatsapp' }, date: `2026-03-17${time}`, warnings: [] });
});

test.for([
  ['a late day after the 12th', ['04/05/26', '04/21/26'], {}, '2026-04-05'],
  ['the same, against the option', ['04/05/26', '21/05/26'], { dateOrder: 'mdy' }, '2026-05-04'],
  ['time that would run backwards', ['03/10/26', '04/02/26'], {}, '2026-03-10'],
  ['full stops', ['04.05.26'], {}, '2026-05-04'],
  ['the option', ['04/05/26'], { dateOrder: 'mdy' }, '2026-04-05'],
])('the order of day and month is settled by %s', ([, days, options, day]) => {
  expect(readOne(chat(...days), 'a.txt', options)).toMatchObject({ date: `${day}T09:00:00`, warnings: [] });
});

test('an order that nothing settles is a guess, with a warning', () => {
  const warnings = [expect.stringContaining('--date-order')];
  expect(readOne(chat('04/05/26'))).toMatchObject({ date: '2026-05-04T09:00:00', warnings });
  expect(readOne(chat('04/05/26', '04/06/26'))).toMatchObject({ date: '2026-04-05T09:00:00', warnings });
});

test('a later message has its own day', () => {
  expect(readOne(chat('17/03/26', '02/04/26')).utterances.map(({ day }) => day)).toEqual([undefined, '2026-04-02']);
});

test("Android's notices and placeholders are nobody's words", () => {
  const lines = [
    'Messages and calls are end-to-end encrypted. Tap to learn more.',
    'Ana created group "Roof: phase 2"',
    'Ana changed the group description to: tiles\nand gutters',
    'Ana: <Media omitted>',
    'Bo: <Medien ausgeschlossen>',
    'Bo: IMG-20260317-WA0001.jpg (archivo adjunto)\nThe crack',
    'Ana: This message was deleted',
    'Ana: Use <b> there <This message was edited>',
    'Bo left',
  ];
  const transcript = readOne(lines.map((line) => `17/03/2026, 21:00 - ${line}`).join('\n'));
  expect(brief(transcript)).toEqual(['Bo|The crack', 'Ana|Use <b> there']);
  expect(transcript.warnings).toEqual(['Left out 7 notices or attachments.']);
});

test('iOS marks its own words, in any language', async () => {
  const stamp = '[17.03.26, 21:00:01]';
  const text = [
    `${stamp} Dach: ${LRM}Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.`,
    `${LRM}${stamp} Ana: ${LRM}<Anhang: 00000001-PHOTO.jpg>`,
    `${LRM}${stamp} ~${NARROW}Bo: Der Riss ${LRM}Bild weggelassen`,
    `${stamp} \u202aAna\u202c: Danke, @\u2068Bo\u2069 ${LRM}<Diese Nachricht wurde bearbeitet.>`,
    `${stamp} Ana: ${LRM}Standort: https://example.org/roof`,
  ].join('\r\n');
  const transcript = await readOneAsync(zip({ '_chat.txt': text, '00000001-PHOTO.jpg': 'x' }), 'Dach.zip');
  expect(brief(transcript)).toEqual(['Bo|Der Riss', 'Ana|Danke, @Bo', 'Ana|Standort: https://example.org/roof']);
  expect(transcript.title).toBe('Dach');
});

test('a dialogue under a dated line is no chat', () => {
  expect(readOne('17/03/2026 10:00 - Topic: roof\nAna: Hi.\nBo: Hello.').source.format).toBe('text');
});
