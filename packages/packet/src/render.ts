import { ITEM_KINDS, type MeetingRecord, type TreeNode } from '@gistree/core';
import { FILES, type WrittenFile } from './files.ts';
import { writeMindmaps } from './mindmap.ts';
import { writeIndex } from './packet-index.ts';
import { itemSection } from './sections/items.ts';
import { sentimentSection } from './sections/sentiment.ts';
import { speakersSection } from './sections/speakers.ts';
import { summarySection } from './sections/summary.ts';
import { tasksSection } from './sections/tasks.ts';
import { timelineSection } from './sections/timeline.ts';
import { topicsSection } from './sections/topics.ts';
import { transcriptSection } from './sections/transcript.ts';
import { writeSections } from './split.ts';
import { MeetingView } from './view.ts';

export interface Packet {
  files: WrittenFile[];
  /** To be stored after everything else: a packet with an index is whole. */
  index: WrittenFile;
}

export function renderPacket(record: MeetingRecord, tree: TreeNode, processed: Date, parent?: string): Packet {
  const view = new MeetingView(record, tree);
  const sections = [
    summarySection(view),
    speakersSection(view),
    topicsSection(view),
    ...ITEM_KINDS.map((kind) => itemSection(view, kind)),
    timelineSection(view),
    ...(record.sentiment ? [sentimentSection(view, record.sentiment)] : []),
    tasksSection(view, parent),
    transcriptSection(view),
  ];
  const order = Object.values(FILES);
  const files = [...writeSections(view, sections), ...writeMindmaps(view)];
  files.sort((a, b) => order.indexOf(a.file) - order.indexOf(b.file));
  return { files, index: writeIndex(record, files, processed) };
}
