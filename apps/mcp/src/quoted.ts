import { at, formatClock, oneLine, turnsOf } from '@gistree/core';
import { z } from 'zod';

interface Said {
  index: number;
  speaker: string | null;
  time: number | null;
  channel?: string;
  text: string;
}

export const quotedSchema = z.string().describe('A line for each turn: [utterances] time speaker: “exact words”');

/** One line, so that nothing that was said can pass for another speaker's turn. */
export const quoted = (speech: string): string => `“${oneLine(speech)}”`;

/** Far cheaper to read than an object for each utterance. */
export function quotedTurns(utterances: readonly Said[]): string {
  const voices = utterances.map(({ speaker, channel = 'talk' }) => ({
    speaker: `${oneLine(speaker ?? '?')}${channel === 'talk' ? '' : ` (${channel})`}`,
  }));
  return turnsOf(voices)
    .map(({ speaker, first, last }) => {
      const { index, time } = at(utterances, first);
      const range = last > first ? `${index}-${index + last - first}` : index;
      const speech = utterances.slice(first, last + 1).map(({ text }) => text);
      return `[${range}] ${time === null ? '' : `${formatClock(time)} `}${speaker}: ${quoted(speech.join(' '))}`;
    })
    .join('\n');
}
