// Someone's program. .ci/installs type-checks and runs it outside the checkout, against the packed package.
import { type Archive, openArchive } from 'gistree';

const archive: Archive = await openArchive('by-library', { cacheFolder: 'cache' });
const { counts } = await archive.run('meetings', { engine: 'offline' });
const [hit] = (await archive.search('checkout tips', { limit: 1 })).items;
if (counts.completed !== 4 || !hit) throw new Error('The library did not archive and find the examples');
const { title } = await archive.meeting(hit.sessionId);
await archive.close();
console.log(`the installed library: found ${title}`);

// The types are real ones: were they `any`, these would be no errors.
// @ts-expect-error
export const wrongOption = () => archive.run('meetings', { engine: 'steam' });
// @ts-expect-error
export const wrongResult: string = counts.completed;
