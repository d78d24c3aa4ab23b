import { mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { launchBrowser } from '../support/browser.ts';
import { EXAMPLES, scratch, until } from '../support/cli.ts';
import { startModel } from '../support/model.ts';
import { QUICK_RETRIES } from '../support/model-runs.ts';
import { formOf, spawnServer, startServer } from '../support/service.ts';
import { button, drop, eventually, expectUsable, link, openViewer, PHONE, sees, title } from '../support/viewer.ts';

const store = mkdtempSync(join(tmpdir(), 'gistree-'));
let browser, model, server;
const open = (hash, visit?) => openViewer(browser, server.url, hash, visit);
const reaches = (page, status) => eventually(() => page.locator('.page-head .status').textContent()).toBe(status);
const forModel = (name, seed) => ({ body: formOf({ [name]: inventMeeting(seed, 600) }, { engine: 'openai' }) });

beforeAll(async () => {
  browser = await launchBrowser();
  model = await startModel();
  server = await spawnServer(store, ['--source-root', EXAMPLES], { env: { ...model.env, ...QUICK_RETRIES } });
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.kill()]);
  await model?.close();
  rmSync(store, { recursive: true, force: true, maxRetries: 5 });
});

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
  const page = await open('', { ...PHONE, isMobile: false, colorScheme: 'dark' });
  await title(page, 'Meetings');
  await drop(page, [join(folder, 'spring')]);
  await reaches(page, 'Partial');
  expect(await link(page, 'spring/week 1/standup.txt').getAttribute('href')).toMatch(/^#\/meetings\/2024-05-06-/);
  await page.locator('.row', { hasText: 'spring/talk.mp4' }).getByText('Skipped').waitFor();
  await expectUsable(page);
  await link(page, 'Failed 1').click();
  await eventually(() => page.locator('.row').allInnerTexts()).toEqual([
    expect.stringMatching(/broken\.json.*cut short/s),
  ]);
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
  await sees(page, '1 being summarised');
  await expectUsable(page);
  await button(page, 'Cancel the job').click();
  await until('the cancellation', async () => (await server.call(`/v1/jobs/${job.id}`)).json.cancelRequested);
  release();
  await reaches(page, 'Cancelled');
  await button(page, 'Retry what is not done').waitFor();
});

test('a hierarchy asks its three questions, and is drawn as answered', async () => {
  const page = await open('#/hierarchies');
  await page.getByLabel('An outline').fill('- Library\n  - Lending\n    - Front desk\n  - Collections\n    - Archives');
  await expectUsable(page);
  await button(page, 'Go on to three questions').click();
  await reaches(page, 'Needs input');
  const { questions } = (await server.call(`/v1/jobs/${page.url().split('/').at(-1)}`)).json;
  expect(await page.locator('legend').allTextContents()).toEqual(
    questions.map((text, index) => `${index + 1}. ${text}`),
  );
  await expectUsable(page);
  await page.getByLabel('Subject').fill('Town library');
  await page.getByRole('combobox', { name: 'Type' }).selectOption('authority');
  await page.getByRole('spinbutton', { name: 'Levels' }).fill('3');
  await page.getByRole('combobox', { name: 'At the top' }).selectOption('radial');
  await button(page, 'Draw it').click();
  await title(page, 'Hierarchy: Town library');
  await link(page, 'Open the hierarchy').click();
  await title(page, 'Town library');
  expect(await page.locator('.lead').innerText()).toMatch(/Authority\s+Radial\s+3\slevels\s+5\sentities/);
  await eventually(() => page.locator('.picture img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await link(page, 'Hierarchies').click();
  await page.getByRole('link', { name: 'Town library' }).waitFor();
});

test('content that can be read in two ways offers both', async () => {
  const body = { content: 'CEO\n    CTO\n        Dev\n      QA', yes: true };
  const job = await server.finish('/v1/hierarchies', { body });
  const page = await open(`#/jobs/${job.id}`, PHONE);
  await page.getByRole('radio', { name: job.interpretations[1].description }).check();
  await expectUsable(page);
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
  const page = await open('#/schedules', { timezoneId: 'Europe/Sofia' });
  await sees(page, /^29 Feb \d{4}, 04:30$/);
  await expectUsable(page);
  await page.locator('.schedule a').click();
  await title(page, 'A run of nightly');
});

test('a server with keys is asked for one, and a read key changes nothing', async () => {
  const locked = await startServer(scratch(), [], { env: { GISTREE_API_KEYS: 'writer', GISTREE_READ_KEYS: 'reader' } });
  const page = await openViewer(browser, locked.url, '#/meetings', { refusals: [401, 403] });
  async function enter(key) {
    await page.getByLabel('Key', { exact: true }).fill(key);
    await page.keyboard.press('Enter');
  }
  const file = { name: 'Locked.txt', mimeType: 'text/plain', buffer: Buffer.from(inventMeeting(5, 3000)) };
  await enter('wrong');
  await sees(page, 'does not know that key');
  await expectUsable(page);
  await enter('reader');
  await sees(page, 'The archive is empty');
  await link(page, 'Add transcripts').click();
  await page.getByLabel('Choose files').setInputFiles(file);
  await sees(page, 'This key can only read');

  await button(page, 'Forget the key').click();
  await enter('writer');
  await page.getByLabel('Choose files').setInputFiles(file);
  await link(page, 'Locked.txt').click();
  await link(page, 'Picture').click();
  await page.reload();
  await page.locator('.picture img').waitFor();
  expect(await page.evaluate('localStorage.length')).toBe(0);
  await button(page, 'Forget the key').click();
  await title(page, 'This archive needs a key');
});

test('a server that is away is said to be, and the page recovers', async () => {
  const page = await open('#/dialogues', { refusals: [503] });
  await sees(page, 'No dialogues yet');
  await page.route('**/v1/meetings', (route) => route.fulfill({ status: 503, body: 'a proxy’s page' }), { times: 1 });
  await link(page, 'Meetings').click();
  await sees(page, 'The server answered with status 503');
  await button(page, 'Try again').click();
  await page.locator('.lead', { hasText: /\d\smeeting/ }).waitFor();
});
