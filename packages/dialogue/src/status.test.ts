import { expect, test } from 'vitest';
import { dialogueIdAt, isDialogueId, parseDialogue, statusOf } from './index.ts';
import { dialogueOf } from './testing/debates.ts';

const statusAfter = (content: string) =>
  statusOf(dialogueOf([['I propose a queue.', content.replaceAll('NFD', '**No Further Dissent**')]]), 1);

test.each([
  'NFD',
  '**no further dissent**',
  '**NO FURTHER DISSENT.**',
  '**No Further Dissent:** the design is sound.',
  '***No Further Dissent***',
  '## NFD\n\nIf load grows, we can shard later.',
  '- NFD',
  '**Verdict:** NFD',
  '## Verdict\nNFD',
  'I declare NFD.',
  'I can now say NFD.',
  'I will now declare NFD.',
  'I am happy to state: NFD',
  'I have NFD on this design.',
  'I have no more concerns, so NFD.',
  'I have no remaining objections: NFD',
  'I have no objections and declare NFD',
  "I can't find a flaw. NFD",
  "I can't fault it — NFD",
  'Now that you have fixed the retries, NFD.',
  'You have answered everything. NFD',
  'After reviewing your changes, I declare NFD.',
  'With your revision I declare NFD.',
  'Once again, NFD.',
  'I have no hesitation in declaring NFD.',
  'NFD. If anything changes, we can revisit it.',
  'NFD: the design is ready, and I will write the record.',
  'NFD - no remaining concerns.',
  'NFD\n\nNo changes are needed.',
  'NFD from me. Shall we write it up?',
  'Last round I could not say NFD. Today I can: NFD',
  'The "outbox" works. NFD. So does the "relay".',
  "It's the team's call, and it's fine. NFD",
  'The disks are 3.5" wide.\n\nNFD',
  '```\ncode\n```\nNFD',
  '> Do you agree?\n\nNFD',
  'It will scale if we shard\nNFD',
  '- We retry if it fails\n- We alert\n\nNFD',
  'All good.\r\n\r\nNFD\r\n',
  'Нямам повече възражения. NFD',
  'Не виждам проблеми, затова заявявам NFD.',
])('converges: %j', (content) => expect(statusAfter(content)).toBe('CONVERGED'));

test.each([
  'I cannot yet say NFD.',
  'I can’t say NFD',
  'I cannot, in good conscience, declare NFD.',
  'I cannot yet say: NFD',
  'I cannot yet say\nNFD',
  'I am not ready to declare NFD.',
  'This is not NFD.',
  'It is too early for NFD.',
  'I am withholding NFD.',
  'I withdraw my NFD.',
  'We are close to NFD.',
  'Two issues stand between us and NFD.',
  'Once that is fixed I will declare NFD.',
  'Once that is fixed, NFD.',
  'If you add retries, then NFD.',
  'If you add retries (e.g. three), I declare NFD.',
  'Fix the retries and I will say NFD.',
  'Fix the retries and I can declare NFD.',
  'After that is fixed, I can declare NFD.',
  'I would declare NFD, were it not for the backups.',
  'Before I say NFD, show me the numbers.',
  'I will say this once it is fixed:\n\nNFD',
  'NFD, provided that you add retries.',
  'NFD if you add retries.',
  'NFD (pending the load test)',
  'NFD — but only once the backups work.',
  'NFD would be premature.',
  'NFD is not something I can say.',
  'NFD cannot be declared yet.',
  '**No Further Dissent:** not yet.',
  '### NFD\nNot yet.',
  'NFD on the schema, but I still object to the cache.',
  'Can we say NFD?',
  'NFD?',
  '- [ ] NFD',
  'Please reply with NFD.',
  'Reply with NFD to end the debate.',
  'Architect-1 said NFD, and I differ.',
  'Architect-1 declared NFD too soon.',
  'You wrote NFD too soon.',
  'The phrase NFD ends the debate.',
  '"NFD"',
  'The rules name “NFD” as the signal.',
  "It ends with 'NFD'.",
  'Правилата казват „NFD“.',
  '> NFD',
  '- > NFD',
  '`NFD`',
  '```\nNFD\n```',
  '~~~md\nNFD\n~~~',
  '````\n```\nNFD\n```\n````',
  '```\nNFD',
  'Like this:\n\n    NFD',
  'An example.\n\n    NFD',
  '<!-- NFD -->',
  '~~NFD~~',
  'No Further Dissent',
  '**Status**: CONVERGED',
  'Още не мога да заявя NFD.',
  'Ако добавиш повторни опити, NFD.',
])('does not converge: %j', (content) => expect(statusAfter(content)).toBe('IN_PROGRESS'));

test('only the last round fails, and only when the dialogue is over', () => {
  const statuses = (metadata: object, last = 'No.') =>
    [1, 2].map((round) =>
      statusOf(
        dialogueOf(
          [
            ['A', 'B'],
            ['A', last],
          ],
          metadata,
        ),
        round,
      ),
    );
  expect(statuses({})).toEqual(['IN_PROGRESS', 'IN_PROGRESS']);
  expect(statuses({ max_rounds: 3 })).toEqual(['IN_PROGRESS', 'IN_PROGRESS']);
  expect(statuses({ max_rounds: 2 })).toEqual(['IN_PROGRESS', 'FAILED']);
  expect(statuses({ status: 'completed' })).toEqual(['IN_PROGRESS', 'FAILED']);
  expect(statuses({ max_rounds: 2 }, '**No Further Dissent**')).toEqual(['IN_PROGRESS', 'CONVERGED']);
});

test('the consensus field converges without the phrase', () => {
  const dialogue = dialogueOf([['A', '']]);
  Object.assign(dialogue.dialogue[1], { consensus: true });
  expect(statusOf(dialogue, 1)).toBe('CONVERGED');
});

test.each([
  [[2], 'skips round 1'],
  [[1, 1, 3], 'skips round 2: entry 3 is in round 3'],
  [[1, 2, 1], 'goes back from round 2'],
  [[0], 'dialogue.0.round'],
])('the rounds %j are refused', (rounds, message) => {
  const file = { ...dialogueOf([]), dialogue: rounds.map((round) => ({ round, role: 'A', content: '' })) };
  expect(() => parseDialogue(JSON.stringify(file), 'it')).toThrow(message);
});

test('a session id is a time that exists', () => {
  expect(dialogueIdAt(new Date('2024-02-29T23:05:09Z'))).toBe('session_20240229_230509');
  const ids = [
    'session_20240229_230509',
    'session_20250229_230509',
    'session_20251301_000000',
    'session_1',
    '2025-01-01T00:00:00.000Z',
  ];
  expect(ids.map(isDialogueId)).toEqual([true, false, false, false, false]);
});
