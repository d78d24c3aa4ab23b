import {
  at,
  type Evidence,
  type Finding,
  type Findings,
  FORMAT_VERSION,
  type Items,
  inTimeZone,
  joinFindings,
  localDayOf,
  type MeetingRecord,
  oneLine,
  piecesOf,
  recordSchema,
  type Topic,
  type TreeNode,
  type Utterance,
} from '@gistree/core';
import { withWrittenItems } from '@gistree/engines/written';
import { boundNote, buildTree } from '@gistree/tree';
import { sourcesOf } from '../archive/records.ts';
import { engineNameOf, usesModel } from '../models/engines.ts';
import { renameSpeakers } from './rename.ts';
import type { Analysis, Task } from './task.ts';

export interface Assembly {
  record: MeetingRecord;
  tree: TreeNode;
}

export const isQuoted = (utterances: readonly Utterance[], { utterance, quote }: Evidence): boolean =>
  quote.trim() !== '' && (utterances[utterance]?.text.includes(quote) ?? false);

/** Puts items in the order of the meeting and numbers them. Whatever the engine, none gets in without an exact quote. */
function numberItems(findings: Findings, utterances: readonly Utterance[]): Items {
  const number = <Found extends Finding>(prefix: string, list: Found[]): (Found & { id: string })[] =>
    list
      .map((found) => ({ ...found, evidence: found.evidence.filter((evidence) => isQuoted(utterances, evidence)) }))
      .filter(({ evidence }) => evidence.length)
      .sort((a, b) => at(a.evidence, 0).utterance - at(b.evidence, 0).utterance)
      .map((found, index) => ({
        id: `${prefix}-${String(index + 1).padStart(3, '0')}`,
        ...found,
        text: oneLine(found.text) || oneLine(at(found.evidence, 0).quote),
      }));
  return {
    actionItems: number('ACT', findings.actionItems),
    decisions: number('DEC', findings.decisions),
    questions: number('QUE', findings.questions).map((question) => {
      const isSound = !question.answer || piecesOf(question.answer).every((piece) => isQuoted(utterances, piece));
      return isSound ? question : { ...question, answer: null };
    }),
    ideas: number('IDEA', findings.ideas),
  };
}

/** Small talk is no topic: it goes with the one after it or, at the end, with the one before. */
function withoutSmallTalk(topics: Topic[], isSmallTalk: (index: number) => boolean): Topic[] {
  const kept = topics.filter((_, index) => !isSmallTalk(index));
  if (!kept.length) return topics;
  return kept.map((topic, index) => ({
    ...topic,
    first: (kept[index - 1]?.last ?? -1) + 1,
    last: index === kept.length - 1 ? at(topics, topics.length - 1).last : topic.last,
  }));
}

/** Code makes the record and the tree from an engine's words, and sets the status. */
export function assemble(
  { sessionId, options, transcript: read }: Task,
  analysis: Analysis,
  timezone: string,
): Assembly {
  const { outline, sentiment } = analysis;
  const whole = withWrittenItems(analysis.notes, read, outline.topics, read.date && localDayOf(read.date, timezone));
  const { notes, utterances } = renameSpeakers(whole, read.utterances, options.speakers ?? {});
  const tree = buildTree(outline.root, read.text, ({ path }) => notes.nodes[path] ?? { headline: '', summary: '' });
  const topics = outline.topics.map((span, index) => {
    const { headline, summary } = boundNote(at(notes.topics, index), at(utterances, span.first).text);
    return { ...span, title: span.title ?? headline, summary };
  });
  const gapWarnings = notes.gaps.map(({ first, last, reason }) => {
    return `The offline engine stood in for the model on utterances ${first} to ${last}: ${reason}`;
  });
  const items = numberItems(notes.findings ?? joinFindings([]), utterances);
  const date = read.date && inTimeZone(read.date, timezone);
  const record: MeetingRecord = {
    formatVersion: FORMAT_VERSION,
    sessionId,
    status: notes.gaps.length || read.cutShort ? 'partial' : 'complete',
    engine: engineNameOf(options),
    model: usesModel(options) ? (options.model ?? null) : null,
    summary: notes.summary.trim() || tree.summary,
    topics: withoutSmallTalk(
      topics,
      (index) => !!at(whole.topics, index).isSmallTalk && !at(outline.topics, index).title,
    ),
    itemsSought: notes.findings !== null,
    ...items,
    sentiment: sentiment?.filter((remark) => isQuoted(utterances, remark)) ?? null,
    gaps: notes.gaps,
    title: read.title,
    date,
    series: options.series ?? read.series ?? null,
    ...sourcesOf(read),
    utterances,
    warnings: [...read.warnings, ...gapWarnings, ...notes.warnings],
    ...(read.cutShort && { cutShort: true }),
    ...(read.date && !date?.startsWith(localDayOf(read.date, timezone)) && { sourceDate: read.date }),
    sourceWarnings: read.warnings.length,
    offsets: read.offsets,
    ...(utterances !== read.utterances && { sourceLabels: read.utterances.map(({ speaker }) => speaker) }),
  };
  // Parsing puts the keys in one order, so that the bytes do not depend on the way that the data came.
  return { record: recordSchema.parse(record), tree };
}
