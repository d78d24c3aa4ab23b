import { at, GistreeError } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { type Place, viewerLink } from '../entries.ts';
import { wordsOf } from '../query.ts';
import { baseOfMeeting } from '../rows.ts';
import type { AskQuery, Passage, Passages } from '../schema.ts';
import { meetingAt } from '../scope.ts';
import { respelled } from '../spelling.ts';
import { readable } from '../terms.ts';
import { type Clues, cluesIn } from './clues.ts';
import { apart, type Candidate, candidatesIn, meetingSigns, scoreOf } from './rank.ts';

/** Passages are ranked in this many of the likeliest meetings, and in more if more passages are wanted. */
const MEETINGS_RANKED = 20;

/** The meetings that have most of a question; of two that have as much, the newer. Their clues are read in full. */
export function likeliestMeetings(clues: Clues, passages: number): number[] {
  const signsOf = meetingSigns(clues);
  const found = new Set(
    clues.words
      .flatMap(({ said, noted, spoken, asName }) =>
        [said, noted, ...(asName >= 0.5 ? [spoken] : [])].flatMap(({ entries }) => [...entries.keys()]),
      )
      .concat(clues.pairs.flatMap(({ said }) => [...said.entries.keys()])),
  );
  const likeliest = [...found]
    .map((meeting) => ({ meeting, score: scoreOf(signsOf(meeting)) }))
    .sort((a, b) => b.score - a.score || b.meeting - a.meeting)
    .slice(0, MEETINGS_RANKED + passages)
    .map(({ meeting }) => meeting);
  for (const { said, noted, spoken, titled } of clues.words)
    for (const occurrences of [said, noted, spoken, titled]) occurrences.complete(likeliest);
  for (const { said } of clues.pairs) said.complete(likeliest);
  return likeliest;
}

function passageOf(database: Database, { meeting, first, last }: Candidate): Passage {
  const base = baseOfMeeting(meeting);
  const { about, files, layout } = meetingAt(database, base);
  const sql = 'SELECT text, place FROM speech WHERE rowid BETWEEN ? AND ? ORDER BY rowid';
  const utterances = database.all(sql, [base + BigInt(first), base + BigInt(last)]).flatMap((row) => {
    const [text, { speaker, channel, starts }]: [string, Place] = [
      readable(String(row.text)),
      JSON.parse(String(row.place)),
    ];
    return starts
      .filter(([offset]) => offset <= text.length)
      .map(([offset, index, time], number, own) => {
        return {
          index,
          speaker,
          time,
          channel,
          text: text.slice(offset, (own[number + 1]?.[0] ?? text.length + 1) - 1),
        };
      });
  });
  const { index, time } = at(utterances, 0);
  const topic = layout.topics.findLast((_, number) => at(layout.notes, number + 1)[0] <= (first + last) >> 1);
  const joint = (number: number): string =>
    number ? (at(utterances, number - 1).speaker === at(utterances, number).speaker ? ' ' : '\n') : '';
  return {
    ...about,
    topic: topic ?? about.title,
    first: index,
    last: index + utterances.length - 1,
    time,
    speakers: [...new Set(utterances.flatMap(({ speaker }) => speaker ?? []))],
    channels: [...new Set(utterances.map(({ channel }) => channel))],
    text: utterances.map(({ text }, number) => joint(number) + text).join(''),
    utterances,
    link: viewerLink(about.sessionId, `?u=${index}`),
    file: files.transcript,
  };
}

const missingIn = ({ words }: Clues): string[] =>
  words
    .filter(({ said, noted, spoken, titled }) => [said, noted, spoken, titled].every(({ entries }) => !entries.size))
    .map(({ word }) => word);

/** The passages that answer a question best. No two overlap. */
export function findPassages(database: Database, query: AskQuery): Passages {
  if (!wordsOf(query.q).length) throw new GistreeError('usage', 'The question has no word to look for');
  let clues = cluesIn(database, query.q, query);
  const { speaker, kind, ...scope } = query;
  // A word that somebody else said is not missing, and must not be respelled.
  const missing = missingIn((speaker || kind) && missingIn(clues).length ? cluesIn(database, query.q, scope) : clues);
  const suggestion = respelled(database, query.q, missing);
  if (suggestion) clues = cluesIn(database, suggestion, query);

  const candidates = likeliestMeetings(clues, query.limit).flatMap((meeting) =>
    candidatesIn(meeting, meetingAt(database, baseOfMeeting(meeting)).layout, clues),
  );
  return {
    passages: apart(candidates, query.limit).map((candidate) => passageOf(database, candidate)),
    missing,
    suggestion,
    isCapped: clues.words.some(({ said }) => said.isCapped),
  };
}
