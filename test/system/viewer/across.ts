import { beforeAll, expect, test } from 'vitest';
import {
  button,
  eventually,
  expectAllUsable,
  expectHighlight,
  expectUsable,
  link,
  PHONE,
  sees,
  title,
} from './page.ts';
import { addMeetings, open, server } from './site.ts';

const [FIRST, SECOND] = ['2020-05-11-00-00-plans', '2020-05-18-00-00-review'];
const KITCHEN = '2020-06-01-00-00-kitchen';
const cues = (...lines: string[]) =>
  `WEBVTT\n\n${lines.map((line, index) => `00:0${index}:00.000 --> 00:0${index}:50.000\n${line}\n`).join('\n')}`;
const FILES = {
  'Depot board/2020-05-11 Plans.txt': [
    'Ines Varga: I will send the rota to the drivers by Friday.',
    'Pavel Okoro: Thanks. We decided to buy the vans from Norvan.',
    'Pavel Okoro: I will renew the fuel cards by tomorrow.',
  ].join('\n'),
  'Depot board/2020-05-18 Review.txt': [
    'Ines Varga: I sent the rota to the drivers, so that is done.',
    'Pavel: Good. We decided not to buy the vans from Norvan after all.',
    'Pavel: I will book the tyre inspection with the garage by Friday.',
  ].join('\n'),
  'Kitchen/2020-06-01/transcript.vtt': cues(
    'Bo Marsh: The dishwasher leaks because its hose has split.',
    'Cy Dunn: We should look at the whole of the cold',
    'Cy Dunn: storage room before the summer.',
    `Bo Marsh: ${'The shelves there are old and the door sticks. '.repeat(20)}`,
  ),
  'Kitchen/2020-06-01/chat.txt': '00:00:55\tDee Quill:\tThe plumber comes on Monday\n',
  'Kitchen/2020-06-01/agenda.md': '# Agenda\n\n- Repairs to the dishwasher\n- Plans for the summer\n',
};

const rowOf = (page, text) => page.locator('.item', { has: page.locator('.cover', { hasText: text }) });
const shelves = (page) => page.locator('.shelf section').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));

beforeAll(() => addMeetings(FILES));

test('the archive opens on its series, and a brief says what later meetings said', async () => {
  const page = await open('');
  await page.getByRole('region', { name: 'Series' }).getByRole('link', { name: 'Depot board' }).click();
  await rowOf(page, /buy the vans/i)
    .getByText('Seems reversed')
    .waitFor();
  await rowOf(page, 'fuel cards').getByText('Overdue').waitFor();
  await rowOf(page, 'rota').getByRole('link', { name: 'Reported done on 18 May 2020' }).click();
  await expectHighlight(page, 'I sent the rota to the drivers, so that is done.');
  await link(page, 'Depot board').click();
  await link(page, 'Open items').click();
  await eventually(() => shelves(page)).toEqual([
    'Review, 18 May 2020 (Depot board)',
    'Plans, 11 May 2020 (Depot board)',
  ]);
  await page.getByLabel('This series').getByText('Meetings').click();
  await eventually(() => page.locator('.dated').count()).toBe(2);

  await link(page, 'Digest').click();
  await eventually(() => page.locator('.part > h2').allInnerTexts()).toEqual(['Kitchen']);
  await button(page, 'A month').click();
  await eventually(() => page.locator('.part > h2').allInnerTexts()).toEqual(['Depot board', 'Kitchen']);
  await page.goto(`${server.url}/#/digest?from=2020-05-31&to=2020-05-01`);
  await sees(page, 'The period ends before it starts');
  await button(page, 'Swap the days').click();
  await eventually(() => page.locator('.part > h2').allInnerTexts()).toEqual(['Depot board']);
});

test('items are ticked, corrected and dismissed, and ordered by due date', async () => {
  const page = await open(`#/meetings/${FIRST}`);
  const [rota, cards] = [rowOf(page, 'rota'), rowOf(page, 'fuel cards')];
  await rota.getByRole('checkbox').click();
  await rota.getByText('Done', { exact: true }).waitFor();
  await page.goto(`${server.url}/#/actions?by=due`);
  const order = async () => (await page.locator('.item .cover').allInnerTexts()).join().match(/rota|fuel|tyre/g);
  await eventually(order).toEqual(['fuel', 'rota', 'tyre']);
  expect(await rota.getByRole('checkbox').isChecked()).toBe(true);

  await button(cards, 'Correct').click();
  await cards.getByLabel('Due on').fill('2020-07-01');
  await cards.getByLabel('Note').fill('The bank is slow');
  await expectUsable(page);
  await button(cards, 'Save').click();
  await cards.getByText('Note: The bank is slow').waitFor();
  await cards.locator('.cover').click();
  await page.locator('.cited').getByText('Due 1 Jul 2020').waitFor();
  await page.goBack();
  await button(rota, 'Dismiss').click();
  await button(rota, 'Restore').waitFor();
  await page.reload();
  await eventually(order).toEqual(['tyre', 'fuel']);
  await page.getByText('Narrow it down').click();
  await page.getByLabel('Status').selectOption('dismissed');
  await button(rota, 'Restore').click();
  await button(rota, 'Dismiss').waitFor();
});

test('a slow server shows that it is loading, and not the last tab’s items', async () => {
  const page = await open('#/actions');
  await rowOf(page, 'tyre').waitFor();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/v1/actions?*', (route) => released.then(() => route.continue()));
  await link(page, 'Decisions').click();
  await title(page, 'Decisions');
  await sees(page, 'Loading…');
  expect(await page.locator('.item').count()).toBe(0);
  release();
  await rowOf(page, 'vans').first().waitFor();
});

test('a person has their own items and meetings, and is merged and split', async () => {
  const page = await open('#/people');
  await page.getByRole('heading', { name: 'Pavel', exact: true }).getByRole('link').click();
  await eventually(() => shelves(page)).toEqual(['Review, 18 May 2020 (Depot board)']);
  await link(page, 'Names').click();
  await button(page, 'One person').click();
  await title(page, 'Pavel Okoro');
  await link(page, 'Items').click();
  await eventually(async () => (await shelves(page)).length).toBe(2);
  await page.getByLabel('This person').getByText('Meetings').click();
  await eventually(() => page.locator('.dated').count()).toBe(2);

  await link(page, 'Names').click();
  await page.getByLabel('The same person as').fill('Bo Marsh');
  await button(page, 'Merge').click();
  await button(page.locator('.row', { hasText: 'Bo Marsh' }), 'This is someone else').click();
  await eventually(() => page.locator('.row bdi').allInnerTexts()).toEqual(['Pavel', 'Pavel Okoro']);
});

test('someone who only typed in a chat has that meeting', async () => {
  const page = await open('#/people/Dee Quill/meetings');
  await eventually(() => page.locator('.dated').count()).toBe(1);
});

test('a passage of a history marks only its subject', async () => {
  const page = await open('#/search?q=dishwasher&as=history');
  await page.locator('.hit a', { hasText: 'leaks' }).click();
  await eventually(() => page.locator('.transcript mark').allTextContents()).toEqual(['dishwasher']);
});

test('a subject’s history runs from the first meeting to the last', async () => {
  const page = await open('', { refusals: [400] });
  await page.getByLabel('Search or ask').fill('Norvan');
  await page.keyboard.press('Enter');
  await link(page, 'History').click();
  await eventually(() => page.locator('.history time').allInnerTexts()).toEqual(['11 May 2020', '18 May 2020']);
  await page.locator('.history > li').first().getByText('Seems reversed').waitFor();
  await button(page, 'Put the newest first').click();
  await eventually(() => page.locator('.history time').allInnerTexts()).toEqual(['18 May 2020', '11 May 2020']);
  await page.getByLabel('Search or ask').fill('van '.repeat(200));
  await sees(page, 'What you typed has over 500 characters');
});

test('on a phone, a hit marks its words across cues, and chat, notes and topics are in their places', async () => {
  const page = await open('#/search?q="cold storage"&kind=speech', { device: PHONE });
  await page.locator('.hit a').click();
  await expectHighlight(page, 'cold');
  expect(await page.locator('.transcript mark').allTextContents()).toEqual(['cold', 'storage']);
  expect(await page.locator('.speech.chat').innerText()).toMatch(/Dee Quill\s*in the chat\s+The plumber/);
  expect(await page.locator('.speech.notes').first().innerText()).toMatch(/^Written notes/);
  const topOf = async (selector) => (await page.locator(selector).boundingBox()).y;
  expect(await topOf('.contents')).toBeLessThan(await topOf('.transcript'));

  await link(page, 'Overview').click();
  await eventually(() => page.locator('.sources bdi').allInnerTexts()).toEqual([
    'transcript.vtt',
    'agenda.md',
    'chat.txt',
  ]);
  expect(await page.locator('.shares').innerText()).not.toContain('Dee Quill');
  await page.goto(`${server.url}/#/meetings/${SECOND}?item=ACT-001`);
  await button(page, 'Close').click();
  await page.locator('.cited').waitFor({ state: 'detached' });
});

test('every view is accessible', async () => {
  const page = await open('');
  const signs = {
    '#/': '.cards',
    '#/series/Depot board': '.sequels',
    '#/digest?from=2020-05-01&to=2020-06-30': '.part',
    '#/people': '.rows h2',
    '#/people/Ines Varga/names': 'datalist ~ button',
    '#/search?q=dishwasher&as=answer': '.passage',
    '#/search?q=Norvan&as=history': '.history',
    [`#/meetings/${KITCHEN}/transcript`]: '.chat',
  };
  await expectAllUsable(page, signs);
});

test("a brief gives each of the last day's meetings the same column", async () => {
  await addMeetings({
    'Harbour board/2019-04-01 Moorings.txt':
      'Gus Hale: The moorings by the slipway need new chains before the regatta.',
    'Harbour board/2019-04-01 Dredging.txt': 'Ola Birk: The dredger comes in May, and the channel closes for a week.',
  });
  const rows = (await open('#/series/Harbour board')).getByRole('region', { name: 'Last time' }).locator('.row');
  await eventually(() => rows.count()).toBe(2);
  const [first, second] = await rows.evaluateAll((all) => all.map((row) => row.getBoundingClientRect().x));
  expect(second).toBe(first);
});
