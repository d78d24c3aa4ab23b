// One file, so that all the viewer's tests share a server, a browser and a tab. Each part adds its own meetings.
import { afterAll, beforeAll, describe } from 'vitest';
import { closeSite, openSite } from './viewer/site.ts';

beforeAll(openSite);
afterAll(closeSite);

// It counts everything in the archive, so it comes first.
describe('across meetings', () => import('./viewer/across.ts'));
describe('in a meeting', () => import('./viewer/meetings.ts'));
describe('jobs', () => import('./viewer/jobs.ts'));
describe('with keys and a model', () => import('./viewer/keys.ts'));
