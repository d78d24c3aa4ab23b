import { expect, test } from 'vitest';
import { snapshot } from '../support/cli.ts';
import { setUp } from '../support/library.ts';

const FILES = {
  '2024-05-06 Depot.txt': [
    'José Núñez (Norvan): I will send the rota to the drivers by Friday.',
    'Dana Wu (she/her): The ramp is steep.',
    'Speaker 1: The lights come on late.',
  ].join('\n'),
  '2024-05-13 Depot.txt': [
    'Jose Nunez: I will order the winter tyres by Monday.',
    'Dana: I will renew the parking permit by Tuesday.',
    'Speaker 1: The gate sticks.',
  ].join('\n'),
  '2024-05-20 Depot.txt': ['JOSE NUNEZ: The yard is clear.', 'Dana Wu: The ramp has a rail now.'].join('\n'),
};
const FIRST = '2024-05-06-00-00-depot';

async function depot() {
  const made = await setUp(FILES);
  await made.run();
  const everyone = async () =>
    (await made.archive.people()).items.map(({ name, meetings, openItems }) => `${name} ${meetings} ${openItems}`);
  return { ...made, everyone };
}

test('spellings of a name are one person, looser ones are suggested, and "Speaker 1" is one in each meeting', async () => {
  const { archive, everyone } = await depot();
  expect(await everyone()).toEqual([
    'José Núñez 3 2',
    'Dana Wu 2 0',
    'Dana 1 1',
    `Speaker 1@${FIRST} 1 0`,
    'Speaker 1@2024-05-13-00-00-depot 1 0',
  ]);
  expect((await archive.people()).suggestions).toMatchObject([{ names: ['Dana Wu', 'Dana'] }]);
});

test.each(['Hablante 1', 'Intervenant 2', 'Спикер 1', '说话人1'])(
  '"%s" is one person in each meeting',
  async (label) => {
    const talk = (words: string) => `WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v ${label}>${words}\n`;
    const { archive, run } = await setUp({
      '2024-05-06 A.vtt': talk('The gate sticks.'),
      '2024-05-13 B.vtt': talk('It rains.'),
    });
    await run();
    expect((await archive.people()).items.map(({ meetings }) => meetings)).toEqual([1, 1]);
  },
);

test.each([
  ['Sam (Sales)', 'Sam (Legal)'],
  ['sam (sales)', 'SAM (LEGAL)'],
])('namesakes who are split as %s and %s both keep their brackets', async (...names) => {
  const { archive, run } = await setUp({ '2024-05-06 A.txt': 'Sam (Sales): The gate sticks.\nSam (Legal): It rains.' });
  await run();
  await expect(archive.splitPeople(['Sam (Sales)', 'Sam (Law)'])).rejects.toThrow('Sam (Legal)');
  const { items } = await archive.splitPeople(names);
  expect(items.map(({ name }) => name).sort()).toEqual(['Sam (Legal)', 'Sam (Sales)']);
});

test('a merge applies wherever a person is asked for, rewrites nothing, and can be undone', async () => {
  const { archive, out, everyone } = await depot();
  const [before, people] = [snapshot(out), await everyone()];
  await archive.mergePeople(['dana wu', 'Dana', `Speaker 1@${FIRST}`], { by: 'Ines' });
  expect(await archive.people({ q: 'wu' })).toMatchObject({
    items: [{ name: 'Dana Wu', meetings: 3, openItems: 1 }],
    suggestions: [],
    changes: [{ action: 'merge', by: 'Ines' }],
  });
  expect((await archive.items({ owner: 'wu' })).items).toMatchObject([{ owner: 'Dana' }]);
  expect((await archive.list({ speaker: 'wu' })).items).toHaveLength(3);
  expect((await archive.search('permit', { speaker: 'wu', kind: 'speech' })).items).toHaveLength(1);
  expect((await archive.search('lights', { speaker: 'wu', kind: 'speech' })).items).toHaveLength(1);
  expect((await archive.search('gate', { speaker: 'wu', exact: true })).items).toEqual([]);
  expect(snapshot(out)).toEqual(before);

  for (const label of ['Dana', `Speaker 1@${FIRST}`]) await archive.splitPeople([label]);
  expect([await everyone(), (await archive.people()).suggestions]).toEqual([people, []]);
});

test('two people of one name can be split, and a wrong label is refused', async () => {
  const { archive, everyone } = await depot();
  await archive.splitPeople(['Jose Nunez', 'José Núñez (Norvan)']);
  expect(await everyone()).toEqual(expect.arrayContaining(['José Núñez (Norvan) 1 1', 'Jose Nunez 2 1']));
  await expect(archive.mergePeople(['Dana', 'Jos'])).rejects.toThrow('give a whole label');
  await expect(archive.mergePeople(['Dana', 'Speaker 1'])).rejects.toThrow(`Speaker 1@${FIRST}`);
  await expect(archive.splitPeople(['Dana'])).rejects.toThrow('nothing to split');
});

test('a removed meeting takes its own labels out of the merges', async () => {
  const { archive } = await depot();
  await archive.mergePeople(['Dana Wu', 'Dana', `Speaker 1@${FIRST}`]);
  await archive.remove(FIRST);
  expect((await archive.people()).changes).toMatchObject([{ names: ['Dana Wu', 'Dana'] }]);
});
