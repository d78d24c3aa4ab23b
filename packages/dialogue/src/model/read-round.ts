import { clip, countTokens, GistreeError, type Model, oneLine, plural, wholeCharacterEnd } from '@gistree/core';
import { isDissent, type Ledger, type Point, roundOf } from '../ledger.ts';
import { type Move, POINT_CHARACTERS, type RoundNotes } from '../moves.ts';
import type { Round } from '../round.ts';
import { Subjects } from '../subjects.ts';
import { type Answer, answerSchema, INSTRUCTIONS } from './prompt.ts';

/** Tokens, for a context of 16,000 or more; a smaller one shrinks them alike. */
const ROOM = { answer: 3500, points: 2500, background: 1200 };
const MOST_TURN_TOKENS = 24_000;
const MOST_MOVES = 60;

interface Passage {
  turn: number;
  role: string;
  text: string;
}

/** Cuts a text that is too long at a paragraph, a line or a word. Nothing is left out. */
function cut(text: string, tokens: number): string[] {
  if (countTokens(JSON.stringify(text)) <= tokens) return [text];
  const half = wholeCharacterEnd(text, text.length >> 1);
  const seams = ['\n\n', '\n', ' '].map((seam) => text.lastIndexOf(seam, half));
  const middle = seams.find((seam) => seam > half / 2) ?? half;
  return [...cut(text.slice(0, middle), tokens), ...cut(text.slice(middle), tokens)];
}

/** The round's turns in as few calls as hold them. */
function portionsOf({ entries }: Round, tokens: number): Passage[][] {
  const portions: Passage[][] = [];
  let room = 0;
  for (const [index, { role, content }] of entries.entries()) {
    for (const text of content.trim() ? cut(content, tokens - 50) : []) {
      const passage = { turn: index + 1, role: clip(role, 40), text };
      const size = countTokens(JSON.stringify(passage));
      if (size > room) {
        portions.push([]);
        room = tokens;
      }
      portions.at(-1)?.push(passage);
      room -= size;
    }
  }
  return portions;
}

/** As many points as fit: first those that the turns speak of, then the open ones, then the newest. */
function pointsFor(ledger: Ledger, passages: readonly Passage[], tokens: number): object[] {
  const speech = passages.map(({ text }) => text).join('\n');
  const subjects = new Subjects([speech]);
  const spoken = subjects.termsOf(speech);
  const weigh = (point: Point): number => {
    const terms = [...subjects.termsOf(point.text)];
    return (
      terms.filter((term) => spoken.has(term)).length / (terms.length + 1) +
      (isDissent(point) ? 0.3 : 0) +
      roundOf(point) / (1 + latest) / 2
    );
  };
  const latest = ledger.points.reduce((most, point) => Math.max(most, roundOf(point)), 0);
  const rowOf = ({ id, kind, by, round, text }: Point): object => ({
    id,
    kind,
    by: clip(by, 40),
    round,
    text: clip(text, 200),
  });
  let room = tokens;
  const ranked = ledger.points.map((point) => ({ point, weight: weigh(point) })).sort((a, b) => b.weight - a.weight);
  const kept = new Set<Point>();
  for (const { point } of ranked) {
    room -= countTokens(JSON.stringify(rowOf(point)));
    if (room < 0) break;
    kept.add(point);
  }
  return ledger.points.filter((point) => kept.has(point)).map(rowOf);
}

/** The agent's own words for a quote that may differ from them in case, markup, spacing and punctuation. */
function locate(quote: string, content: string): string | undefined {
  const words = quote.match(/[\p{L}\p{N}]+/gu)?.slice(0, 60);
  return words ? new RegExp(words.join('[^\\p{L}\\p{N}]+'), 'iu').exec(content)?.[0] : undefined;
}

/** Plays the moves that rest on an agent's words and that the rules allow. */
function playAnswer(answer: Answer, { number, entries }: Round, ledger: Ledger, earlier: number): Move[] {
  const ids = new Map<string, string>();
  const idOf = (label: string | null): string | null => label && (ids.get(label) ?? label);
  const moves: Move[] = [];
  for (const found of answer.moves.slice(0, MOST_MOVES).toSorted((a, b) => a.turn - b.turn)) {
    const entry = entries[found.turn - 1];
    const quote = entry && locate(found.quote, entry.content)?.slice(0, POINT_CHARACTERS);
    if (!entry || !quote || (found.act === 'accept' && !found.target)) continue;
    const move = {
      id: `${number}.${earlier + moves.length + 1}`,
      turn: found.turn - 1,
      act: found.act,
      target: idOf(found.target),
      replaces: idOf(found.replaces),
      text: clip(oneLine(found.text) || quote, POINT_CHARACTERS),
      quote,
    };
    if (!ledger.play(move, entry)) continue;
    moves.push(move);
    if (!ledger.find(found.id)) ids.set(found.id, move.id);
  }
  return moves;
}

/** Has a model read a round. Throws `model_failed` when it gives nothing that can be used. */
export async function readRoundWithModel(
  model: Model,
  round: Round,
  before: Ledger,
  narrative: string | null,
): Promise<RoundNotes> {
  const scale = Math.min(1, model.contextTokens / 16_000);
  const room = (part: keyof typeof ROOM): number => Math.floor(ROOM[part] * scale);
  const left =
    model.contextTokens * 0.85 - countTokens(INSTRUCTIONS) - room('answer') - room('points') - room('background');
  const notes: RoundNotes = { moves: [], narrative, next: null, warnings: [] };
  const ledger = before.copy();
  let offered = 0;
  for (const turns of portionsOf(round, Math.max(300, Math.min(MOST_TURN_TOKENS, left)))) {
    const input = JSON.stringify({
      question: clip(round.question, room('background')),
      design: notes.narrative && clip(notes.narrative, room('background')),
      points: pointsFor(ledger, turns, room('points')),
      round: round.number,
      turns,
    });
    const prompt = { name: 'dialogue_round', instructions: INSTRUCTIONS, schema: answerSchema };
    const answer = await model.ask({ ...prompt, input, maxOutputTokens: room('answer') });
    offered += answer.moves.length;
    notes.moves.push(...playAnswer(answer, round, ledger, notes.moves.length));
    notes.narrative = clip(answer.narrative, 900) || notes.narrative;
    notes.next = clip(answer.next, 500) || null;
  }
  const dropped = offered - notes.moves.length;
  if (dropped && !notes.moves.length) {
    throw new GistreeError('model_failed', "none of the model's points rests on the agents' words");
  }
  if (dropped)
    notes.warnings.push(`Left out ${plural(dropped, 'point')} of the model's with no true quote or no valid target`);
  return notes;
}
