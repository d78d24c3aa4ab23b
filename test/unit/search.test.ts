import type { SearchFilter } from '@gistree/pipeline';
import { describe, expect, test } from 'vitest';
import { randomOf } from '../../bench/meetings.ts';
import { writeFiles } from '../support/cli.ts';
import { APRIL, FORGE, KITCHEN, LONG, MARCH, useForge } from '../support/forge.ts';
import { setUp } from '../support/library.ts';

const forge = useForge();
const inSpeech = (query: string, filter?: SearchFilter) => forge.archive.search(query, { kind: 'speech', ...filter });
const marked = ({ items }) =>
  items.flatMap(({ snippet, highlights }) => highlights.map(({ from, to }) => snippet.slice(from, to))).sort();
const meetingsOf = ({ items }) => items.map(({ sessionId }) => sessionId);

describe('words', () => {
  test.each(['EIP-7904', 'EIP7904', 'EIP 7904', 'eip 7904', '7904'])('%s finds each way to write it', async (query) => {
    const found = await inSpeech(query, { order: 'oldest' });
    expect([found.fallback, meetingsOf(found)]).toEqual([null, [MARCH, APRIL, APRIL, APRIL]]);
  });

  test.each([
    ['C++', ['C++']],
    ['C', ['C']],
    ['"gas lim*"', ['gas limit', 'gas limit']],
    ['"gas lim"*', ['gas limit', 'gas limit']],
    ['“split hose” OR “hose has split”', ['hose has split']],
  ])('%s matches %j', async (query, matches) => {
    expect(marked(await inSpeech(query, { exact: true }))).toEqual(matches);
  });

  test('every phrase that crosses two cues is found once, with both of them', async () => {
    const random = randomOf(7);
    let count = 0;
    const word = () => `q${[...String(count++)].map((digit) => 'bcdfghjkmn'[digit]).join('')}x`;
    const cues = Array.from({ length: 40 }, () => Array.from({ length: 3 + random() * 40 }, word));
    const clock = (index: number) => `00:${String(index).padStart(2, '0')}:00.000`;
    const text = cues.map((words, index) => `${clock(index)} --> ${clock(index + 1)}\nAnn: ${words.join(' ')}\n`);
    const { archive, run } = await setUp({ '2024-01-01 a.vtt': `WEBVTT\n\n${text.join('\n')}` });
    await run();
    for (let last = 1; last < cues.length; last++) {
      const phrase = [...cues[last - 1].slice(-3), ...cues[last].slice(0, 2)].join(' ');
      const found = await archive.search(`"${phrase}"`, { kind: 'speech', exact: true });
      expect([marked(found), found.items]).toMatchObject([[phrase], [{ first: last - 1, last }]]);
    }
  });
});

describe('when nothing matches', () => {
  test.each([
    ['dishwahser leaks', 'dishwasher leaks'],
    ['ishwasher', null],
    ['catrers', 'caterers'],
    ['gaslimit', 'gas limit'],
  ])('%s is respelled as %s', async (query, suggestion) => {
    const found = await inSpeech(query);
    expect([found.suggestion, found.fallback]).toEqual([suggestion, suggestion && 'spelling']);
    expect(found.items.length > 0).toBe(Boolean(suggestion));
  });

  test('a word is suggested for as long as a meeting has it', async () => {
    const { archive, run } = await setUp({
      '2024-01-01 a.txt': 'Ann: The zeppelin is late.\nBo: So it is.',
      '2024-02-01 b.txt': 'Cy: Who pays for a zeppelin in winter?\nDi: Nobody knows.',
    });
    await run();
    const suggestions = [];
    for (const { sessionId } of (await archive.list()).items) {
      suggestions.push((await archive.search('zepelin')).suggestion);
      await archive.remove(sessionId);
    }
    expect([...suggestions, (await archive.search('zepelin')).suggestion]).toEqual(['zeppelin', 'zeppelin', null]);
  });

  test('a word too many gives the hits that have the others, and says so', async () => {
    expect(await inSpeech('dishwasher hose zeppelin')).toMatchObject({ fallback: 'partial', items: [{ first: 0 }] });
  });

  test('filters and unwanted words still hold, and `exact` gives nothing', async () => {
    expect((await inSpeech('dishwasher zeppelin -hose')).items).toMatchObject([{ speaker: 'Ines Ray' }]);
    expect((await inSpeech('dishwasher zeppelin', { to: '2024-04-30' })).items).toEqual([]);
    expect(await inSpeech('dishwahser', { exact: true })).toMatchObject({ items: [], fallback: null });
  });
});

describe('people', () => {
  test.each([
    ['jose', ['José Núñez']],
    ['NUN', ['José Núñez']],
    ['ingrid h', ['Ingrid Holm']],
    ['ines', []],
  ])('the speaker %s is %j', async (speaker, names) => {
    const { items } = await inSpeech('validators', { speaker });
    expect([...new Set(items.map((hit) => hit.speaker))]).toEqual(names);
  });

  test('an action item belongs to its owner, and not to who asked for it', async () => {
    const actionsOf = async (speaker: string) =>
      (await forge.archive.search('benchmark', { kind: 'action', speaker })).items;
    expect(await actionsOf('jose')).toMatchObject([{ owner: 'José Núñez', speaker: 'Ingrid Holm' }]);
    expect(await actionsOf('ingrid')).toEqual([]);
    expect((await forge.archive.items({ owner: 'nunez' })).items).toMatchObject([{ owner: 'José Núñez' }]);
  });
});

describe('hits', () => {
  test("a topic's hit points to an utterance that has the words", async () => {
    const { topics, utterances } = await forge.archive.meeting(LONG);
    const late = topics.flatMap(({ summary, first }) =>
      (summary.match(/\b\d{3}\b/g) ?? []).filter((figure) => !utterances[first].text.includes(figure)),
    );
    expect(late).not.toEqual([]);
    for (const figure of late) {
      const [hit] = (await forge.archive.search(figure, { kind: 'topic' })).items;
      expect(utterances[hit.utterance].text).toContain(figure);
    }
  });

  test("an item's hit has its confidence, and is marked if that is low", async () => {
    const { archive, run, out, read } = await setUp({
      '2024-03-04 protocol sync.txt': FORGE['sync/2024-03-04 protocol sync.txt'],
    });
    await run();
    const record = JSON.parse(read(`records/${MARCH}.json`));
    [record.decisions[0].confidence, record.actionItems[0].confidence] = [0.3, 0.9];
    writeFiles(out, { [`records/${MARCH}.json`]: JSON.stringify(record) });
    const firstOf = async (kind) => (await archive.search('gas OR benchmark', { kind })).items[0];
    expect([await firstOf('decision'), await firstOf('action'), await firstOf('speech')]).toMatchObject([
      { confidence: 0.3, unsure: true },
      { confidence: 0.9, unsure: false },
      { confidence: null, unsure: false },
    ]);
  });

  test('are ordered by date, grouped by meeting, and kept to one or to a series', async () => {
    const grouped = (order) => inSpeech('validators', { order, group: 'meeting' });
    expect(meetingsOf(await grouped('newest'))).toEqual([KITCHEN, APRIL, MARCH]);
    expect((await grouped('oldest')).items.map(({ matches }) => matches)).toEqual([2, 1, 1]);
    expect(meetingsOf(await inSpeech('validators', { meeting: 'kitch' }))).toEqual([KITCHEN]);
    expect(new Set(meetingsOf(await inSpeech('validators', { series: 'guild' })))).toEqual(new Set([MARCH, APRIL]));
    await expect(inSpeech('validators', { series: 'choir' })).rejects.toThrow('Protocol Guild');
  });
});

describe('meetings', () => {
  test.each([
    [{}, [LONG, KITCHEN, APRIL, MARCH]],
    [{ from: '2024-04-08', to: '2024-05-06' }, [KITCHEN, APRIL]],
    [{ speaker: 'nunez' }, [MARCH]],
    [{ series: 'protocolguild' }, [APRIL, MARCH]],
    [{ speaker: 'bo', q: 'protocol' }, [APRIL]],
  ])('are listed by %j', async (filter, sessionIds) => {
    expect(meetingsOf(await forge.archive.list(filter))).toEqual(sessionIds);
  });

  test('a unique part of an id will do, and any other part names the candidates', async () => {
    const { archive } = forge;
    expect([await archive.resolve('KITCHEN'), await archive.resolve('04-08')]).toEqual([KITCHEN, APRIL]);
    await expect(archive.resolve('protocol sync')).rejects.toThrow(`${APRIL}, ${MARCH}`);
    for (const part of ['pantry', '', '../index.md'])
      await expect(archive.resolve(part)).rejects.toMatchObject({ code: 'not_found' });
  });

  test('what looks like a whole id never removes a meeting with a longer one', async () => {
    const short = KITCHEN.slice(0, -2);
    expect(await forge.archive.resolve(short)).toBe(KITCHEN);
    await expect(forge.archive.resolve(short, { isFinal: true })).rejects.toThrow(`Give all of the id: ${KITCHEN}`);
  });
});
