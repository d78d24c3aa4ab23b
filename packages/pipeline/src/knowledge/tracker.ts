// Puts together a meeting's items, people's marks on them, and what it says of earlier meetings' items.

import { findLinks, type Link, Talk } from '@gistree/across/follow-ups/find';
import { type Subject, sentencesOf, subjectsOf } from '@gistree/across/follow-ups/subjects';
import { type Verdicts, verdictsSchema, withVerdicts } from '@gistree/across/follow-ups/verdicts';
import { applyMarks, type Standing, type StoredMark } from '@gistree/across/marks';
import { at, compareText, dayOfSession, digest, type MeetingRecord, recordSchema, type Store } from '@gistree/core';
import type { IndexedMeeting } from '@gistree/search';
import { isUnnamed, labelIn, personKeyOf } from '@gistree/search/names';
import type { TrackedItem } from '@gistree/search/schema';
import { followedUp, itemsOf, type MeetingFiles, type Sequel, viewerLink } from '@gistree/search/tracking';
import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import type { CatalogueRow } from '../archive/catalogue.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { readJson, unlessDamaged } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { readMarks } from '../told/marks.ts';
import { filesOf } from './packet-files.ts';

/** A meeting is compared with this many before it, which bounds the work that one meeting causes. */
export const HORIZON = 24;
const MEETINGS_REMEMBERED = 3000;

/** A meeting with the ones before it in its series. Those of no series count as one. */
export interface Place {
  row: CatalogueRow;
  earlier: CatalogueRow[];
  /** Changes whenever one of them does. */
  stamp: string;
}

/** The oldest first. */
export function inTheirSeries(rows: readonly CatalogueRow[]): Place[] {
  const latest = new Map<string, CatalogueRow[]>();
  return rows
    .toSorted((a, b) => compareText(a.listing.sessionId, b.listing.sessionId))
    .map((row) => {
      const series = row.listing.series ?? '';
      const earlier = latest.get(series) ?? [];
      const all = [...earlier, row];
      latest.set(series, all.slice(-HORIZON));
      return { row, earlier, stamp: digest(all.map(({ stamp }) => stamp).join()) };
    });
}

export function standingsOf(record: MeetingRecord, files: MeetingFiles, marks: readonly StoredMark[]): Standing[] {
  const { sessionId, title } = record;
  const top = { sessionId, title, date: dayOfSession(sessionId), link: viewerLink(sessionId), file: files.transcript };
  return applyMarks(record, itemsOf(record, files), marks, top);
}

/** What later meetings need to know of one. */
interface Past {
  subjects: Subject[];
  /** Its title and its named speakers. Meetings of no series are linked only if they share one of these. */
  ties: string[];
  circle: Set<string>;
}

export function tiesOf({
  sessionId,
  title,
  utterances,
}: Pick<MeetingRecord, 'sessionId' | 'title' | 'utterances'>): string[] {
  const labels = [...new Set(utterances.map(({ speaker }) => speaker))].flatMap((label) => label ?? []);
  return [title, ...labels.filter((label) => !isUnnamed(labelIn(sessionId, label))).map(personKeyOf)];
}

/** The words of its named speakers' names, so that "Pavel" meets "Pavel Okoro". Empty if it has too few to tell by. */
function circleOf(record: MeetingRecord): Set<string> {
  const [, ...people] = tiesOf(record);
  return new Set(people.length > 1 ? people.flatMap((key) => key.split(' ')) : []);
}

/** Two teams may each call their meeting "Weekly sync". */
const areStrangers = (a: Set<string>, b: Set<string>): boolean =>
  a.size > 0 && b.size > 0 && ![...a].some((word) => b.has(word));

export const readVerdicts = (store: Store, sessionId: string): Promise<Verdicts | null> =>
  unlessDamaged(readJson(store, KEYS.verdicts(sessionId), verdictsSchema), null);

export class Tracker {
  private readonly pasts = new LRUCache<string, Promise<Past>>({ max: MEETINGS_REMEMBERED });

  constructor(private readonly store: Store) {}

  /** Null if it is being removed. A damaged record is an error, because a list that left it out would look whole. */
  async read(row: CatalogueRow): Promise<MeetingRecord | null> {
    const reading = readJson(this.store, KEYS.record(row.listing.sessionId), recordSchema);
    this.pastOf(row, reading);
    return reading;
  }

  /** The earlier items that a meeting could say something of. */
  async subjectsBefore({ earlier }: Place, record: MeetingRecord): Promise<Subject[]> {
    const [ties, circle] = [new Set(tiesOf(record)), circleOf(record)];
    const pasts = await pMap(earlier, (row) => this.pastOf(row), { concurrency: 8 });
    const tied = pasts.filter(
      (past) => !areStrangers(circle, past.circle) && (record.series || past.ties.some((tie) => ties.has(tie))),
    );
    return tied.flatMap(({ subjects }, index) => subjects.map((one) => ({ ...one, age: tied.length - index - 1 })));
  }

  async load(place: Place, isMarked = true): Promise<Omit<IndexedMeeting, 'stamp'> | null> {
    const record = await this.read(place.row);
    if (!record) return null;
    const files = await filesOf(this.store, record);
    const marks = isMarked ? await readMarks(this.store, record.sessionId) : [];
    const items = standingsOf(record, files, marks).map(({ item }) => item);
    const sequels = (await this.linksOf(place, record)).map((link) => sequelOf(record, files, link));
    return { record, files, items, sequels };
  }

  /** Without the search index: some meetings' items, as those meetings leave them. The oldest place comes first. */
  async follow(places: readonly Place[]): Promise<TrackedItem[]> {
    const withoutRecord = async (place: Place): Promise<Pick<IndexedMeeting, 'items' | 'sequels'>> => {
      const { items = [], sequels = [] } = (await this.load(place)) ?? {};
      return { items, sequels };
    };
    const meetings = await pMap(places, withoutRecord, { concurrency: 8 });
    const sequels = meetings.flatMap((meeting) => meeting.sequels);
    return meetings.flatMap((meeting) =>
      meeting.items.map((item) => {
        const own = sequels.filter(({ sessionId, id }) => sessionId === item.sessionId && id === item.id);
        return followedUp(
          item,
          own.map(({ followUp }) => followUp),
        );
      }),
    );
  }

  private async linksOf(place: Place, record: MeetingRecord): Promise<Link[]> {
    const subjects = await this.subjectsBefore(place, record);
    if (!subjects.length) return [];
    const links = findLinks(subjects, new Talk(sentencesOf(record.utterances)));
    if (!record.model) return links;
    const verdicts = await readVerdicts(this.store, record.sessionId);
    return verdicts ? withVerdicts(links, subjects, verdicts, record) : links;
  }

  private pastOf({ listing, stamp }: CatalogueRow, reading?: Promise<MeetingRecord | null>): Promise<Past> {
    const name = `${listing.sessionId} ${stamp}`;
    let past = this.pasts.get(name);
    if (!past) {
      past = (reading ?? readJson(this.store, KEYS.record(listing.sessionId), recordSchema)).then((record) =>
        record
          ? { subjects: subjectsOf(record), ties: tiesOf(record), circle: circleOf(record) }
          : { subjects: [], ties: [], circle: new Set() },
      );
      this.pasts.set(name, past);
      past.catch(() => this.pasts.delete(name));
    }
    return past;
  }
}

function sequelOf({ sessionId, title, utterances }: MeetingRecord, files: MeetingFiles, link: Link): Sequel {
  const { subject, relation, utterance, quote, judgedBy } = link;
  const { speaker, start: time } = at(utterances, utterance);
  const where = { link: viewerLink(sessionId, `?u=${utterance}`), file: files.transcript };
  const date = dayOfSession(sessionId);
  const followUp = { relation, sessionId, utterance, quote, title, date, speaker, time, ...where, judgedBy };
  return { sessionId: subject.sessionId, id: subject.id, followUp };
}

export const trackerOf = ({ store }: OpenArchive): Tracker => new Tracker(store);
