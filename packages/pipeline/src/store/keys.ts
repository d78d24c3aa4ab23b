import { digest, slugOf } from '@gistree/core';

/** A name's slug. Where that is not the name itself, a hash keeps two names apart. */
function fileNameOf(name: string): string {
  const slug = slugOf(name, 'series');
  return slug === name ? slug : `${slug}-${digest(name).slice(0, 6)}`;
}

export const INDEX_FILE = '00-index.md';

/** Where everything lives. A name that ends in `/` is a prefix. */
export const KEYS = {
  catalogueIndex: 'index.md',
  agentsGuide: 'AGENTS.md',
  cataloguePages: 'catalogue/',
  allSeries: 'series/_all.md',
  seriesPages: 'series/',
  seriesPage: (name: string): string => `series/${fileNameOf(name)}.md`,
  digests: 'digests/',
  digest: (schedule: string, day: string, jobId: string): string => `digests/${schedule}-${day}-${jobId}.md`,
  packets: 'packets/',
  packet: (sessionId: string): string => `packets/${sessionId}-transcript-output/`,
  packetIndex: (sessionId: string): string => `packets/${sessionId}-transcript-output/${INDEX_FILE}`,
  tree: (sessionId: string): string => `trees/${sessionId}.json`,
  records: 'records/',
  record: (sessionId: string): string => `records/${sessionId}.json`,
  hierarchies: 'hierarchies/',
  hierarchy: (name: string): string => `hierarchies/${name}.json`,
  picture: (name: string): string => `hierarchies/${name}.svg`,
  dialogues: 'dialogues/',
  dialogue: (sessionId: string): string => `dialogues/${sessionId}/`,
  edited: (sessionId: string): string => `edited/${sessionId}/`,
  replaced: (sessionId: string): string => `replaced/${sessionId}/`,

  own: '.gistree/',
  archive: '.gistree/archive.json',
  ledgers: '.gistree/sources/',
  ledger: (place: string): string => `.gistree/sources/${digest(place)}.json`,
  survey: (place: string): string => `.gistree/likenesses/${digest(place)}.json`,
  shards: '.gistree/summary/',
  shard: (firstPlace: string): string => `.gistree/summary/${digest(firstPlace)}.json`,
  shardBounds: '.gistree/summary.json',
  states: '.gistree/meetings/',
  state: (sessionId: string): string => `.gistree/meetings/${sessionId}.json`,
  identity: (identity: string): string => `.gistree/texts/${identity}.json`,
  allPieces: '.gistree/pieces/',
  pieces: (sessionId: string): string => `.gistree/pieces/${sessionId}.json`,
  tombstones: '.gistree/removed/',
  /** Under the meeting's origin, and under the digests of its id and its opening. */
  tombstone: (origin: string): string => `.gistree/removed/${origin}.json`,
  allMerged: '.gistree/merged/',
  merged: (sessionId: string): string => `.gistree/merged/${sessionId}.json`,
  cutShort: (opening: string): string => `.gistree/cut-short/${digest(opening)}.json`,
  answers: (sessionId: string): string => `.gistree/answers/${sessionId}/`,
  keptAnalysis: (sessionId: string): string => `.gistree/answers/${sessionId}/analysis.json`,
  verdicts: (sessionId: string): string => `.gistree/answers/${sessionId}/follow-ups.json`,
  allUnjudged: '.gistree/unjudged/',
  unjudged: (sessionId: string): string => `.gistree/unjudged/${sessionId}`,
  quotedIn: (sessionId: string): string => `.gistree/quoted/${sessionId}.json`,
  allMarks: '.gistree/marks/',
  marks: (sessionId: string): string => `.gistree/marks/${sessionId}.json`,
  people: '.gistree/people.json',
  hierarchyAnswers: '.gistree/answers/hierarchies/',
  questionAnswers: '.gistree/answers/questions/',
  gate: '.gistree/rate-limits.json',
  spending: (batchId: string): string => `.gistree/spending/${batchId}.json`,
  catalogueHead: '.gistree/catalogue.json',
  cataloguePart: (period: string): string => `.gistree/catalogue/${period}.json`,
  allWork: '.gistree/work/',
  work: (batchId: string): string => `.gistree/work/${batchId}/`,
  leases: '.gistree/leases/',
  lease: (name: string): string => `.gistree/leases/${digest(name)}.json`,
  probe: (token: string): string => `.gistree/probes/${token}`,
};

export const SESSION_ID = /^\d{4}(?:-\d\d){4}-[\p{L}\p{M}\p{N}-]{1,100}$/u;

export const periodOf = (sessionId: string): string => sessionId.slice(0, 7);

/** The session id in the key of a state, a record or a tree. */
export const sessionOfKey = (key: string): string => key.slice(key.lastIndexOf('/') + 1, -'.json'.length);

/** A breakout's title, and so its id, is its main meeting's with a word more. A bare number only tells namesakes apart. */
export const isBreakoutOf = (sessionId: string, main: string): boolean =>
  sessionId.startsWith(`${main}-`) && /\p{L}/u.test(sessionId.slice(main.length));
