import { posix } from 'node:path';
import {
  clip,
  countTokens,
  dayOfSession,
  durationOf,
  escapeMarkdown,
  formatCount,
  formatDuration,
  type MeetingRecord,
  plural,
  speakersOf,
  sum,
} from '@gistree/core';
import { INDEX, MOST_INDEX_ROWS, type WrittenFile } from './files.ts';

function navigation(record: MeetingRecord, files: WrittenFile[], terse: boolean): string {
  const listed = files.length < MOST_INDEX_ROWS ? files : files.filter(({ file, path }) => path === file.path);
  const rows = listed.map(({ file, path, tokens }, index) => {
    const part = path === file.path ? null : Number(/(\d+)\.md$/.exec(path)?.[1]);
    const status = record.cutShort || (record.status === 'partial' && file.fromEngine) ? 'PARTIAL' : 'COMPLETE';
    const section = part ? (terse ? '' : `${file.title} ${part}`) : file.title;
    const target = part && terse ? `[${part}](${path})` : `[${posix.basename(path)}](./${path})`;
    const cells = [index + 1, section, target, formatCount(tokens), status];
    return terse ? `|${cells.join('|')}|` : `| ${cells.join(' | ')} |`;
  });
  return ['| # | Section | File | Tokens | Status |', '|---|---|---|---|---|', ...rows].join('\n');
}

function statistics(record: MeetingRecord): string {
  const answered = record.questions.filter(({ answer }) => answer).length;
  const counts = {
    'Speakers Identified': speakersOf(record.utterances).length,
    'Topics Detected': record.topics.length,
    'Questions (Answered/Open)': `${record.questions.length} (${answered}/${record.questions.length - answered})`,
    'Action Items': record.actionItems.length,
    'Decisions Made': record.decisions.length,
    'Suggested Work Items': record.actionItems.length,
  };
  const rows = Object.entries(counts).map(([name, count]) => `| ${name} | ${count} |`);
  if (record.itemsSought) return ['| Metric | Count |', '|---|---|', ...rows].join('\n');
  const noted = rows.map((row, index) => `${row} ${index < 2 ? '' : 'not looked for'} |`);
  return ['| Metric | Count | Note |', '|---|---|---|', ...noted].join('\n');
}

/** Describes the other files as they were written, so it is made last. */
export function writeIndex(record: MeetingRecord, files: WrittenFile[], processed: Date): WrittenFile {
  const duration = durationOf(record.utterances);
  const facts = {
    Session: record.sessionId,
    Date: record.date?.slice(0, 10) ?? `${dayOfSession(record.sessionId)} (a guess, from the file's last modification)`,
    Duration: duration === null ? 'unknown' : formatDuration(duration),
    Speakers: speakersOf(record.utterances).length,
    'Total Tokens': `${formatCount(sum(files.map(({ tokens }) => tokens)))} (across ${files.length} files)`,
    Processed: `${processed.toISOString().slice(0, 19)}Z`,
  };
  const notes = [
    ...(record.cutShort ? ['**Cut short:** the source broke off, so the end of the meeting is missing.'] : []),
    `Start with the summary. Notes by the ${record.engine} engine.`,
    ...(record.itemsSought ? [] : ["Items were not looked for: the engine does not know this meeting's language."]),
    ...(record.warnings.length ? [`The summary ends with ${plural(record.warnings.length, 'warning')}.`] : []),
  ];
  const write = (terse: boolean): WrittenFile => {
    const blocks = [
      `# Transcript Analysis: ${escapeMarkdown(clip(record.title, terse ? 40 : 100))}`,
      Object.entries(facts)
        .map(([name, value]) => `> **${name}:** ${value}`)
        .join('\n'),
      notes.join(' '),
      '## Quick Navigation',
      navigation(record, files, terse),
      '## Extraction Statistics',
      statistics(record),
    ];
    const text = `${blocks.join('\n\n')}\n`;
    return { file: INDEX, path: INDEX.path, text, tokens: countTokens(text) };
  };
  const index = write(false);
  return index.tokens <= INDEX.limit ? index : write(true);
}
