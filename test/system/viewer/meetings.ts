import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { inventMeeting } from '../../../bench/meetings.ts';
import { EXAMPLES, scratch } from '../../support/cli.ts';
import {
  button,
  eventually,
  expectAllUsable,
  expectHighlight,
  expectUsable,
  link,
  PHONE,
  restingScroll,
  sees,
  title,
} from './page.ts';
import { addMeetings, open, server } from './site.ts';

const PLANNING_FILE = 'GMT20260310-093000_Quarterly planning.transcript.vtt';
const PLANNING = '2026-03-10-09-30-quarterly-planning';
const LONG = '2025-06-02-00-00-long-day';
const MARKUP = '<script>alert(1)</script> <img src=x onerror=alert(2)> [press](javascript:alert(3))';
const DIALOGUE = 'session_20260314_093000';

let planning;
const get = async (path) => (await server.call(`/v1/${path}`)).json;

beforeAll(async () => {
  const files = {
    [PLANNING_FILE]: readFileSync(join(EXAMPLES, PLANNING_FILE)),
    '2025-06-02 Long day.txt': inventMeeting(1, 40_000),
    '2026-04-01 Markup.txt': `Ann: The wombat page shows ${MARKUP} today.\n\nBob: I'll remove it by Friday.\n\nAnn: Thanks.\n`,
    '2026-04-03 Среща.txt': 'Иван: Трябва да обсъдим бюджета.\n\nМария: Ще изпратя числата до петък.\n\nИван: Добре.\n',
    'Besprechung.txt':
      'Anna: Wir müssen das noch einmal besprechen, weil die Kosten gestiegen sind.\n\nBernd: Ich schicke die Zahlen bis Freitag an alle.\n\nAnna: Gut, dann machen wir das so.\n',
  };
  await addMeetings(files);
  planning = await get(`meetings/${PLANNING}`);
  await server.call('/v1/dialogues', { body: { id: DIALOGUE, question: 'Should we move to webhooks?' } });
  for (const [index, content] of [`${MARKUP}\n\n![logo](/logo.png)`, '**No Further Dissent**'].entries()) {
    const entries = [
      { role: 'Proposer', content: `I propose webhooks, take ${index + 1}.` },
      { role: 'Challenger', content },
    ];
    await server.finish(`/v1/dialogues/${DIALOGUE}/rounds`, { body: { round: index + 1, entries } });
  }
});

test('the page comes with a strict policy, and is no part of the API', async () => {
  const { headers, text } = await server.call('/');
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  expect(headers.get('cache-control')).toBe('no-cache');
  const script = await server.call(/src="\.(\/assets\/[^"]+\.js)"/.exec(text)[1]);
  expect(script.headers.get('cache-control')).toContain('immutable');
  for (const name of ['nothing.js', '..%2Findex.html']) expect((await server.call(`/assets/${name}`)).status).toBe(404);
  const paths = Object.keys((await server.call('/openapi.json')).json.paths);
  expect(paths.filter((path) => path === '/' || path.startsWith('/assets'))).toEqual([]);
});

test('the archive filters by its address, and an action item leads to its quote and back', async () => {
  const page = await open('');
  await link(page, 'All meetings').click();
  await page.getByLabel('Filter').fill('quarterly March');
  await sees(page, '1 meeting found');
  await page.reload();
  await eventually(() => page.getByRole('heading', { level: 3 }).allInnerTexts()).toEqual(['Quarterly planning']);
  await link(page, 'Quarterly planning').click();

  const item = planning.actionItems.filter(({ confidence }) => confidence >= 0.6)[4];
  const row = page.getByRole('region', { name: 'Action items' }).getByRole('link', { name: item.text, exact: true });
  // The rows are made again once their marks have arrived.
  await page.getByRole('region', { name: 'Action items' }).getByRole('checkbox').first().waitFor();
  await row.scrollIntoViewIfNeeded();
  await row.click();
  await expectHighlight(page, item.evidence[0].quote);
  expect(page.url()).toBe(`${server.url}/#/meetings/${PLANNING}?item=${item.id}`);
  await page.goBack();
  await eventually(async () => (await row.boundingBox()).y).toBeLessThan(page.viewportSize().height);
  expect(await page.evaluate('scrollY')).toBeGreaterThan(0);
});

test('the tree opens by keyboard down to the exact words, and its leaves are the whole conversation', async () => {
  const page = await open(`#/meetings/${PLANNING}/tree`);
  const tree = await get(`meetings/${PLANNING}/tree`);
  const leavesOf = (node) => node.subnodes?.flatMap(leavesOf) ?? [node];
  await page.locator('.headline').first().focus();
  for (let node = tree; node.subnodes; node = node.subnodes[0]) {
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowRight');
    await eventually(() => page.locator('.opened > p').last().textContent()).toBe(node.subnodes[0].summary);
  }
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowRight');
  expect(await page.locator('.body').textContent()).toBe(leavesOf(tree)[0].body);
  await page.keyboard.press('ArrowDown');
  expect(await page.locator(':focus').getAttribute('data-path')).toMatch(/2$/);
  await expectUsable(page);

  await page.reload();
  await button(page, 'Hide the exact words').click();
  while (await button(page, 'Open a level').isEnabled()) await button(page, 'Open a level').click();
  for (const _ of leavesOf(tree)) await button(page, 'Show the exact words').first().click();
  const bodies = await page.locator('.body').allTextContents();
  expect(bodies).toEqual(leavesOf(tree).map(({ body }) => body));

  const start = bodies.slice(0, -1).join('').length;
  await link(page, 'Open in the transcript').last().click();
  await expectHighlight(page, planning.utterances[planning.offsets.findLastIndex((offset) => offset <= start)].text);
  await page.goBack();
  await eventually(() => page.locator('.body').count()).toBe(bodies.length);
});

test('a link into a long meeting lands on its words, and all the others arrive', async () => {
  const { utterances } = await get(`meetings/${LONG}`);
  const page = await open(`#/meetings/${LONG}?u=1000`, { device: PHONE });
  await expectHighlight(page, utterances[1000].text);
  await page.locator('.transcript:not([aria-busy=true])').waitFor();
  await expectHighlight(page, utterances[1000].text);
  const shown = await page.locator('.speech p').allTextContents();
  expect(shown.join('')).toBe(utterances.map(({ text }) => `${text} `).join(''));
  await page.goto(`${server.url}/#/meetings/${LONG}?u=200`);
  await expectHighlight(page, utterances[200].text);

  await restingScroll(page);
  await page.evaluate('scrollBy(0, 5000)');
  const line = () => page.evaluate(`document.elementFromPoint(120, 90).closest('[data-place]')?.dataset.place`);
  await eventually(async () => Number(String(await line()).replace('topic', ''))).toBeGreaterThan(210);
  await restingScroll(page);
  const place = await line();
  await page.reload();
  await page.locator('.transcript:not([aria-busy=true])').waitFor();
  await restingScroll(page);
  expect(await line()).toBe(place);
  await page.goto(`${server.url}/#/meetings/${LONG}?u=999999`);
  await sees(page, 'a place that the meeting does not have');
});

test('search works in any script, and a hit opens at its place', async () => {
  const page = await open('#/schedules');
  await title(page, 'Schedules');
  await page.keyboard.press('/');
  await page.getByText('Narrow it down').click();
  await page.getByLabel('Kind').selectOption('speech');
  await page.getByLabel('Search or ask').fill('числата');
  await eventually(() => page.locator('.hit mark').allTextContents()).toEqual(['числата']);
  await page.locator('.hit a').click();
  await title(page, 'Среща');
  await expectHighlight(page, 'числата');
  await page.goBack();
  await page.getByLabel('Speaker').fill('Иван');
  await sees(page, 'Nothing found');
});

test('a reload and Back keep the rows that were added, and the place among them', async () => {
  const page = await open('#/search?q=budget');
  await eventually(() => page.locator('.hit').count()).toBe(20);
  await button(page, 'Show more').click();
  await eventually(() => page.locator('.hit').count()).toBe(40);
  await page.locator('.hit').nth(30).scrollIntoViewIfNeeded();
  const place = await restingScroll(page);
  await page.reload();
  await eventually(() => page.evaluate('scrollY')).toBe(place);
  await page.locator('.hit a').nth(30).click();
  await title(page, 'Long day');
  await page.reload();
  await page.goBack();
  await eventually(() => page.locator('.hit').count()).toBe(40);
  await eventually(() => page.evaluate('scrollY')).toBe(place);
});

test('what was unfolded on a meeting is still so after Back', async () => {
  const page = await open(`#/meetings/${LONG}`);
  await page.locator('.item').first().waitFor();
  await page.locator('.unsure:not([open]) summary').first().click();
  await page
    .getByRole('button', { name: /^Show all/ })
    .first()
    .click();
  const rows = page.locator('.items .cover:visible');
  await button(page, 'Show fewer').waitFor();
  const shown = await rows.count();
  await rows.last().scrollIntoViewIfNeeded();
  const top = async () => Math.round((await rows.last().boundingBox()).y / 10);
  const place = await top();
  await rows.last().evaluate((link) => link.click());
  await page.locator('.cited').waitFor();
  await page.goBack();
  await eventually(() => rows.count()).toBe(shown);
  await eventually(top).toBe(place);
});

test('actions are grouped by owner, and lead to their quotes', async () => {
  const page = await open('#/actions');
  await page.getByLabel('Owner').fill('Tom');
  const owners = () => page.locator('.shelf section').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  await eventually(owners).toEqual(['Tom Becker']);
  const [first] = (await get('actions?owner=Tom')).items;
  await link(page, first.text).click();
  await expectHighlight(page, first.quote);
});

test('a person’s unsure items are there for the asking', async () => {
  const halting = (route) => `${route % 2 ? 'Ana' : 'Ben'}: Um, the the ferry is, uh, too crowded on route ${route}.`;
  const lines = [...Array.from({ length: 60 }, (_, route) => halting(route)), "Cem: I'll send new by Monday."];
  await addMeetings({ '2025-07-01 Ferries.txt': lines.join('\n\n') });
  const page = await open('#/people/Cem');
  await page.locator('.item, .empty').first().waitFor();
  expect(await page.locator('.item .status', { hasText: 'Unsure' }).count()).toBe(0);
  await page.getByLabel('Show unsure items too').check();
  await page
    .locator('.item', { hasText: /send new/i })
    .getByText('Unsure', { exact: true })
    .first()
    .waitFor();
});

test('a packet’s links work inside the viewer', async () => {
  const page = await open(`#/meetings/${PLANNING}/files`);
  await link(page, 'action-items.md').click();
  const [{ id, evidence }] = planning.actionItems;
  await page.locator(`.prose a[href$="at=u${evidence[0].utterance}"]`).first().click();
  await eventually(() => page.locator('.target').textContent()).toContain(evidence[0].quote);
  await page.locator('.target').getByRole('link', { name: id }).click();
  await eventually(() => page.locator('.target').textContent()).toMatch(new RegExp(`^${id}: `));
});

test('markup in a transcript or a dialogue stays text', async () => {
  const page = await open('');
  const meeting = '#/meetings/2026-04-01-00-00-markup';
  const signs = {
    [`${meeting}?u=0`]: '.speech',
    [`${meeting}/tree`]: '.body',
    [`${meeting}/files/09-transcript/transcript.md`]: '.prose',
    '#/search?q=wombat&kind=speech': '.hit',
    '#/search?q=wombat&as=answer': '.passage',
    [`#/dialogues/${DIALOGUE}?round=1`]: '.entry',
  };
  for (const [hash, sign] of Object.entries(signs)) {
    await page.goto(`${server.url}/${hash}`);
    await page.locator(sign).getByText('<script>alert(1)</script>').first().waitFor();
    expect(await page.locator('main :is(script, img, [onerror], a[href^=javascript])').count(), hash).toBe(0);
  }
});

test('a guessed date, items that were not looked for and what is missing all say so', async () => {
  const page = await open('#/?q=besprechung', { refusals: [404] });
  await sees(page, 'Items not looked for');
  await link(page, 'Besprechung').click();
  await sees(page, 'were not looked for');
  await sees(page, 'Date guessed');
  expect(await page.getByText('None found').count()).toBe(0);
  await link(page, 'Picture').click();
  await sees(page, 'This meeting has no picture');
  await page.goto(`${server.url}/#/meetings/nothing`);
  await title(page, 'No such meeting');
  await page.goto(`${server.url}/#/nowhere`);
  await title(page, 'No such page');
});

test('a dialogue is read round by round', async () => {
  const page = await open('#/dialogues');
  await link(page, 'Should we move to webhooks?').click();
  const said = page.getByRole('region', { name: 'What was said' });
  await said.getByText('take 2').waitFor();
  await link(page, 'Round 2 · Converged').waitFor();
  await link(page, 'Round 1').click();
  await said.getByText('take 1').waitFor();
  await page.getByRole('region', { name: 'Summary after round 1' }).getByText('Key Decisions').waitFor();

  const entries = [{ role: 'Challenger', content: 'One more doubt.' }];
  await server.finish(`/v1/dialogues/${DIALOGUE}/rounds`, { body: { round: 3, entries } });
  await link(page, 'Round 3').waitFor();
});

test('every view is accessible', async () => {
  const page = await open('');
  const meeting = `#/meetings/${PLANNING}`;
  const signs = {
    '#/meetings': '.row',
    [meeting]: '.items',
    [`${meeting}/tree?node=1`]: '.headline',
    [`${meeting}/timeline`]: '.chart',
    [`${meeting}?item=${planning.decisions[0].id}`]: '.cited',
    [`${meeting}/picture`]: '.picture img',
    [`${meeting}/files`]: '.prose table',
    '#/search?q=checkout': '.hit',
    '#/actions?from=2026-01-01&unsure=true': '.items',
    [`#/dialogues/${DIALOGUE}`]: '.prose h3',
    '#/dialogues': '.row',
    '#/jobs': '.split',
    [`#/hierarchies/${PLANNING}`]: '.picture img',
  };
  await expectAllUsable(page, signs);
});

test('a meeting is exported, and removed only after a second word', async () => {
  await addMeetings({ '2026-05-05 Brief.txt': inventMeeting(9, 100) });
  const id = '2026-05-05-00-00-brief';
  const page = await open(`#/meetings/${id}`);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export as one page').click()]);
  const saved = join(scratch(), download.suggestedFilename());
  await download.saveAs(saved);
  expect(readFileSync(saved, 'utf8')).toBe((await server.call(`/v1/meetings/${id}/export.html`)).text);
  expect((await server.call(`/v1/meetings/${PLANNING}/export.html`)).text).toMatch(
    /<html lang="en">.* min · .*<h2>Ideas</s,
  );

  await button(page, 'Remove…').click();
  await page.getByRole('dialog', { name: 'Remove Brief, 5 May 2026?' }).waitFor();
  await button(page, 'Keep it').click();
  expect((await server.call(`/v1/meetings/${id}`)).status).toBe(200);
  await button(page, 'Remove…').click();
  await button(page, 'Remove for good').click();
  await title(page, 'Meetings');
  expect((await server.call(`/v1/meetings/${id}`)).status).toBe(404);
});
