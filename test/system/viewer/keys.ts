import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inventMeeting } from '../../../bench/meetings.ts';
import { spawnServer } from '../../support/service.ts';
import { redis } from '../../support/shared.ts';
import { button, expectHighlight, expectUsableBothWays, link, sees, title } from './page.ts';
import { addMeetings, folder, model, open } from './site.ts';

let locked;

async function enter(page, key) {
  await page.getByLabel('Key', { exact: true }).fill(key);
  await page.keyboard.press('Enter');
}

beforeAll(async () => {
  const talk =
    'Bo Marsh: The dishwasher leaks because its hose has split.\nCy Dunn: I will call the plumber.\nBo Marsh: Thanks.';
  await addMeetings({ '2020-06-01 Kitchen.txt': talk }, 'locked');
  const env = { ...model.env, REDIS_URL: redis.url, GISTREE_API_KEYS: 'writer', GISTREE_READ_KEYS: 'reader' };
  locked = await spawnServer(join(folder, 'locked'), ['--engine', 'openai'], { env });
});

afterAll(() => locked?.kill());

test('a typed question gets passages, and a sent one the model’s answer', async () => {
  const statements = [{ text: 'Its hose has split.', quotes: [{ passage: 1, quote: 'its hose has split' }] }];
  model.answers = { other_queries: () => ({ queries: [] }), cited_answer: () => ({ statements }) };
  model.misbehave = undefined;
  model.calls.length = 0;
  const page = await open('#/search', { url: locked.url, refusals: [401] });
  await enter(page, 'writer');
  await page.getByLabel('Search or ask').fill('Why does the dishwasher leak?');
  await page.locator('.passage', { hasText: /Bo Marsh.*its hose has split/ }).waitFor();
  expect(model.calls).toEqual([]);
  await page.keyboard.press('Enter');
  await sees(page, 'Its hose has split. [1]');
  await expectUsableBothWays(page);
  const calls = model.calls.length;
  await page.locator('.answer a').click();
  await expectHighlight(page, 'its hose has split.');
  await page.goBack();
  await sees(page, 'Its hose has split. [1]');
  expect(model.calls).toHaveLength(calls);
});

test('a server with keys is asked for one, and a read key changes nothing', async () => {
  const page = await open('#/meetings', { url: locked.url, refusals: [401] });
  const file = { name: 'Locked.txt', mimeType: 'text/plain', buffer: Buffer.from(inventMeeting(5, 3000)) };
  await enter(page, 'wrong');
  await sees(page, 'does not know that key');
  await expectUsableBothWays(page);
  await enter(page, 'reader');
  await link(page, 'Kitchen').waitFor();
  await sees(page, 'This key is read-only');
  for (const section of ['Hierarchies', 'Jobs']) {
    await link(page, section).click();
    await sees(page, 'None yet');
    expect(await page.locator('main :is(form, input, button)').count()).toBe(0);
  }

  await button(page, 'Forget the key').click();
  await enter(page, 'writer');
  await page.getByLabel('Choose files').setInputFiles(file);
  await link(page, 'Locked.txt').click();
  await link(page, 'Picture').click();
  await page.reload();
  await page.locator('.picture img').waitFor();
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain('writer');

  const other = await page.context().newPage();
  await other.goto(page.url());
  await enter(other, 'reader');
  await link(other, 'Overview').click();
  await other.locator('.item').first().waitFor();
  expect(await other.locator('.tick, .item-tools, :text("Remove…")').count()).toBe(0);
  await button(page, 'Forget the key').click();
  for (const tab of [page, other]) await title(tab, 'This archive needs a key');
});
