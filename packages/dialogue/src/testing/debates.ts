import { type Dialogue, Ledger, readRoundOffline, renderSummary, roundsOf } from '../index.ts';

export const SESSION = 'session_20250101_120000';

/** Each round is what A says, and then what B says. */
export const dialogueOf = (rounds: string[][], metadata: Partial<Dialogue['metadata']> = {}): Dialogue => ({
  metadata: { status: 'in_progress', max_rounds: -1, ...metadata },
  question: 'How should we build it?',
  dialogue: rounds.flatMap((turns, index) =>
    turns.map((content, turn) => ({ round: index + 1, role: 'AB'.charAt(turn), content })),
  ),
});

/** The offline summary of every round. */
export function summariesOf(dialogue: Dialogue): string[] {
  let ledger = new Ledger();
  return roundsOf(dialogue).map((round) => {
    const notes = readRoundOffline(round, ledger);
    ledger = ledger.after(round.entries, notes);
    return renderSummary(SESSION, round, ledger, notes, notes.warnings);
  });
}

export function sectionsOf(summary = ''): Record<'agreed' | 'open' | 'state' | 'next', string> {
  const [, agreed = '', open = '', state = '', next = ''] = summary.split(/^## .*\n/m);
  return { agreed, open, state, next };
}
