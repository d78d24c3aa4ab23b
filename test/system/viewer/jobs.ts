import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inventMeeting } from '../../../bench/meetings.ts';
import { EXAMPLES, scratch, until } from '../../support/cli.ts';
import { formOf } from '../../support/service.ts';
import { button, drop, eventually, expectUsable, expectUsableBothWays, link, sees, title } from './page.ts';
import { model, open, server } from './site.ts';

const reaches = (page, status) => eventually(() => page.locator('.page-head .status').textContent()).toBe(status);
const forModel = (name, seed) => ({ body: formOf({ [name]: inventMeeting(seed, 600) }, { engine: 'openai' }) });

test('a chosen file is uploaded, its job is watched to the end, and its meeting opens', async () => {
  const page = await open('#/jobs');
  const chooser = page.waitForEvent('filechooser');
  await page.getByText('Choose files').click();
  await (await chooser).setFiles(join(EXAMPLES, 'library-board.md'));
  await reaches(page, 'Completed');
  await title(page, 'Upload: library-board.md');
  await link(page, 'library-board.md').click();
  await title(page, /library board/i);
  await link(page, 'Jobs').click();
  await link(page, 'Upload: library-board.md').waitFor();
});

test('a dropped folder keeps its paths and dates, and each failure gives its cause', async () => {
  const folder = scratch({
    'spring/week 1/standup.txt': inventMeeting(2, 200),
    'spring/broken.json': '{"messages": [',
    'spring/talk.mp4': 'a recording',
  });
  const modified = new Date('2024-05-06T12:00:00Z');
  utimesSync(join(folder, 'spring/week 1/standup.txt'), modified, modified);
  const page = await open('');
  await title(page, 'The archive');
  await drop(page, [join(folder, 'spring')]);
  await reaches(page, 'Partial');
  await title(page, 'Upload: spring/broken.json and 2 more');
  expect(await link(page, 'spring/week 1/standup.txt').getAttribute('href')).toMatch(/^#\/meetings\/2024-05-06-/);
  await page.locator('.row', { hasText: 'spring/talk.mp4' }).getByText('Skipped').waitFor();
  await expectUsableBothWays(page);
  await link(page, 'Failed 1').click();
  await eventually(() => page.locator('.row').allInnerTexts()).toEqual([
    expect.stringMatching(/broken\.json.*cut short/s),
  ]);
});

test('a job with many skipped files opens on its meetings, and its bar is full', async () => {
  const others = Array.from({ length: 11 }, (_, index) => [`talks/${index}.mp4`, 'a recording']);
  const files = { ...Object.fromEntries(others), '2024-05-07 Yard.txt': inventMeeting(21, 200) };
  const page = await open(`#/jobs/${(await server.finish('/v1/jobs', { body: formOf(files) })).id}`);
  await eventually(() => page.locator('.row h2').allInnerTexts()).toEqual(['2024-05-07 Yard.txt']);
  expect(await page.locator('.progress .completed').getAttribute('style')).toContain('100%');
  await link(page, 'All 12').click();
  await eventually(() => page.locator('.row').count()).toBe(12);
});

test('a partial meeting says so, until a retry mends it', async () => {
  model.misbehave = ({ name }) => name === 'window_notes' && { refusal: 'No.' };
  const job = await server.finish('/v1/jobs', forModel('2025-01-01 Refused.txt', 3));
  const page = await open(`#/jobs/${job.id}`);
  await link(page, '2025-01-01 Refused.txt').click();
  await page
    .locator('.notice', { hasText: 'These notes are partial' })
    .getByText(/refused/)
    .waitFor();
  await expectUsable(page);

  model.misbehave = undefined;
  await page.goBack();
  await button(page, 'Retry what is not done').click();
  await reaches(page, 'Completed');
  await link(page, '2025-01-01 Refused.txt').click();
  await title(page, 'Refused');
  await page.getByText('These notes are partial').waitFor({ state: 'detached' });
});

test('a running job shows its stage, and can be cancelled', async () => {
  let release;
  const after = new Promise((resolve) => (release = resolve));
  const before = model.calls.length;
  model.misbehave = () => ({ after });
  const { json: job } = await server.call('/v1/jobs', forModel('2025-01-02 Held.txt', 4));
  const page = await open(`#/jobs/${job.id}`);
  await until('the model to be asked', () => model.calls.length > before);
  await sees(page, '1 under way');
  await expectUsable(page);
  await button(page, 'Cancel the job').click();
  await until('the cancellation', async () => (await server.call(`/v1/jobs/${job.id}`)).json.cancelRequested);
  release();
  await reaches(page, 'Cancelled');
  await button(page, 'Retry what is not done').waitFor();
});

test('a hierarchy asks its three questions, and is drawn as answered', async () => {
  const page = await open('#/hierarchies');
  const text = page.getByLabel('An outline');
  for (const [content, cause] of [
    ['Ann reports to Bob. Bob reports to Cy. Cy reports to Ann.', /has a cycle/],
    ['- Apples\n- Pears\n- Plums', /^This is a flat list.*under its parent\.$/],
  ] as const) {
    await text.fill(content);
    await button(page, 'Go on to three questions').click();
    await sees(page, cause);
    expect(await text.inputValue()).toBe(content);
  }
  await text.fill('- Library\n  - Lending\n    - Front desk\n  - Collections\n    - Archives');
  await expectUsableBothWays(page);
  await button(page, 'Go on to three questions').click();
  await reaches(page, 'Needs input');
  const { questions } = (await server.call(`/v1/jobs/${page.url().split('/').at(-1)}`)).json;
  expect(await page.locator('legend').allTextContents()).toEqual(
    questions.map((text, index) => `${index + 1}. ${text}`),
  );
  await expectUsable(page);
  await page.getByLabel('Subject').fill('R&D at ACME (EU)');
  await page.getByRole('combobox', { name: 'Type' }).selectOption('authority');
  await page.getByRole('spinbutton', { name: 'Levels' }).fill('3');
  await page.getByRole('combobox', { name: 'At the top' }).selectOption('radial');
  await button(page, 'Draw it').click();
  await title(page, 'Hierarchy: R&D at ACME (EU)');
  await link(page, 'Open the hierarchy').click();
  await title(page, /^R&D at ACME \(EU\)$/);
  expect(await page.locator('.lead').innerText()).toMatch(/Authority\s+Radial\s+3\slevels\s+5\sentities/);
  await eventually(() => page.locator('.picture img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await link(page, 'Hierarchies').click();
  await page.getByRole('link', { name: 'R&D at ACME (EU)' }).waitFor();
});

test('a dropped file fills the form, whatever its character set, and its name goes with its text', async () => {
  const outline = '- Библиотека\n  - Заемане на книги\n    - Читалня за деца\n  - Колекции и архиви\n';
  const windows1251 = Buffer.from([...outline].map((letter) => letter.charCodeAt(0) - (letter > '~' ? 0x350 : 0)));
  const page = await open('#/hierarchies');
  const text = page.getByLabel('An outline');
  await text.waitFor();
  await drop(page, [join(scratch({ 'old name.txt': windows1251 }), 'old name.txt')]);
  await eventually(() => text.inputValue()).toBe(outline);

  // Only an answer could make levels of these, so the refusal comes late, and the text is still there.
  const steps = '1. Mix\n2. Bake\n3. Serve';
  await text.fill(steps);
  await button(page, 'Go on to three questions').click();
  await button(page, 'Draw it').click();
  await reaches(page, 'Failed');
  await sees(page, 'say so under Type');
  await link(page, 'Edit the text').click();
  await eventually(() => text.inputValue()).toBe(steps);
  await text.fill('- Apples\n  - Gala\n  - Fuji\n- Pears\n  - Bosc');
  await button(page, 'Go on to three questions').click();
  await button(page, 'Draw it').click();
  await title(page, /^Hierarchy: (?!Old name)/);

  const [{ name }] = (await server.call('/v1/hierarchies')).json.items;
  await page.goto(`${server.url}/#/hierarchies/${name}`);
  await page.getByRole('region', { name: 'Levels' }).waitFor();
  await drop(page, [join(scratch({ 'library.txt': outline }), 'library.txt')]);
  await eventually(() => text.inputValue()).toBe(outline);
});

test('a round whose job failed gives the cause, and leads to that job', async () => {
  const body = { question: 'Tabs or spaces?', options: { engine: 'openai', maxCost: 0.0000001 } };
  const { id } = (await server.call('/v1/dialogues', { body })).json;
  const entries = [{ role: 'Proposer', content: 'I propose tabs.' }];
  const job = await server.finish(`/v1/dialogues/${id}/rounds`, { body: { round: 1, entries } });
  const page = await open(`#/dialogues/${id}`, { refusals: [409] });
  await sees(page, job.error.message.slice(0, 20));
  await link(page, 'Its job').click();
  await title(page, `A round of ${id}`);
  await reaches(page, 'Failed');
});

test('content that can be read in two ways offers both', async () => {
  const body = { content: 'CEO\n    CTO\n        Dev\n      QA', yes: true };
  const job = await server.finish('/v1/hierarchies', { body });
  const page = await open(`#/jobs/${job.id}`);
  await page.getByRole('radio', { name: job.interpretations[1].description }).check();
  await expectUsableBothWays(page);
  await button(page, 'Draw it').click();
  await link(page, 'Open the hierarchy').click();
  await eventually(() => page.locator('.row .facts').nth(1).innerText()).toMatch(/^CTO\s+QA$/);
});

test('a schedule shows its next run, and leads to its last', async () => {
  const put = (cron) => {
    const body = { cron, source: join(EXAMPLES, 'library-board.md') };
    return server.call('/v1/schedules/nightly', { method: 'PUT', body });
  };
  await put('*/2 * * * * *');
  await until('a run', async () => (await server.call('/v1/schedules/nightly')).json.lastRun, 100);
  await put('30 2 29 2 *');
  const page = await open('#/schedules', { device: { timezoneId: 'Europe/Sofia' } });
  await sees(page, /^29 Feb \d{4}, 04:30$/);
  await expectUsableBothWays(page);
  await page.locator('.schedule a').click();
  await title(page, 'A run of nightly');
});

test('a server that is away is said to be, and the page recovers', async () => {
  const page = await open('#/jobs', { refusals: [503] });
  await title(page, 'Jobs');
  await page.route('**/v1/**', (route) => route.fulfill({ status: 503, body: 'a proxy’s page' }));
  await link(page, 'gistree').click();
  await page.locator('.loading').first().waitFor({ state: 'detached' });
  await eventually(() => page.getByRole('alert').allInnerTexts()).toEqual([
    expect.stringMatching(/status 503\s+Try again/),
  ]);
  await page.unrouteAll();
  await page.locator('.lead', { hasText: /\d\smeeting/ }).waitFor();
  await page.getByRole('alert').waitFor({ state: 'detached' });
});
