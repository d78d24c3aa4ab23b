import { join } from 'node:path';
import { expect, test } from 'vitest';
import { IndexFile } from '../../packages/search/src/database.ts';
import { addMeetings, dropMeeting } from '../../packages/search/src/write.ts';
import { scratch } from '../support/cli.ts';
import { setUp } from '../support/library.ts';

test('a meeting that is indexed again has only the text that changed written again', async () => {
  const { archive, run } = await setUp({
    '2024-05-06 Depot.txt': 'Ann: The ramp is steep.\nBob: The lights are late.',
  });
  await run();
  const record = await archive.meeting('2024-05-06-00-00-depot');
  const file = new IndexFile(join(scratch(), 'index.sqlite'));
  const left = await file.transact((database) => {
    const add = (summary) => {
      addMeetings(database, [{ record: { ...record, summary }, files: {}, items: [], sequels: [], stamp: summary }]);
      const untouched = ['speech', 'notes'].filter((table) => database.get(`SELECT 1 FROM ${table} WHERE place = '-'`));
      for (const table of ['speech', 'notes']) database.run(`UPDATE ${table} SET place = '-'`);
      return [untouched, database.all("SELECT word, meetings FROM words WHERE word IN ('ramp', 'otters', 'herons')")];
    };
    return ['Otters.', 'Otters.', 'Herons.'].map(add);
  });
  file.close();
  const words = (word) => [word, 'ramp'].map((one) => ({ word: one, meetings: 1 }));
  expect(left).toEqual([
    [[], words('otters')],
    [['speech', 'notes'], words('otters')],
    [['speech'], words('herons')],
  ]);
});

test('meetings that are indexed together each count once for a word, until they are dropped', async () => {
  const { archive, run } = await setUp({ '2024-05-06 Depot.txt': 'Ann: The ramp is steep.\nBob: The ramp is wet.' });
  await run();
  const record = await archive.meeting('2024-05-06-00-00-depot');
  const meetingOf = (name) => ({
    record: { ...record, sessionId: `${record.sessionId}-${name}` },
    files: {},
    items: [],
    sequels: [],
    stamp: '',
  });
  const file = new IndexFile(join(scratch(), 'index.sqlite'));
  const counts = await file.transact((database) =>
    [
      () => addMeetings(database, ['a', 'b'].map(meetingOf)),
      () => addMeetings(database, ['b', 'c', 'd'].map(meetingOf)),
      () => dropMeeting(database, `${record.sessionId}-a`),
    ].map((change) => {
      change();
      return database.get("SELECT meetings FROM words WHERE word = 'ramp'").meetings;
    }),
  );
  file.close();
  expect(counts).toEqual([2, 4, 3]);
});
