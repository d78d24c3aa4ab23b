import { expect, test, vi } from 'vitest';
import { costOf, endpointOf, setupOf } from './setup.ts';

function endpointWith(url, key) {
  vi.stubEnv('OPENAI_BASE_URL', url);
  vi.stubEnv('OPENAI_API_KEY', key);
  return endpointOf();
}

test('only OpenAI itself needs a key', () => {
  expect(() => endpointWith('', '')).toThrow(/needs OPENAI_API_KEY/);
  expect(endpointWith('http://127.0.0.1:8080/v1', '').key).toBeUndefined();
});

test.each(['localhost:11434', 'nonsense', 'http://ann:secret@127.0.0.1/v1'])('the address %s is refused', (url) => {
  expect(() => endpointWith(url, 'key')).toThrow(/^OPENAI_BASE_URL must be an address(?!.*secret)/);
});

test('cached tokens cost less, cache writes more, and the flex tier half', () => {
  const { price } = setupOf({});
  const tokens = { input: 3e6, cached: 1e6, cacheWrites: 1e6, output: 1e6 };
  expect(costOf(price, tokens, false)).toBeCloseTo(0.1 + 0.01 + 0.125 + 0.5);
  expect(costOf(price, tokens, true)).toBeCloseTo(0.3675);
});

test.each(['llama', 'constructor'])('the price of %s is unknown, not 0', (model) => {
  expect(costOf(setupOf({ model }).price, { input: 1, output: 1 }, false)).toBeNull();
});
