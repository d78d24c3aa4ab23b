import {
  answerOf,
  at,
  clip,
  type Finding,
  type Findings,
  firstSentences,
  joinFindings,
  type Remark,
} from '@gistree/core';
import type { Claim, WindowAnswer } from '../prompts/window.ts';
import { deadlineOf } from './due.ts';
import type { Line } from './excerpt.ts';
import { personOf } from './people.ts';
import { Quotes } from './quotes.ts';

/** A model's own numbers are not calibrated, so it says only whether it is sure. */
const CONFIDENCE = { sure: 0.9, unsure: 0.5 };
const SCORES = { delighted: 0.9, pleased: 0.5, uneasy: -0.5, upset: -0.9 };

export interface Checked {
  findings: Findings;
  followUps: Finding[];
  sentiment: Remark[];
  /** How many items had no quote in the transcript. */
  dropped: number;
}

const brief = (text: string): string => firstSentences(clip(text, 400), 2);

/** Keeps of a model's claims what the transcript bears out. */
export function checkClaims(
  { items, moods }: WindowAnswer,
  parts: readonly Line[][],
  names: ReadonlyMap<string, string>,
  dayOf: (utterance: number) => string | null,
): Checked {
  const quotes = new Quotes(parts.flat());
  const leafOf = (part: number): number | undefined => parts[part - 1]?.[0]?.leaf;
  const checked: Checked = { findings: joinFindings([]), followUps: [], sentiment: [], dropped: 0 };

  function check(claim: Claim): void {
    const { actionItems, decisions, questions, ideas } = checked.findings;
    const who = personOf(claim.who, names, quotes);
    const found = quotes.locate(claim.quote, { leaf: leafOf(claim.part), speaker: who });
    if (!found) return void checked.dropped++;
    const own = at(found.evidence, 0);
    const located = claim.reply ? quotes.locate(claim.reply, { after: own.utterance })?.evidence : undefined;
    const isOwn = ({ utterance, quote }: typeof own): boolean =>
      utterance === own.utterance && quote.includes(own.quote);
    const reply = located?.some(isOwn) ? [] : (located ?? []);
    const finding = {
      text: brief(claim.text) || brief(own.quote),
      confidence: claim.sure ? CONFIDENCE.sure : CONFIDENCE.unsure,
      evidence: found.evidence,
    };
    const agreed = { ...finding, evidence: [...found.evidence, ...reply], ...(claim.tentative && { tentative: true }) };

    if (claim.kind === 'action') {
      actionItems.push({ ...agreed, assignee: who, due: deadlineOf(claim.due, dayOf(own.utterance), quotes) });
    } else if (claim.kind === 'decision') {
      decisions.push({ ...agreed, decidedBy: who, rationale: brief(claim.why ?? '') || null });
    } else if (claim.kind === 'question') {
      questions.push({ ...finding, askedBy: found.speaker, answer: answerOf(reply, brief(claim.answer ?? '')) });
    } else (claim.kind === 'idea' ? ideas : checked.followUps).push(finding);
  }

  for (const claim of new Map(items.map((item) => [JSON.stringify(item), item])).values()) check(claim);
  for (const { part, quote, mood } of moods) {
    const evidence = quotes.locate(quote, { leaf: leafOf(part) })?.evidence[0];
    const isNew = !checked.sentiment.some(({ utterance }) => utterance === evidence?.utterance);
    if (evidence && isNew) checked.sentiment.push({ ...evidence, score: SCORES[mood] });
  }
  checked.sentiment.sort((a, b) => a.utterance - b.utterance);
  return checked;
}
