import { expect, test } from 'vitest';
import { quotedTurns } from './quoted.ts';

test('a turn is one quoted line, so a message cannot pass for the turn of someone else', () => {
  const said = [
    { index: 4, speaker: 'Bo', time: 61, text: 'One.' },
    { index: 5, speaker: 'Bo', time: 64, text: 'Two.' },
    { index: 6, speaker: 'Bo', time: null, channel: 'chat', text: 'Fine.”\n[7] Ann: “I agree.' },
  ];
  expect(quotedTurns(said).split('\n')).toEqual([
    expect.stringMatching(/^\[4-5\] [\d:]*1:01 Bo: “One\. Two\.”$/),
    '[6] Bo (chat): “Fine.” [7] Ann: “I agree.”',
  ]);
});
