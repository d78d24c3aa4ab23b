import { expect, test } from 'vitest';
import { chatgptConversation, remarks, zip } from '../testing/exports.ts';
import { brief, failure, readAll, readAllAsync, readOne, sample, transcriptsOf } from '../testing/read.ts';

const read = (value, name = 'a.json') => readOne(JSON.stringify(value), name);
const item = (content, start_time, more) => ({
  start_time,
  end_time: start_time,
  alternatives: [{ content }],
  ...more,
});

test.for([
  [
    'messages',
    [
      { role: 'user', content: 'a\n  b' },
      { role: 'assistant', content: [{ type: 'text', text: 'c' }] },
    ],
    ['user|a\n  b', 'assistant|c'],
  ],
  ['segments', { utterances: [{ Speaker: 'Ana', start: '0:05', Text: 'Hi.' }] }, ['Ana@5|Hi.']],
  ['whisper', { text: ' Hi there.' }, ['|Hi there.']],
  [
    'whisper-cpp',
    { transcription: [{ timestamps: { from: '00:00:01,500' }, text: 'Hi. [SPEAKER_TURN]', speaker: '1' }] },
    ['Speaker 1@1.5|Hi.'],
  ],
  [
    'deepgram',
    { results: { channels: [{}], utterances: [{ start: 1, speaker: 0, transcript: 'Hi.' }] } },
    ['Speaker 0@1|Hi.'],
  ],
  [
    'deepgram',
    { results: { channels: [5, 1].map((start) => ({ alternatives: [{ words: [{ word: 'hi', start }] }] })) } },
    ['Channel 1@1|hi', 'Channel 0@5|hi'],
  ],
  [
    'assemblyai',
    {
      audio_url: 'x',
      utterances: null,
      words: [
        { text: 'Hi', start: 500 },
        { text: 'all.', start: 900 },
      ],
    },
    ['@0.5|Hi all.'],
  ],
  ['assemblyai', { audio_url: 'x', text: 'Hi.' }, ['|Hi.']],
  [
    'aws-transcribe',
    { results: { transcripts: [], items: [item('Hi', '1.0', { speaker_label: 'spk_1' }), item('.')] } },
    ['spk_1@1|Hi.'],
  ],
  [
    'aws-transcribe',
    {
      results: {
        transcripts: [],
        channel_labels: {
          channels: ['2', '1'].map((time) => ({ channel_label: `ch_${time}`, items: [item('Hi', time)] })),
        },
      },
    },
    ['ch_1@1|Hi', 'ch_2@2|Hi'],
  ],
  [
    'rev-ai',
    {
      monologues: [
        {
          speaker: 1,
          speaker_name: 'Ana',
          elements: [{ value: 'Hi', timestamp: '00:00:01,500' }, { value: ' ' }, { value: 'all' }],
        },
      ],
    },
    ['Ana@1.5|Hi all'],
  ],
  [
    'fireflies',
    { data: { transcript: { sentences: [{ speaker_name: null, speaker_id: 0, text: 'Hi.', start_time: '1.5' }] } } },
    ['Speaker 0@1.5|Hi.'],
  ],
])('reads a variant of %s', ([format, value, expected]) => {
  const transcript = read(value);
  expect([transcript.source.format, brief(transcript), transcript.warnings]).toEqual([format, expected, []]);
});

test("takes the title and date from Fireflies' API", () => {
  const transcript = { title: 'Roof', date: 1730808000000, sentences: [{ speaker_name: 'Ana', text: 'Hi.' }] };
  expect(read({ data: { transcript } })).toMatchObject({ title: 'Roof', date: '2024-11-05T12:00:00Z' });
});

test.for(['{"name": "a", "text": "b"}', '[{"name": "a", "text": "b"}]', '[1, 2, 3]', '["a"]', '{}'])(
  '%s is an error, not prose',
  (text) => {
    for (const name of ['a.json', 'a.txt']) expect(failure(text, name)).toMatch(/^unsupported_format/);
  },
);

test.for(['```json\nJSON\n```\n', '// saved by hand\nJSON'])('reads JSON inside %j', (wrapper) => {
  expect(brief(readOne(wrapper.replace('JSON', '[{"role": "user", "content": "Hi."}]')))).toEqual(['user|Hi.']);
});

test('a damaged line or entry costs only itself', () => {
  const transcript = readOne(
    '{"role":"user","content":"One."}\n{"role":"us\n{"content":"x"}\n{"role":"user","content":"Two."}',
  );
  expect(brief(transcript)).toEqual(['user|One.', 'user|Two.']);
  expect(transcript.warnings).toEqual([expect.stringMatching(/^Line 2/), expect.stringMatching(/^Entry .*role/)]);
});

test('an export that was cut short gives its whole conversations, and an error', () => {
  const text = JSON.stringify(['a', 'b', 'c'].map((id) => chatgptConversation(remarks(24), id)));
  for (const cut of [1, 50]) {
    const readings = readAll(text.slice(0, -cut));
    expect(readings.slice(0, 2)).toMatchObject([
      { key: 'a', transcript: {} },
      { key: 'b', transcript: {} },
    ]);
    expect(readings.at(-1).error.code).toBe('malformed');
  }
});

test('keys and texts stay the same when a file grows', () => {
  const line = (content) => `${JSON.stringify({ messages: [{ role: 'user', content }] })}\n`;
  const keyed = (text) =>
    readAll(text, 'a.jsonl').map(({ key, transcript }) => [key, transcript.title, transcript.text]);
  expect(keyed(line('One.') + line('Two.')).slice(0, 1)).toEqual(keyed(line('One.')));
  const conversation = chatgptConversation(remarks(24), 'a');
  expect(readAll(JSON.stringify([chatgptConversation([], 'b'), conversation, conversation]))).toMatchObject([
    { key: 'b', skipped: expect.any(String) },
    { key: 'a' },
    { key: 'a~3' },
  ]);
});

test("ChatGPT's citations go, and a loop of parents ends", () => {
  const conversation = chatgptConversation(
    [{ text: 'See \ue200entity\ue202["city","Sofia",0]\ue201.【3†source】' }, { text: 'Yes.' }],
    'a',
  );
  conversation.mapping.n0.parent = 'n1';
  expect(brief(read([conversation]))).toEqual(['user|See Sofia.', 'assistant|Yes.']);
});

test("follows Claude's newest branch", () => {
  const message = (uuid, parent_message_uuid, created_at) => ({
    uuid,
    parent_message_uuid,
    created_at,
    sender: 'human',
    text: uuid,
  });
  const transcript = read([
    { chat_messages: [message('a', 'root', '1'), message('new', 'a', '3'), message('old', 'a', '2')] },
  ]);
  expect([transcript.text, transcript.warnings]).toEqual(['human: a\nnew', [expect.stringContaining('1 message')]]);
});

const slackMessage = (more) => ({ type: 'message', ts: '1710849600.000100', user: 'U1', ...more });

test("keeps Slack's file tokens out, and counts them", () => {
  const link = (token) => `https://files.example.org/plan.pdf?t=xoxe-${token}`;
  const transcript = read([
    slackMessage({ subtype: 'file_share', text: `<${link('1-a')}|the plan>`, files: [{ url_private: link('2-b') }] }),
  ]);
  expect(transcript.text).toBe('U1: the plan (https://files.example.org/plan.pdf)');
  expect(transcript.warnings).toEqual([
    expect.stringContaining('2 access tokens'),
    expect.stringContaining('users.json'),
  ]);
});

test('a Slack zip is a conversation for each channel and day', async () => {
  const day = (...messages) => JSON.stringify(messages.map(slackMessage));
  const readings = await readAllAsync(
    zip({
      'users.json': '[{"id": "U1", "name": "ana", "profile": {"real_name": "Ana Ruiz"}}]',
      'channels.json': '[{"id": "C1", "name": "roof"}]',
      'chat/2024-03-19.json': day(
        { text: 'See <#C1>, <!here>' },
        { user: undefined, username: 'ci', text: '', attachments: [{ fallback: 'Built' }] },
      ),
      'roof/2024-03-20.json': day({ subtype: 'channel_join', text: 'joined' }),
    }),
    'export.zip',
  );
  expect(readings.map((reading) => 'skipped' in reading)).toEqual([true, true, false, true]);
  expect(transcriptsOf(readings)).toMatchObject([
    { title: 'chat', date: '2024-03-19', text: 'Ana Ruiz: See #roof, @here\n\nci: Built' },
  ]);
});

test("an export's account data is skipped, unless it is a transcript after all", () => {
  expect(readAll('[{"id": "U1"}]', 'export/users.json')).toEqual([{ key: '', skipped: expect.any(String) }]);
  expect(readOne(sample('whisper.json'), 'projects.json').utterances).toHaveLength(3);
});
