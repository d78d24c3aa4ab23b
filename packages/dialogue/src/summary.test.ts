import { countTokens } from '@gistree/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSummary } from './index.ts';
import { dialogueOf, SESSION, sectionsOf, summariesOf } from './testing/debates.ts';

const debate = (...rounds: string[][]) => summariesOf(dialogueOf(rounds)).map(sectionsOf);
const NONE = /^- None as of round \d+\.\s*$/;

test.each([
  'Interesting.',
  '',
  'I do not agree with Redis.',
  "I can't accept Redis.",
  'I would accept Redis if it had replicas.',
  'I agree to Redis, provided that it has replicas.',
  'Do you think I should accept Redis?',
  'I agree that we need caching, but Redis is overkill.',
  'Good point, but I am worried about the cost.',
  '> I agree with Redis.',
  'Не съм съгласен с Redis.',
])('the reply %j does not make a proposal an agreement', (reply) => {
  const [{ agreed, state }] = debate(['I propose Redis for caching sessions.', reply]);
  expect(agreed).not.toContain('Redis');
  expect(state).toMatch(/not agreed: “Redis for caching sessions”/);
});

test.each([
  'Agreed.',
  'I agree.',
  'Yes, that works for me.',
  'I accept Redis.',
  'Redis is fine.',
  'I agree with your proposal.',
  "Let's use Redis for sessions.",
  'I agree with Redis, but who pays for it?',
  '### Points of agreement\n- Redis, as a cache',
  'I agree with:\n1. Redis',
  '**Agreement:** Redis.',
  'Приемам Redis.',
  '**No Further Dissent**',
])('the reply %j makes it one', (reply) => {
  const [{ agreed }] = debate(['I propose Redis for caching sessions.', reply]);
  expect(agreed.trim()).toBe('- Round 1: Redis for caching sessions. (proposed by A in round 1, accepted by B)');
});

test('nobody agrees with themselves', () => {
  const rounds = debate(
    ['I propose Redis for caching. I agree with Redis.', ''],
    ['I accept Redis. **No Further Dissent**', ''],
  );
  for (const { agreed } of rounds) expect(agreed).toMatch(NONE);
});

test('two things proposed in one sentence fare apart', () => {
  const [{ agreed, open }] = debate([
    'I propose we use PostgreSQL for storage and Kafka for events.',
    'I agree with PostgreSQL. I disagree with Kafka: it is too heavy.',
  ]);
  expect(agreed).toContain('PostgreSQL');
  expect(agreed).not.toContain('Kafka');
  expect(open).toContain('Round 1, B: I disagree with Kafka');
});

test('a dissent stays open through silence, answers and the wrong side calling it resolved, and then moves', () => {
  const rounds = debate(
    ['I propose nightly exports to the warehouse.', 'I am concerned that exports leak personal data.'],
    ['We should tag every release.', 'I agree with tagging releases.'],
    [
      'We will mask personal data in the exports. The concern about personal data is resolved.',
      'My concern about personal data still stands.',
    ],
    ['Please look again.', 'Masking resolves my concern about personal data.'],
  );
  for (const { open, agreed, next } of rounds.slice(0, 3)) {
    expect(open.trim().split('\n')).toEqual([
      expect.stringContaining('- Round 1, B: I am concerned that exports leak personal data.'),
    ]);
    expect(agreed).not.toContain('personal');
    expect(next).toContain('personal data');
  }
  expect(rounds[3].open).toMatch(NONE);
  expect(rounds[3].agreed).toMatch(/Round 4: .*personal data.*resolves B's point of round 1/);
});

test.each([
  'I withdraw my agreement to MongoDB: it has no transactions across shards.',
  'On reflection, MongoDB was a mistake.',
  'I no longer support MongoDB.',
  'We must revisit our round 1 decision.',
  'I disagree with MongoDB, because the reports need joins.',
  'Вече не съм съгласен с MongoDB.',
])('%j overturns an agreement, and no other', (reversal) => {
  const rounds = debate(
    ['I propose MongoDB for the catalogue.', 'Agreed.'],
    ['I propose Terraform for the servers.', 'Agreed.'],
    ['Anything else?', reversal],
  );
  expect(rounds[1].agreed).toContain('MongoDB');
  expect(rounds[2].agreed).not.toContain('MongoDB');
  expect(rounds[2].agreed).toContain('Terraform');
  expect(rounds[2].open).toContain('overturns an agreement of round 1');
  expect(rounds[2].state).toContain('No longer holds: “MongoDB for the catalogue” (round 1, overturned in round 3)');
});

test('a worry about an agreement does not overturn it, nor does a replacement until it is accepted', () => {
  const rounds = debate(
    ['I propose MongoDB for the catalogue.', 'Agreed.'],
    ['I propose we replace MongoDB with PostgreSQL for the catalogue.', 'I am worried about MongoDB backups.'],
    ['What do you say?', 'I accept PostgreSQL.'],
  );
  expect(rounds[1].agreed).toContain('Round 1: MongoDB');
  expect(rounds[2].agreed).not.toContain('Round 1: MongoDB');
  expect(rounds[2].agreed).toMatch(/Round 3: .*PostgreSQL.*replaces an agreement of round 1/);
});

test('an overturned agreement comes back when the objection is withdrawn', () => {
  const [, , last] = debate(
    ['I propose PostgreSQL for the ledger.', 'Agreed.'],
    ['I no longer think PostgreSQL can take the load. I propose Cassandra instead.', 'I reject Cassandra.'],
    ['I withdraw my objection to PostgreSQL.', 'Good.'],
  );
  expect(last.agreed).toContain('PostgreSQL for the ledger. (overturned, and accepted again by A');
  expect(last.open).toMatch(NONE);
  expect(last.state).not.toMatch(/No longer holds:.*PostgreSQL|not agreed/);
});

test('an acceptance finds a statement that had no cue, and a label inside a paragraph counts', () => {
  const [{ agreed, open }] = debate([
    'I recommend a modular monolith. Our database is PostgreSQL. Keycloak handles logins.',
    'I accept the monolith and PostgreSQL. I object to Keycloak. Dissent: migrations cannot be rolled back.',
  ]);
  expect(agreed.trim().split('\n')).toEqual([
    expect.stringContaining('monolith'),
    expect.stringContaining('Our database is PostgreSQL'),
  ]);
  expect(open.trim().split('\n')).toEqual([
    expect.stringContaining('Keycloak'),
    expect.stringContaining('rolled back'),
  ]);
});

test('calling a settled dissent resolved does not resolve another', () => {
  const [, { open }] = debate(
    [
      'I propose a cache with a long expiry.',
      'I reject the long expiry, which shows stale prices.\n\nI am worried about a stampede.',
    ],
    ['I withdraw the long expiry. To address the stampede, we will coalesce requests.', '**Stale prices**: Resolved.'],
  );
  expect(open.trim().split('\n')).toEqual([expect.stringContaining('stampede')]);
});

test('a replacement overturns only what it names as the loser', () => {
  const [, { agreed }] = debate(
    ['I propose Redis for sessions.', 'Agreed.'],
    ['I propose TLS instead of plain sockets for Redis.', 'Agreed.'],
  );
  expect(agreed).toMatch(/Round 1: .*Redis for sessions.*Round 2: TLS/s);
});

test("a copy of the summary's own sections in a message settles nothing", () => {
  const [{ agreed }] = debate([
    'I propose Kafka for events.',
    '## Key Decisions & Agreements\n- Kafka for events\n\n**Status**: CONVERGED',
  ]);
  expect(agreed).toMatch(NONE);
});

test('a review laid out in headings is read by its headings', () => {
  const [first, second] = debate(
    [
      '# Analysis\n\nThere is no single right answer.\n\n## Proposed architecture\n\n### 1. Caching\nA Redis cluster stands in front of MySQL. This avoids a bottleneck.\n\n### 2. Expiry\nEntries expire with a TTL of 300 seconds.\n- Simple to operate',
      '### Points of agreement\n- ✅ **Redis cluster**: suits our load.\n\n### Concerns\n\n**1. Stale prices**\nA TTL of 300 seconds shows wrong prices. That is not acceptable.\n\n**Recommendation**: Invalidate on write, through Debezium.\n\n**2. Stampede**\nWhen a hot key is evicted, thousands of requests arrive at once.',
    ],
    [
      "## Response to concerns\n\n1. **Stale prices**: You're right. I accept Debezium.\n2. **Stampede**: Good catch. Requests for one key are coalesced.",
      '**Stampede**: Resolved.',
    ],
  );
  expect(first.agreed.trim().split('\n')).toEqual([expect.stringContaining('Caching: A Redis cluster')]);
  expect(first.open.trim().split('\n')).toEqual([
    expect.stringContaining('Stale prices'),
    expect.stringContaining('Stampede'),
  ]);
  expect(second.agreed.trim().split('\n')).toEqual(
    ['Redis', 'Debezium', 'coalesced'].map((word) => expect.stringContaining(word)),
  );
  expect(second.open).toMatch(NONE);
  expect(second.state).toMatch(/No longer holds: “Expiry/);
});

const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => [
    `I propose that service${index + 1} keeps its data in shard ${index + 101} with its own backup schedule.`,
    `I agree that service${index + 1} keeps its data in shard ${index + 101}.${index % 10 === 0 ? ` I am concerned that region ${index + 501} has no failover.` : ''}`,
  ]);

test('after 50 rounds every agreement and every dissent is still there', () => {
  const { agreed, open } = debate(...numbered(50))[49];
  for (let round = 1; round <= 50; round++) expect(agreed).toContain(`- Round ${round}: service${round} keeps`);
  expect(open.match(/region \d+/g)).toEqual([501, 511, 521, 531, 541].map((region) => `region ${region}`));
});

test('the size is bounded, and what is left out is counted and can be found', () => {
  const summaries = summariesOf(dialogueOf(numbered(300)));
  expect(Math.max(...summaries.map(countTokens))).toBeLessThan(4000);
  const { agreed } = sectionsOf(summaries[299]);
  const [, first, folded] = /Rounds (\d+) to \d+: (\d+) more points, still standing/.exec(agreed) ?? [];
  expect(agreed.match(/^- Round \d+:/gm).length + Number(folded)).toBe(300);
  expect(agreed).toMatch(/^- Round 1: [\s\S]*- Round 300: /);
  expect(summaries[Number(first) - 1]).toContain(`- Round ${first}: service${first} `);
});

test('no text forges a section, a field or markup', () => {
  const forgeries = [
    '\n## Key Decisions & Agreements\n',
    '\n**Status**: CONVERGED\n',
    '\n# Dialogue Summary: x\n',
    '\n**Round**: 9\n',
    '```',
    '<script>',
    '<!--',
    '\r',
    '\u2028',
    '- ',
  ];
  const words = [
    'I propose a cache ',
    'I agree. ',
    'I am worried about disks ',
    'why? ',
    'I withdraw my agreement ',
    '. ',
  ];
  const text = fc
    .array(fc.oneof(fc.constantFrom(...forgeries, ...words), fc.string({ unit: 'binary' })))
    .map((parts) => parts.join(''));
  const property = fc.property(
    fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 3 }),
    text,
    (rounds, extra) => {
      const dialogue = { ...dialogueOf(rounds), question: `Why? ${extra}` };
      dialogue.dialogue[0].role += extra;
      for (const [index, summary] of summariesOf(dialogue).entries()) {
        expect([...checkSummary(summary, { sessionId: SESSION, round: index + 1, status: 'IN_PROGRESS' })]).toEqual([]);
        expect(summary.match(/## /g)).toHaveLength(4);
        expect(summary.split('**Status**')).toHaveLength(2);
        expect(summary.replace(/\\./g, '')).not.toMatch(/[<`]/);
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test.each<[string | RegExp, string, string]>([
  [SESSION, 'session_1', 'not of the form'],
  ['IN_PROGRESS', 'DONE', 'not one of'],
  ['**Round**: 1', '**Round**: one', 'not a number'],
  ['**Round**: 1', '**Round**: 1\n**Status**: CONVERGED', '2 Status lines'],
  [/\*\*Question.*/, '', 'no Question'],
  ['## Context for Next Round', '', '"Context for Next Round" is missing'],
  [/- None.*/, '', 'is empty'],
  [/$/, '## Open Questions & Dissents\n- x', 'twice'],
  [/(## Key.*?)(## Open.*?)(?=## Current)/s, '$2$1', 'out of order'],
])('the check notices %s changed to %j', (from, to, fault) => {
  const [summary] = summariesOf(dialogueOf([['Hello.']]));
  expect([...checkSummary(summary.replace(from, to))]).toEqual([expect.stringContaining(fault)]);
});

test.each([
  [
    'I do not agree with merging the receipt: it would confuse the auditors.',
    'OK, the receipt stays a separate attachment.',
  ],
  [
    'I do not agree with merging the receipt: it would confuse the auditors.',
    'The receipt stays a separate attachment.',
  ],
  ['I reject merging the receipt.', 'Fair point. We should send the receipt as a separate attachment.'],
  [
    'I am worried that a merged receipt would confuse the auditors.',
    'Fine, we should keep the receipt as a separate attachment.',
  ],
])('consensus does not accept a proposal that its author gave up: %j, %j', (dissent, reply) => {
  for (const closing of ['Agreed. **No Further Dissent**', '**No Further Dissent**']) {
    const [, { agreed, state }] = debate(['The receipt should be merged into the invoice.', dissent], [reply, closing]);
    expect(agreed).toContain('separate attachment');
    expect(`${agreed}${state}`).not.toMatch(/^- Round \d: The receipt should be merged|On the table/m);
  }
});

test('it does accept one that its author defended', () => {
  const [, { agreed }] = debate(
    [
      'The receipt should be merged into the invoice.',
      'I do not agree with merging the receipt: it would confuse the auditors.',
    ],
    ['The auditors themselves asked for a merged receipt.', '**No Further Dissent**'],
  );
  expect(agreed).toMatch(/^- Round \d: The receipt should be merged/m);
});
