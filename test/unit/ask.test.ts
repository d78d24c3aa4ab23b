import { countWords } from '@gistree/core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { filesIn, scratch } from '../support/cli.ts';
import { APRIL, FORGE, KITCHEN, LONG, MARCH, useForge } from '../support/forge.ts';
import { setUp } from '../support/library.ts';
import { FAULTS, startModel } from '../support/model.ts';
import { openWith } from '../support/model-runs.ts';

const QUESTION = 'Why does the dishwasher leak?';

describe('offline', () => {
  const forge = useForge();
  const meetingsFor = async (question: string, filter = {}) =>
    (await forge.archive.ask(question, filter)).passages.map(({ sessionId }) => sessionId);

  test.each([{ speaker: 'nobody' }, { kind: 'decision' }])('a word that %j hides is not missing', async (filter) => {
    expect((await forge.archive.ask('dishwasher Sundays', filter)).missing).toEqual(['Sundays']);
  });

  test('a question gets passages with their speakers, date and links, and no answer', async () => {
    const { passages, answer, missing } = await forge.archive.ask('Why does the dishwasher leak on Sundays?');
    expect([answer, missing]).toEqual([null, ['Sundays']]);
    expect(passages).toMatchObject([
      {
        ...{ sessionId: KITCHEN, date: '2024-05-06', first: 0, last: 2, speakers: ['Bo Marsh', 'Ines Ray'] },
        link: `/#/meetings/${KITCHEN}?u=0`,
        file: `packets/${KITCHEN}-transcript-output/09-transcript/transcript.md`,
      },
    ]);
  });

  test("passages are the record's own words, at most 200, and never overlap", async () => {
    const { utterances } = await forge.archive.meeting(LONG);
    const { passages } = await forge.archive.ask('How many problems and hours were counted?', { limit: 8 });
    expect(passages).toHaveLength(8);
    for (const { first, last, text } of passages) {
      const said = utterances.slice(first, last + 1).map((utterance) => utterance.text);
      expect(text.replaceAll('\n', ' ')).toBe(said.join(' '));
      expect(countWords(text)).toBeLessThanOrEqual(200);
      expect(passages.filter((other) => other.first <= last && other.last >= first)).toHaveLength(1);
    }
  });

  test.each([
    ['What did Ingrid say about the gas limit?', APRIL],
    ['What did Jose say about the gas limit?', MARCH],
    ['What was said of the validators in the kitchen meeting?', KITCHEN],
    ['Why does the dishwahser leek?', KITCHEN],
  ])('%s', async (question, sessionId) => {
    expect((await meetingsFor(question))[0]).toBe(sessionId);
  });

  test.each([
    [{ meeting: '03-04' }, [MARCH]],
    [{ from: '2024-05-01' }, [KITCHEN]],
    [{ speaker: 'bo' }, [KITCHEN]],
    [{ series: 'guild', from: '2024-04-01' }, [APRIL]],
    [{ kind: 'action' }, [MARCH]],
  ])('takes the filter %j', async (filter, sessionIds) => {
    expect(await meetingsFor('What about the validators?', filter)).toEqual(sessionIds);
  });

  test('a series that the question names comes first', async () => {
    const { archive } = await setUp({});
    const series = ['Alpha', 'Beta', 'friendsofthehall'];
    for (const [day, name] of series.toReversed().entries())
      await archive.run(scratch({ [`2024-01-0${day + 1} call.txt`]: `Ann: The roof needs ${day + 2} tiles.` }), {
        series: name,
      });
    const firstFor = async (name: string) =>
      (await archive.ask(`What does the roof need, says ${name}?`)).passages[0].series;
    expect(await Promise.all(['alpha', 'Beta', 'Friends of the Hall'].map(firstFor))).toEqual(series);
  });

  test('what was never said gets nothing, and what is no question is refused', async () => {
    expect(await meetingsFor('Who flew the zeppelin?')).toEqual([]);
    for (const question of ['', '?!', 'why '.repeat(300)])
      await expect(forge.archive.ask(question)).rejects.toMatchObject({ code: 'usage' });
  });

  test('a script without spaces is asked in whole sentences', async () => {
    const { archive, run } = await setUp({
      '2024-04-01 a.txt': '田中：来月の展示会について話しましょう。\n佐藤：会場はもう予約しました。\n',
      '2024-04-02 b.txt': '田中：予算は足りません。\n佐藤：そうですね。\n',
    });
    await run();
    expect((await archive.ask('展示会の会場はどうなりましたか')).passages[0].text).toContain('予約');
  });
});

describe('with a model', () => {
  const TRUE = { text: 'Its hose has split.', quotes: [{ passage: 1, quote: 'its hose has split' }] };
  const FALSE = { text: 'A rat bit it.', quotes: [{ passage: 1, quote: 'a rat chewed through the cable' }] };

  async function consulting(statements: object[], queries: string[] = []) {
    const model = await startModel({
      answers: { other_queries: () => ({ queries }), cited_answer: () => ({ statements }) },
    });
    onTestFinished(() => model.close());
    const out = scratch();
    const archive = await openWith(model, out);
    await archive.run(scratch({ '2024-05-06 kitchen.txt': FORGE['other/2024-05-06 kitchen.txt'] }));
    return { model, out, archive, ask: (question = QUESTION) => archive.ask(question, { engine: 'openai' }) };
  }

  test('the answer keeps only what has a true quote, and is paid for once', async () => {
    const { model, archive, ask } = await consulting([FALSE, TRUE]);
    expect([(await archive.ask(QUESTION)).answer, model.calls]).toEqual([null, []]);
    const { answer, warnings, usage } = await ask();
    expect(answer).toMatchObject({
      text: 'Its hose has split. [1]',
      citations: [{ sessionId: KITCHEN, utterance: 0, speaker: 'Bo Marsh', quote: 'its hose has split.' }],
    });
    expect([warnings, usage.calls]).toEqual([[expect.stringContaining('1 statement')], 2]);
    expect([(await ask()).answer, model.calls.length]).toEqual([answer, 2]);
  });

  test.each([
    ['withheld', [FALSE, { text: 'It is old.', quotes: [] }], null],
    ['not_said', [], { text: 'The archive does not say.', citations: [] }],
  ])('the outcome can be %s', async (outcome, statements, answer) => {
    const { ask } = await consulting(statements);
    expect(await ask()).toMatchObject({ outcome, answer, passages: [{ sessionId: KITCHEN }] });
  });

  test("the model's other words find what the question's own do not", async () => {
    const { ask } = await consulting([TRUE], ['dishwasher leaks']);
    expect(await ask('Which appliance drips?')).toMatchObject({ outcome: 'answered' });
  });

  test('a model that fails still leaves the passages, and says why', async () => {
    const { model, ask } = await consulting([TRUE]);
    model.misbehave = () => FAULTS.serverError;
    expect(await ask()).toMatchObject({ outcome: 'failed', passages: [{}], warnings: [expect.any(String)] });
  });

  test('removing a meeting removes the kept answers that quote it', async () => {
    const { out, archive, ask } = await consulting([TRUE]);
    const kept = () => filesIn(out).filter((path) => path.includes('/answers/'));
    await ask();
    expect(kept()).not.toEqual([]);
    await archive.remove(KITCHEN);
    expect(kept()).toEqual([]);
  });
});
