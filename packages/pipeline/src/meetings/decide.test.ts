import { expect, test } from 'vitest';
import { STAGE_VERSIONS } from '../models/versions.ts';
import { decide, needOf, RULES } from './decide.ts';

const meeting = (sessionId, text, written = true) => ({ state: { sessionId, written }, text });
const [here, holder] = ['here', 'holder'].map((id) => (text, written?) => ({ [id]: meeting(id, text, written) }));

const VERDICTS = [
  [{}, 'create'],
  [here('same'), 'keep here'],
  [{ ...here('same'), ...holder('same') }, 'keep here'],
  [{ ...here('same', false), ...holder('same') }, 'keep holder'],
  [{ ...here('same', false), ...holder('part') }, 'yield holder'],
  [holder('same'), 'keep holder'],
  [{ ...here('revision'), ...holder('same') }, 'keep holder'],
  [{ ...holder('same'), removed: 'here' }, 'keep holder'],
  [{ ...holder('same'), named: meeting('named', 'other') }, 'keep holder'],
  [{ named: meeting('named', 'other'), removed: 'elsewhere' }, 'edit named'],
  [here('part'), 'yield here'],
  [{ ...here('other'), ...holder('part') }, 'yield holder'],
  [{ pieces: meeting('chat', 'other') }, 'edit chat'],
  [{ pieces: meeting('whole', 'part') }, 'yield whole'],
  [{ ...here('revision'), pieces: meeting('raw', 'revision') }, 'edit here'],
  [{ removed: 'here' }, 'skip'],
  [{ removed: 'here', isUpload: true }, 'skip'],
  [{ removed: 'elsewhere', ...here('revision') }, 'skip'],
  [{ removed: 'elsewhere', isUpload: true }, 'create'],
  [{ removed: 'here', mayRestore: true }, 'create'],
  [here('revision'), 'edit here'],
  [here('former'), 'edit here'],
  [here('other'), 'create'],
  [{ ...here('former'), isLeftBehind: true }, 'yield here'],
  [{ ...here('former', false), isLeftBehind: true }, 'edit here'],
  [{ ...here('other'), ...holder('other'), isLeftBehind: true }, 'create'],
  [holder('former'), 'yield holder'],
  [holder('revision'), 'edit holder'],
  [{ fragment: meeting('cut', 'revision') }, 'edit cut'],
  [{ fragment: meeting('cut', 'other') }, 'create'],
  [{ whole: meeting('whole', 'revision') }, 'yield whole'],
  [{ whole: meeting('whole', 'revision', false) }, 'yield whole'],
  [{ whole: meeting('whole', 'other') }, 'create'],
];

test.each(VERDICTS)('%j is: %s', (seen, expected) => {
  const { action, state } = decide(seen);
  expect([action, state?.sessionId].join(' ').trim()).toBe(expected);
});

test('every rule decides some row above', () => {
  const deciding = VERDICTS.map(([seen]) => Object.keys(RULES).find((name) => RULES[name](seen)));
  expect(deciding).toEqual(expect.arrayContaining(Object.keys(RULES)));
});

const listing = { date: '2024-03-05T10:00:00Z', status: 'complete' };
const offline = { by: 'earlier', attempt: 1, options: { engine: 'offline' }, versions: STAGE_VERSIONS, listing };
const byModel = { ...offline, options: { engine: 'openai', model: 'm', contextTokens: 8000 } };
const older = (stage) => ({ ...offline, versions: { ...STAGE_VERSIONS, [stage]: 0 } });
const partial = { ...byModel, listing: { ...listing, status: 'partial' } };

test.each([
  ['never written', {}, undefined, 'notes'],
  ['as it should be', {}, offline, 'nothing'],
  ['another engine', { engine: 'openai' }, offline, 'notes'],
  ['a forgotten engine', {}, byModel, 'nothing'],
  ['another parent', { parent: 'EPIC-1' }, byModel, 'files'],
  ['another zone', { timezone: 'Asia/Tokyo' }, offline, 'files'],
  ['outdated', {}, older('tree'), 'nothing'],
  ['outdated, and refreshed', { refresh: true }, older('tree'), 'notes'],
  ['an outdated packet, refreshed', { refresh: true }, older('packet'), 'files'],
  ['forced, with its engine', { force: true, engine: 'openai' }, byModel, 'notes'],
  ['forced, without its engine', { force: true }, byModel, 'files'],
  ['forced, and done by this batch', { force: true }, { ...offline, by: 'now' }, 'nothing'],
  ['partial, with its engine', { engine: 'openai' }, partial, 'notes'],
  ['partial, without it', {}, partial, 'nothing'],
  ['partial in this very try', { engine: 'openai' }, { ...partial, by: 'now' }, 'nothing'],
  ['partial only for being cut short', { engine: 'openai' }, { ...partial, hasGaps: false }, 'nothing'],
])('the need of a meeting: %s', (_, options, written, need) => {
  const wish = { id: 'now', attempt: 1, options };
  expect(needOf(wish, written, true)).toBe(need);
  expect(needOf(wish, written, false)).toBe(need === 'nothing' ? 'index' : need);
});
