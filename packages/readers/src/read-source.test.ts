import { sha256 } from '@gistree/core';
import { expect, test } from 'vitest';
import { reasonToSkip } from './names.ts';
import { readPlainText, readSource } from './read-source.ts';
import { chatgptConversation, docx, EXPORTS, remarks, zip } from './testing/exports.ts';
import { failureAsync, readAllAsync, readOneAsync, sample, sampleNames } from './testing/read.ts';

const CHAT = 'Ana: Hello.\nBo: Hi.';

test.for([
  ['nothing', '', /^empty/],
  ['white space', '\ufeff \r\n', /^empty/],
  ['binary', Uint8Array.from({ length: 999 }, (_, index) => index * 7), /^binary/],
  ['zeros', new Uint8Array(99), /^(?:binary|empty)/],
  ['a PDF', '%PDF-1.7\n', /^unsupported_format: .*\.docx/],
  ['an old .doc', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /^unsupported_format: .*\.docx/],
  ['a spreadsheet', zip({ 'xl/workbook.xml': '' }), /^unsupported_format: .*\.csv/],
  ['a header alone', 'WEBVTT\n\nNOTE nothing', /^no_speech/],
  ['labels alone', 'Ana:\nBo:\n', /^no_speech/],
  ['an empty list', '[]', /^no_speech/],
  ['broken JSON', '{"messages": [{"role"', /^malformed: .*line 1/],
  ['broken JSON with a stray NUL', '{"messages": [\0\ufffd', /^malformed/],
  ['half a zip', sample('slack-export.zip').subarray(0, 500), /^malformed/],
  ['an empty zip', zip({}), /^empty/],
  ['a docx with broken XML', docx(['a </b>']), /^malformed/],
])('%s fails with its cause', async ([, content, message]) => {
  expect(await failureAsync(content)).toMatch(message);
});

test('an unknown format or encoding is wrong usage', () => {
  for (const options of [{ format: 'pdf' }, { encoding: 'klingon' }]) {
    expect(() => readSource({ path: 'a.txt', bytes: Buffer.from(CHAT) }, options)).toThrow(
      expect.objectContaining({ code: 'usage' }),
    );
  }
});

test.for(Object.entries(EXPORTS))('%s is refused past the limit on words, and not before', async ([format, write]) => {
  const file = write(remarks(1200));
  expect(await failureAsync(file, 'a.txt', { maxWords: 1199 })).toMatch(/^limit_exceeded: .*1,199 words.*--max-words/);
  // All of a plain file goes into its tree, so its labels count too.
  expect(await failureAsync(file, 'a.txt', { maxWords: format === 'text' ? 1500 : 1200 })).toBeUndefined();
});

test('a long list is counted before it is read, without its commas', async () => {
  const items = Array.from({ length: 30_000 }, (_, index) => ({ alternatives: [{ content: index % 3 ? 'so' : ',' }] }));
  const file = JSON.stringify({ results: { items } });
  expect(await failureAsync(file, 'a.json', { maxWords: 19_999 })).toMatch(/^limit_exceeded/);
  expect(await failureAsync(file, 'a.json', { maxWords: 20_001 })).toBeUndefined();
});

test('a list that is too long is refused before it is parsed', async () => {
  const damaged = `{"messages":[${'{"role":"user"},'.repeat(60_000)}]}`;
  expect(await failureAsync(damaged, 'a.json', { maxWords: 10 })).toMatch(/^limit_exceeded/);
  expect(await failureAsync(damaged, 'a.json')).toMatch(/^malformed/);
});

test.for([
  ['--max-file-bytes', CHAT, { maxFileBytes: 10 }],
  ['--max-file-bytes', zip({ 'a.txt': CHAT.repeat(999) }), { maxFileBytes: 2000 }],
  ['--max-unpacked-bytes', zip({ 'a.txt': CHAT, 'b.txt': CHAT }), { maxUnpackedBytes: 30 }],
  ['--max-unpacked-bytes', docx([CHAT]), { maxUnpackedBytes: 30 }],
  [
    '--max-unpacked-bytes',
    zip({ 'a.zip': zip({ 'a.txt': CHAT.repeat(99) }), 'b.zip': zip({ 'a.txt': CHAT.repeat(99) }) }),
    { maxUnpackedBytes: 3000 },
  ],
  ['--max-json-depth', `${'['.repeat(201)}${']'.repeat(201)}`, {}],
  ['--max-json-depth', '['.repeat(100_000), {}],
  ['--max-json-depth', sample('deepgram.json'), { maxJsonDepth: 3 }],
  ...['\n', '\r\n', '\r', ' \t\n'].map((end) => ['200,080 blank lines', `a${end.repeat(300_000)}`, { maxWords: 10 }]),
  [
    '200,080 blank lines',
    zip({ 'word/document.xml': `<w:body>${'<w:p/>'.repeat(210_000)}</w:body>` }),
    { maxWords: 10 },
  ],
  ['without a space', `Ana: ${'a'.repeat(300_000)}`, { maxWords: 100 }],
  ['without a space', `Ana: ${`${'ab'.repeat(2000)} `.repeat(80)}`, { maxWords: 100 }],
  ['without a space', JSON.stringify([{ role: 'user', content: 'a'.repeat(300_000) }]), { maxWords: 100 }],
  ['blank space', `Ana: a${' '.repeat(300_000)}b`, { maxWords: 100 }],
])('a refusal names %s', async ([flag, content, options]) => {
  expect(await failureAsync(content, 'a.txt', options)).toMatch(new RegExp(`^limit_exceeded: .*${flag}`));
});

test('an entry that unpacks to more than it declares is damaged', async () => {
  const bytes = zip({ 'a.txt': CHAT.repeat(9999) });
  bytes.writeUInt32LE(10, bytes.indexOf('504b0102', 0, 'hex') + 24);
  expect(await readAllAsync(bytes)).toMatchObject([{ key: 'a.txt', error: { code: 'malformed' } }]);
});

test.for([
  ['a password', 8, 1, /^unreadable: .*password/],
  ['another method', 10, 12, /^unsupported_format: .*method 12/],
  ['a wrong checksum', 16, 1, /^malformed: .*damaged/],
  ['a wrong place', 42, 9, /^malformed: .*damaged/],
])('an entry with %s fails alone', async ([, field, value, message]) => {
  const bytes = zip({ 'a.txt': CHAT, 'b.txt': CHAT });
  bytes.writeUInt16LE(value, bytes.indexOf('504b0102', 0, 'hex') + field);
  expect(await failureAsync(bytes)).toMatch(message);
  expect((await readOneAsync(bytes)).source.name).toBe('b.txt');
});

test('a name in UTF-8 is read so, even where the zip does not say it', async () => {
  const bytes = zip({ 'Покрив.txt': CHAT });
  bytes.writeUInt16LE(0, bytes.indexOf('504b0102', 0, 'hex') + 8);
  expect((await readOneAsync(bytes)).title).toBe('Покрив');
});

test.for(['vtt', 'srt', 'segments', 'messages'])('%s that breaks off is marked as cut short', async (format) => {
  const whole = EXPORTS[format](remarks(120));
  expect(await readOneAsync(whole)).not.toHaveProperty('cutShort');
  expect(await readOneAsync(whole.trimEnd())).not.toHaveProperty('cutShort');
  const speech = whole.lastIndexOf('Then');
  const times = whole.lastIndexOf('-->');
  const ends = [speech + 2, speech + 20, ...(times < 0 ? [] : [-12, -9, 0, 2, 8, 16, 17].map((step) => times + step))];
  for (const end of ends) {
    const { cutShort, warnings, text } = await readOneAsync(whole.slice(0, end));
    expect([cutShort, warnings], whole.slice(end - 30, end)).toEqual([true, [expect.stringContaining('cut short')]]);
    expect(text).not.toMatch(/\d/);
  }
});

test('each entry of a zip has its own reading', async () => {
  const meeting = remarks(300);
  const readings = await readAllAsync(
    zip({
      'a/Roof.docx': EXPORTS.teams(meeting),
      'a/Roof.vtt': EXPORTS.vtt(meeting),
      'a/Roof.MP4': 'x',
      '__MACOSX/a/._Roof.vtt': 'x',
      '../../up.txt': CHAT,
      'b\\empty.txt': '',
      'inner.zip': zip({ 'conversations.json': JSON.stringify([chatgptConversation(meeting, 'id')]) }),
    }),
    '2024-05-02.zip',
  );
  expect(readings).toMatchObject([
    { key: 'a/Roof.vtt', transcript: { title: 'Roof', date: '2024-05-02' } },
    { key: 'a/Roof.docx', duplicateOf: 'a/Roof.vtt', partOf: 'a/Roof.vtt' },
    { key: 'a/Roof.MP4', skipped: expect.stringContaining('recording') },
    { key: '__MACOSX/a/._Roof.vtt', skipped: expect.any(String) },
    { key: '../../up.txt', transcript: { source: { name: 'up.txt', sha256: sha256(CHAT) } } },
    { key: 'b/empty.txt', error: { code: 'empty' } },
    { key: 'inner.zip#conversations.json#id', transcript: {} },
  ]);
});

test('zips inside zips are opened only so deep', async () => {
  const nested = (depth) => (depth ? zip({ 'a.zip': nested(depth - 1) }) : CHAT);
  expect((await readOneAsync(nested(3))).text).toBe(CHAT);
  expect(await failureAsync(nested(4))).toMatch(/^limit_exceeded/);
});

test('conversations are read only when they are asked for', async () => {
  const bytes = Buffer.from(JSON.stringify(['a', 'b', 'c'].map((id) => chatgptConversation(remarks(24), id))));
  const readings = readSource({ path: 'a.json', bytes }, {})[Symbol.asyncIterator]();
  await readings.next();
  bytes.write('Roof z', bytes.indexOf('Roof c'));
  for (const title of ['Roof b', 'Roof z']) expect((await readings.next()).value.transcript.title).toBe(title);
});

test('tells by name what is not a transcript', () => {
  for (const path of ['a.VTT', 'x/a b.Docx', './a.md', '../a.zip', 'a.jsonl']) expect(reasonToSkip(path)).toBeNull();
  for (const path of [
    'a.M4A',
    'a.png',
    'a.pptx',
    '.DS_Store',
    '.git/a.txt',
    'x/__MACOSX/a.txt',
    '~$a.docx',
    'a.xyz',
    'LICENSE',
  ]) {
    expect(reasonToSkip(path)).toEqual(expect.any(String));
  }
  for (const path of ['a.PDF', 'a.doc']) expect(reasonToSkip(path)).toContain('.docx');
});

test("plain text is all of a file's text, even where nobody speaks, and other kinds of file are refused", async () => {
  const textOf = (bytes) => readPlainText({ path: 'a', bytes: Buffer.from(bytes) }, {});
  expect(await textOf('\uFEFF# One\n## Two\n')).toBe('# One\n## Two\n');
  expect(await textOf(sample(sampleNames().find((name) => name.startsWith('Harbour'))))).toMatch(/^Harbour Works/);
  await expect(textOf(sample('slack-export.zip'))).rejects.toThrow('it is a zip');
  await expect(textOf('%PDF-1.7')).rejects.toThrow('a PDF cannot be read');
});
