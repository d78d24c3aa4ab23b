import { describe, expect, test } from 'vitest';
import { docx } from '../testing/exports.ts';
import { brief, failure, readOne, readOneAsync, sample } from '../testing/read.ts';

const cue = (second, text, mark = '.') => `00:00:0${second}${mark}000 --> 00:00:0${second}${mark}900\n${text}\n\n`;
const vtt = (...texts) => `WEBVTT\n\n${texts.map((text, index) => cue(index + 1, text)).join('')}`;
const srt = (...texts) => texts.map((text, index) => `${index + 1}\n${cue(index + 1, text, ',')}`).join('');

describe('cues', () => {
  test.for([
    [
      'labels only at a change',
      srt('Ana: We wait', 'For now.', 'Bo: Fine.'),
      ['Ana@1|We wait', 'Ana@2|For now.', 'Bo@3|Fine.'],
    ],
    ['a nameless cue among named ones', vtt('Ana: One.', 'Ana: Two.', 'Who?'), ['Ana@1|One.', 'Ana@2|Two.', '@3|Who?']],
    [
      'free display names',
      vtt('Ana: Hi.', 'the big room 🎧: Hello.', "Bo's iPhone: Hey.", '+44 20 7946: Hm.', 'Ana: So.'),
      ['Ana@1|Hi.', 'the big room 🎧@2|Hello.', "Bo's iPhone@3|Hey.", '+44 20 7946@4|Hm.', 'Ana@5|So.'],
    ],
    ['WhisperX labels', srt('[SPEAKER_00]: One.', '[SPEAKER_01]: Two.'), ['SPEAKER_00@1|One.', 'SPEAKER_01@2|Two.']],
    ['dashes and arrows', srt('- Ready?\n- Yes.', '>> Go.'), ['@1|Ready?', '@1|Yes.', '@2|Go.']],
    [
      'a colon without a speaker',
      srt('We begin.', 'Remember: no phones.', 'Paris: a city.', 'The end.', '[Music]'),
      ['@1|We begin.', '@2|Remember: no phones.', '@3|Paris: a city.', '@4|The end.', '@5|[Music]'],
    ],
    [
      'markup, and speech that looks like it',
      srt('{\\an8}<font color="red">a < b</font> --> <div>'),
      ['@1|a < b --> <div>'],
    ],
    ['numbers as speech', vtt('42', '7'), ['@1|42', '@2|7']],
    ['real repetition', srt('No.', 'No.', 'No.'), ['@1|No.', '@2|No.', '@3|No.']],
    [
      'rolling captions turned into SRT',
      srt('one', 'one\ntwo', 'two\ntwo', 'two\nthree'),
      ['@1|one', '@2|two', '@3|two', '@4|three'],
    ],
    ['no blank lines', srt('One.', 'Two.').replaceAll('\n\n', '\n'), ['@1|One.', '@2|Two.']],
    [
      "YouTube's old header",
      `WEBVTT\nKind: captions\nStyle:\n::cue(c.colorE5E5E5) { color: rgb(1,1,1);\n }\n##\n\n${cue(1, '<c.colorE5E5E5>so</c>')}`,
      ['@1|so'],
    ],
    ['a Webex id without a number', `WEBVTT\n\n1 "Ana"\n${cue(1, 'Hi.')}`, ['Ana@1|Hi.']],
    ["Whisper's console", '[00:01.000 --> 00:02.000]  One.\n[00:02.000 --> 00:03.000]  Two.', ['@1|One.', '@2|Two.']],
    [
      "Meet's chat",
      '00:00:01.000,00:00:04.000\nAna: Hi\n\n00:00:05.000,00:00:08.000\nBo: Hey',
      ['Ana@1|Hi', 'Bo@5|Hey'],
    ],
  ])('with %s', ([, text, expected]) => {
    const transcript = readOne(text);
    expect([brief(transcript), transcript.warnings]).toEqual([expected, []]);
  });

  test('of one speaker read as one turn', () => {
    expect(readOne(vtt('<v Ana>We wait', '<v Ana>for now.', '<v Bo>Fine.')).text).toBe(
      'Ana: We wait for now.\n\nBo: Fine.',
    );
  });

  test.for(['00:00:0X,000 --> 00:00:02,900', '00:00:02,000 -->', '00:00:02,000 00:00:02,900', 'garbage --> more', ''])(
    'keep their speech when the time is %j',
    (timing) => {
      const transcript = readOne(srt('One.', 'Two.', 'Three.').replace('00:00:02,000 --> 00:00:02,900', timing));
      expect(transcript.utterances.map(({ text }) => text)).toEqual(['One.', 'Two.', 'Three.']);
      expect(transcript.warnings[0]).toMatch(/^Line [56]:/);
    },
  );

  test('keep the notes above them, and quote a stray field', () => {
    const notes = 'These words may be speech. '.repeat(40).trim();
    expect(brief(readOne(`${notes}\n\n${srt('One.')}`))).toEqual([`|${notes}`, '@1|One.']);
    expect(brief(readOne(`From the archive.\n\n${srt('One.')}`))).toEqual(['|From the archive.', '@1|One.']);
    expect(readOne(`Client: Acme\n\n${srt('One.')}`).warnings).toEqual([expect.stringContaining('Client: Acme')]);
  });
});

describe('Zoom', () => {
  test.for([
    ['2020', '17:04:10\t From Ana Ruiz : At 5: tea\n17:05:00\t From Bo  to  Ana Ruiz(Privately) : secret'],
    [
      '2021',
      '17:04:10 From  Ana Ruiz  to  Everyone : At 5: tea\n17:05:00 From  Bo  to  Ana Ruiz(Direct Message) : secret\nsecret too',
    ],
    [
      'two lines',
      '17:04:10 From Ana Ruiz To Everyone:\n\tAt 5: tea\n17:05:00 From Bo To Ana Ruiz(direct message):\n\tsecret\n\n\tsecret',
    ],
    [
      'one line',
      '17:04:10 From Ana Ruiz to Everyone: At 5: tea\n17:05:00 From Bo to Ana Ruiz (Direct Message): secret',
    ],
    [
      'dated and unmarked',
      '2025-01-20 17:04:10 From Ana Ruiz to Everyone:\n\tAt 5: tea\n\n2025-01-20 17:05:00 From Bo to Ana Ruiz:\n\tsecret',
    ],
    ['German', '17:04:10 Von Ana Ruiz an Alle:\n\tAt 5: tea\n17:05:00 Von Bo an Ana Ruiz(Direktnachricht):\n\tsecret'],
    [
      'French',
      '17:04:10 De Ana Ruiz à Tout le monde:\n\tAt 5: tea\n17:05:00 De Bo à Ana Ruiz(Message direct):\n\tsecret',
    ],
    [
      'an unlisted language',
      '17:04:10 Feladó Ana Ruiz címzett Mindenki:\n\tAt 5: tea\n17:05:00 Feladó Bo címzett Ana(Közvetlen üzenet):\n\tsecret',
    ],
    ['damaged', '17:04:10 From Ana Ruiz to Everyone:\n\tAt 5: tea\n7:0 From Bo to Ana Ruiz(Direct Message):\n\tsecret'],
  ])('keeps direct messages out of a saved chat (%s)', ([, text]) => {
    const transcript = readOne(text);
    expect(brief(transcript)).toEqual(['Ana Ruiz|At 5: tea']);
    expect(JSON.stringify(transcript)).not.toContain('secret');
    expect(transcript.warnings).toEqual([expect.stringMatching(/1 direct message.*--keep-direct-messages/)]);
    expect(readOne(text, 'a.txt', { keepDirectMessages: true }).text).toContain('secret');
  });

  test('times in a message and a "to" in a name are not misread', () => {
    expect(brief(readOne('00:01:05\tBo:\tplan\n00:05:00 roof\n00:10:00 tea'))).toEqual([
      'Bo@65|plan\n00:05:00 roof\n00:10:00 tea',
    ]);
    expect(brief(readOne('10:00:01\t From Bo : hi\n10:01:00\t From Back to Work : yes'))).toEqual([
      'Bo|hi',
      'Back to Work|yes',
    ]);
  });

  test('a chat of direct messages alone says how to keep them', () => {
    expect(failure('17:05:00 From Bo to Ana(Direct Message):\n\tsecret')).toMatch(
      /^no_speech: .*--keep-direct-messages/,
    );
  });

  test('a chat keeps its line breaks, and is titled and dated as its meeting', () => {
    const folder = 'Zoom/2024-05-02 09.30.00 Roof review 81234567890';
    const meeting = readOne(sample('meeting_saved_closed_caption.txt'), `${folder}/meeting_saved_closed_caption.txt`);
    const chat = readOne('09:31:00 From Ana to Everyone:\n\tone\n\ttwo', `${folder}/meeting_saved_chat.txt`);
    expect(meeting).toMatchObject({ title: 'Roof review', date: '2024-05-02T09:30:00' });
    expect(chat).toMatchObject({ title: 'Roof review chat', date: meeting.date, text: 'Ana: one\ntwo' });
  });

  test('reads older captions without names', () => {
    for (const name of ['closed_caption.txt', 'renamed.txt']) {
      expect(brief(readOne('14:02:07 We begin\n14:02:09 at noon.', name))).toEqual(['|We begin', '|at noon.']);
    }
  });
});

describe('Teams', () => {
  const cues = [
    ['0:0:2.40 --> 0:0:6.180', 'Ana Ruiz', 'Shall we?'],
    ['0:1:4.5 --> 0:1:6.0', 'Bo', 'Yes'],
  ];
  test.for([
    ['a paragraph for each cue', docx(cues.map((parts) => parts.join('\n')))],
    ['three paragraphs for each', docx(cues.flat())],
    [
      'text split over runs',
      docx(cues.map((parts) => parts.join('\n').replace('Ru', 'R</w:t></w:r><w:proofErr/><w:r><w:t>u'))),
    ],
    ['pasted text', cues.flat().join('\n')],
  ])('reads the old layout with %s', async ([, file]) => {
    expect(brief(await readOneAsync(file))).toEqual(['Ana Ruiz@2.04|Shall we?', 'Bo@64.005|Yes']);
  });

  test.for([
    ['15 August 2026, 06:07pm', 'started transcription', 'stopped transcription'],
    ['15. August 2026, 18:07', 'Ana hat die Transkription gestartet', 'Ana hat die Transkription beendet'],
  ])('reads the new layout dated %s', async ([date, started, stopped]) => {
    const file = docx([
      'Plan 2024-01-05 - B-20260815_180700UTC-Meeting Transcript',
      date,
      '43m 0s',
      started,
      'Ana   0:07\nI started transcription',
      'Bo   1:00:00\nFine.',
      stopped,
    ]);
    const transcript = await readOneAsync(file, 'Plan.docx');
    expect(transcript).toMatchObject({ title: 'Plan 2024-01-05 - B', date: '2026-08-15T18:07:00Z', warnings: [] });
    expect(brief(transcript)).toEqual(['Ana@7|I started transcription', 'Bo@3600|Fine.']);
  });
});

describe('Meet', () => {
  test('reads the current transcript as text', () => {
    const text =
      'Mar 16, 2026\nRoof - Transcript\n00:00:00\n \nana: So.\nProject Team: Yes.\n \n \nTranscription ended after 00:01:00\n\nThis editable transcript was computer generated and might contain errors.';
    const transcript = readOne(text);
    expect(transcript).toMatchObject({ title: 'Roof', date: '2026-03-16', warnings: [] });
    expect(brief(transcript)).toEqual(['ana@0|So.', 'Project Team@0|Yes.']);
  });

  test("reads Markdown with anchors, escapes in names, and someone's fields above", () => {
    const text = 'Client: Acme\n## Roof \\- Transcript\n### 00:00:04 {#00:00:04}\n**A\\*Star:** So.\\\n**Bo:** Yes.';
    expect(brief(readOne(text))).toEqual(['A*Star@4|So.', 'Bo@4|Yes.']);
  });

  test("reads Gemini's notes without their transcript as notes, and says what is missing", () => {
    const notes = sample('Seed Library - 2025_06_03 10_00 CEST - Notes by Gemini.md').toString().split('# 📖')[0];
    const { utterances, warnings } = readOne(notes);
    expect(new Set(utterances.map(({ channel }) => channel))).toEqual(new Set(['notes']));
    expect(warnings).toEqual([expect.stringContaining('Transcript tab')]);
  });
});

test.for([
  [
    'Otter without names',
    '0:03  \nWe meet at 9:15\n\n1:00:41  \nFine.\n\nTranscribed by https://otter.ai',
    'otter',
    ['@3|We meet at 9:15', '@3641|Fine.'],
  ],
  [
    "Whisper with Otter's footer",
    'We begin.\nTranscribed by https://otter.ai',
    'text',
    ['|We begin.', '|Transcribed by https://otter.ai'],
  ],
  ["Webex's chat", '2024-04-16 14:31 : Ana : one : two\nthree', 'webex-chat', ['Ana|one : two\nthree']],
  [
    'IRC with a relay',
    '[2024-01-17T17:00:01Z]\t<bo>\tpresent+\n[2024-01-17T17:00:02Z]\t<Transcriber>\tAna Ruiz: Hello.\n[2024-01-17T17:00:03Z]\t<+bo>\tAna: hi',
    'irc',
    ['Ana Ruiz|Hello.', 'bo|Ana: hi'],
  ],
  [
    'a record with states and notes',
    '  Mr. SMITH of New York. I thank\nMr. JONES. He is\n\n[[Page H12]]\n\nright.\n  The SPEAKER pro tempore (Ms. Ek). Order.',
    'parliament',
    ['Mr. SMITH of New York|I thank Mr. JONES. He is right.', 'The SPEAKER pro tempore|(Ms. Ek) Order.'],
  ],
])('reads %s', ([, text, format, expected]) => {
  const transcript = readOne(text);
  expect([transcript.source.format, brief(transcript)]).toEqual([format, expected]);
});

test.for([
  ['Transcript_Depot Weekly_20240416.txt', '0:17 :', '0:1? :', 'The first one leaves', 2],
  ['meeting_saved_closed_caption.txt', '14:02:15', '14:0', 'One warning', 4],
  ['Museum volunteers_otter_ai.txt', '0:41', '0:4', 'side door', 13],
  ['GMT20240402-150005_RecordingnewChat.txt', '00:07:40', '00:07:', 'seed-list', 6],
  ['irc-meeting.log', '< mossy>', '< mossy', 'survive a restart', 4],
])('a damaged entry of %s is kept without a speaker', ([name, good, bad, speech, line]) => {
  const { utterances, warnings } = readOne(sample(name).toString().replace(good, bad), name);
  expect(utterances.find(({ text }) => text.includes(speech)).speaker).toBeNull();
  expect(warnings[0]).toMatch(`Line ${line}:`);
});
