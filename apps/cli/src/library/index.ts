import { fileURLToPath } from 'node:url';
import { openArchive as openWhole } from '@gistree/pipeline';
import type { OpenArchive } from './surface.ts';

/** Only what `surface.ts` promises is handed out. */
export const openArchive: OpenArchive = async (store, options) => {
  const threadFile = fileURLToPath(new URL('thread.js', import.meta.url));
  const archive = await openWhole(store, options, { threadFile, isStrict: true });
  return {
    run: archive.run.bind(archive),
    list: archive.list.bind(archive),
    resolve: (part) => archive.resolve(part),
    meeting: archive.meeting.bind(archive),
    search: archive.search.bind(archive),
    ask: archive.ask.bind(archive),
    items: archive.items.bind(archive),
    mark: archive.mark.bind(archive),
    people: archive.people.bind(archive),
    mergePeople: archive.mergePeople.bind(archive),
    splitPeople: archive.splitPeople.bind(archive),
    history: archive.history.bind(archive),
    brief: archive.brief.bind(archive),
    digest: archive.digest.bind(archive),
    show: archive.show.bind(archive),
    remove: archive.remove.bind(archive),
    verify: archive.verify.bind(archive),
    close: archive.close.bind(archive),
  };
};
