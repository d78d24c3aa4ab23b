// A zip is grouped by the same function as a folder, so these layouts stand for both.
import { describe, expect, test } from 'vitest';
import { EXPORTS, remarks, zip } from '../testing/exports.ts';
import { readAllAsync, readOne, transcriptsOf } from '../testing/read.ts';

const talk = (seed = 1, words = 400) => EXPORTS.vtt(remarks(words, seed));
const misheard = (seed = 1) =>
  EXPORTS.vtt(remarks(400, seed).map((one) => ({ ...one, text: one.text.replace(/ \w+/, ' um') })));
const chat = (text = 'Here is the link to the quote.') =>
  `00:00:20\tBo Lindgren:\t${text}\n00:01:10\tDana Wu:\tThanks, got it.\n`;
const AGENDA = '# Agenda\n\n- Mooring fees\n- Dredging\n';
const MINUTES = '# Minutes\n\nThe fees were reviewed.\n\n## Decisions\n\n- The fees rise by two per cent.\n';
const SPECIFICATION =
  '# Crane specification\n\nStatus: draft\n\n## Load\n\nThe crane lifts up to four tonnes.\n\n## Reach\n\nThe arm reaches the far side of the dock.\n';

const read = (files, options?) => readAllAsync(zip(files), 'export.zip', options);

/** Each meeting as its files with their roles, and each other file with its fate. */
async function layoutOf(files, options?) {
  const readings = await read(files, options);
  return readings.flatMap((reading) => {
    if ('pieces' in reading)
      return reading.pieces.map(({ key, role }) => (role === 'transcript' ? key : `${role} ${key}`)).join(' + ');
    if ('transcript' in reading) return reading.key;
    return reading.partOf ? [] : `${'error' in reading ? 'failed' : 'skipped'} ${reading.key}`;
  });
}

test.for<[string, Record<string, string>, string[]]>([
  [
    'a corrected transcript, its raw one and its chat',
    { 'transcript.vtt': misheard(), 'transcript_corrected.vtt': talk(), 'chat.txt': chat() },
    ['transcript_corrected.vtt + chat chat.txt + copy transcript.vtt'],
  ],
  [
    'a breakout beside its call',
    { 'Transcript.VTT': talk(), 'CHAT.TXT': chat(), 'transcript_b.vtt': talk(2), 'chat_b.txt': chat('Another room.') },
    ['Transcript.VTT + chat CHAT.TXT', 'transcript_b.vtt + chat chat_b.txt'],
  ],
  [
    "a breakout's chat without its transcript",
    { 'transcript.vtt': talk(), 'chat_b.txt': '00:00:20\tEli Park:\tAnother room.\n' },
    ['transcript.vtt', 'chat_b.txt'],
  ],
  [
    "two of Zoom's cloud recordings of one day",
    {
      'GMT20260504-090000_Recording.transcript.vtt': talk(),
      'GMT20260504-090000_RecordingnewChat.txt': chat(),
      'GMT20260504-100000_Recording.transcript.vtt': talk(2),
      'GMT20260504-100000_RecordingnewChat.txt': chat('Later.'),
    },
    [
      'GMT20260504-090000_Recording.transcript.vtt + chat GMT20260504-090000_RecordingnewChat.txt',
      'GMT20260504-100000_Recording.transcript.vtt + chat GMT20260504-100000_RecordingnewChat.txt',
    ],
  ],
  [
    "Zoom's local folder",
    {
      '2026-05-04 10.00.00 Roof/meeting_saved_closed_caption.txt': EXPORTS['zoom-captions'](remarks(400)),
      '2026-05-04 10.00.00 Roof/meeting_saved_new_chat.txt': EXPORTS['zoom-chat'](remarks(24, 5)),
    },
    [
      '2026-05-04 10.00.00 Roof/meeting_saved_closed_caption.txt + chat 2026-05-04 10.00.00 Roof/meeting_saved_new_chat.txt',
    ],
  ],
  [
    "Meet's transcript and notes",
    {
      'Roof - 2026_05_04 10_00 CEST - Transcript.txt': EXPORTS.meet(remarks(400)),
      'Roof - 2026_05_04 10_00 CEST - Notes by Gemini.md': MINUTES,
    },
    ['Roof - 2026_05_04 10_00 CEST - Transcript.txt + notes Roof - 2026_05_04 10_00 CEST - Notes by Gemini.md'],
  ],
  [
    'agendas in a folder of their own, by number or by day',
    {
      'Agendas/HB-7.md': AGENDA,
      'Agendas/HB-8.md': AGENDA,
      'Agendas/2026-06-01.md': AGENDA,
      'Harbour/07_HB.vtt': talk(),
      'Harbour/2026-06-01.vtt': talk(2),
    },
    [
      'skipped Agendas/HB-8.md',
      'Harbour/07_HB.vtt + notes Agendas/HB-7.md',
      'Harbour/2026-06-01.vtt + notes Agendas/2026-06-01.md',
    ],
  ],
  [
    'two talks in one folder',
    { 'a/morning.vtt': talk(), 'a/evening.vtt': talk(2) },
    ['a/morning.vtt', 'a/evening.vtt'],
  ],
  ['two talks of one name', { 'roof.vtt': talk(), 'roof.srt': EXPORTS.srt(remarks(400, 2)) }, ['roof.vtt', 'roof.srt']],
  [
    'a chat that could be of either',
    { '2026-05-04/roof.vtt': talk(), '2026-05-04/drains.vtt': talk(2), '2026-05-04/chat.txt': chat() },
    ['2026-05-04/roof.vtt', '2026-05-04/drains.vtt', '2026-05-04/chat.txt'],
  ],
  [
    'notes of another subject or day',
    { '2026-05-04 roof.vtt': talk(), '2026-05-04 fees minutes.md': MINUTES, '2026-05-11 roof minutes.md': MINUTES },
    ['2026-05-04 roof.vtt', '2026-05-04 fees minutes.md', '2026-05-11 roof minutes.md'],
  ],
  [
    'minutes and their agenda',
    { 'board minutes.md': MINUTES, 'board agenda.md': AGENDA },
    ['board minutes.md + notes board agenda.md'],
  ],
  [
    'a corrected fragment beside the whole',
    { 'roof.vtt': talk(1, 1500), 'roof corrected.vtt': talk(1, 600) },
    ['roof.vtt + copy roof corrected.vtt'],
  ],
  [
    'side files',
    {
      'README.md': '# Calls\n\nNote: we meet on Mondays.\n\nContact: the office.\n',
      'crane.md': SPECIFICATION,
      'release-notes.md': '# Release notes\n\n## Fixed\n\n- The crane stops at the edge.\n',
      'group.txt': 'Harbour board\n',
      'summary.json': '{"highlights": []}',
      'transcript_changes.tsv': 'original\tcorrected\nruf\troof\n',
      'server.log': 'GET /index 200\nGET /about 404\n',
      'chat.txt': '',
    },
    [
      'README.md',
      'crane.md',
      'release-notes.md',
      'group.txt',
      'summary.json',
      'transcript_changes.tsv',
      'server.log',
      'chat.txt',
    ].map((name) => `skipped ${name}`),
  ],
  [
    'damaged and unlabelled transcripts',
    {
      'a.vtt': 'WEBVTT\n',
      'transcript.json': '{"segments": [{"te',
      'b.txt': 'so we looked at the roof and it leaks.\nwe should fix it',
    },
    ['failed a.vtt', 'failed transcript.json', 'b.txt'],
  ],
])('%s', async ([, files, expected]) => {
  expect(await layoutOf(files)).toEqual(expected);
  const reversed = Object.fromEntries(Object.entries(files).reverse());
  expect((await layoutOf(reversed)).sort()).toEqual(expected.toSorted());
});

test('without grouping, each text is a meeting under its own name', async () => {
  const files = {
    'ops/2026-05-04_012/transcript.vtt': talk(),
    'ops/2026-05-04_012/chat.txt': chat(),
    'ops/README.md': '# Ops\n\nHello.',
  };
  const transcripts = transcriptsOf(await read(files, { group: false }));
  expect(transcripts.map(({ title, series }) => [title, series])).toEqual([
    ['transcript', undefined],
    ['chat', undefined],
    ['Ops', undefined],
  ]);
});

describe('the conversation of several files', () => {
  const cues = (...lines) =>
    `WEBVTT\n\n${lines.map((line, index) => `00:00:${index}0.000 --> 00:00:${index}9.000\n${line}\n`).join('\n')}`;

  test('has its notes first, and each message at the first break between whole sentences', async () => {
    const [{ text, date, utterances, sources }] = transcriptsOf(
      await read({
        'roof.vtt': cues('Ana: Hello.', 'Bo: We could order', 'Ana: Yes', 'Bo: the tiles.', 'Bo: Today.', 'Ana: Good.'),
        'roof chat.txt': '00:00:05\tCy:\tHi all\n00:00:15\tCy:\tSlate?\n00:09:00\tCy:\tBye\n',
        'roof agenda.md': '# Agenda for 4 May 2026\n\n- **Tiles**\n',
      }),
    );
    expect(text.split('\n\n')).toEqual([
      ...['# Notes', '# Agenda for 4 May 2026', '- Tiles', '# Transcript', 'Ana: Hello.', 'Cy (chat): Hi all'],
      ...[
        'Bo: We could order',
        'Ana: Yes',
        'Bo: the tiles. Today.',
        'Cy (chat): Slate?',
        'Ana: Good.',
        'Cy (chat): Bye',
      ],
    ]);
    expect(utterances.map(({ channel }) => channel?.[0] ?? '-').join('')).toBe('n-c----c-c');
    expect([date, sources.map(({ role }) => role)]).toEqual(['2026-05-04', ['transcript', 'notes', 'chat']]);
  });

  test('keeps a plain text in one piece', async () => {
    const plain = EXPORTS.text(remarks(60)).replaceAll('\n', '\r\n');
    const [{ text }] = transcriptsOf(await read({ 'roof.txt': plain, 'roof chat.txt': chat() }));
    expect(text.startsWith(plain) && text.slice(plain.length).trim()).toMatch(/^# Chat\n\nBo Lindgren \(chat\): Here/);
  });
});

test.for([
  ['calls/ops/2026-02-02_068/transcript.vtt', 'ops 068', 'ops'],
  ['ops/2026-02-02_068/transcript_cl.vtt', 'ops 068 cl', 'ops'],
  ['ops/meetings/2026/February/2026-02-02/transcript.vtt', 'ops', 'ops'],
  ['Board 2026/meetings/003-2026-02-02.vtt', 'Board 003', 'Board'],
  ['notes/2026-05-04-labels/irc.log', 'labels', 'labels'],
  ['Harbour Board Calls/07_HBC_Transcript.vtt', 'HBC 07', 'Harbour Board Calls'],
  ['Zoom/2026-05-04 10.00.00 Weekly meeting/closed_caption.txt', 'Weekly meeting', 'Weekly meeting'],
  ['Zoom/2026-05-04 10.00.00 Lunch with Bo/closed_caption.txt', 'Lunch with Bo', undefined],
  ['Safety committee/2026-05-04 Ladders.vtt', 'Ladders', 'Safety committee'],
  ['stuff/2026-05-04 Ladders.vtt', 'Ladders', undefined],
  ['stuff/GMT20260504-090000_Recording.vtt', 'Zoom meeting', undefined],
  ['home/ana/2026-05-04.vtt', 'ana', undefined],
  ['RFC 4417.vtt', 'RFC 4417', undefined],
])('%s is called "%s", in the series %s', ([path, title, series]) => {
  const transcript = readOne(talk(), path);
  expect([transcript.title, transcript.series]).toEqual([title, series]);
});

test('a name that recurs on another day is a series', async () => {
  const files = { '2026-05-04 Ops.vtt': talk(), '2026-05-11 ops.vtt': talk(2), '2026-05-11 Lunch.vtt': talk(3) };
  expect(transcriptsOf(await read(files)).map(({ series }) => series)).toEqual(['Ops', 'Ops', undefined]);
});
