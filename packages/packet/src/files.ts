export interface PacketFile {
  path: string;
  title: string;
  /** The soft limit in o200k_base tokens. A part of a split file has the same. */
  limit: number;
  /** An engine wrote some of it, so it is partial when the engine's work is. */
  fromEngine: boolean;
}

const file = (path: string, title: string, limit: number, fromEngine = true): PacketFile => {
  return { path, title, limit, fromEngine };
};

export const INDEX = file('00-index.md', 'Index', 1800);

/** Every other file of a packet, in the index's order. */
export const FILES = {
  summary: file('01-summary.md', 'Summary', 4500),
  speakers: file('02-speakers/speakers.md', 'Speakers', 7200),
  topics: file('03-topics/topics.md', 'Topics', 31_500),
  questions: file('04-entities/questions.md', 'Questions', 9000),
  actionItems: file('04-entities/action-items.md', 'Action Items', 9000),
  decisions: file('04-entities/decisions.md', 'Decisions', 9000),
  ideas: file('04-entities/ideas.md', 'Ideas', 9000),
  timeline: file('05-timeline/timeline.md', 'Timeline', 13_500),
  sentiment: file('06-analysis/sentiment.md', 'Sentiment', 31_500),
  mindmap: file('07-mindmap/mindmap.mmd', 'Mind Map', 4500),
  textMindmap: file('07-mindmap/mindmap.ascii.txt', 'Mind Map (text)', 4500),
  tasks: file('08-workitems/suggested-tasks.md', 'Work Items', 7200),
  transcript: file('09-transcript/transcript.md', 'Transcript', 31_500, false),
};

/** Above this many files, the parts of split files have no row in the index. */
export const MOST_INDEX_ROWS = 40;

export const partPath = (path: string, number: number): string =>
  path.replace(/\.md$/, `-${String(number).padStart(3, '0')}.md`);

export const hubPath = (path: string): string => path.replace(/-\d{3,}\.md$/, '.md');

export interface WrittenFile {
  file: PacketFile;
  /** `file.path`, or that of one of its parts. */
  path: string;
  text: string;
  tokens: number;
}
