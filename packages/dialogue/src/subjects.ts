import { sum } from '@gistree/core';
import { type Lexicon, speechOf } from '@gistree/core/language';

/** The words of debating itself, which say nothing of what is debated. */
const DEBATING =
  /^(?:agree|disagree|accept|propos|suggest|recommend|concern|object(?:ion|s?$)|dissent|worr|resolv|address(?:e[sd])?$|withdr|earlier|previous|round|point|architect|approach|design|plan$|idea|right$|good|fair|fine|use[sd]?$|using|need|think|remain|still|instead|issue|problem|satisf|conced|support|approv|revis|revers|overturn|retract|drop|reopen|mind|wrong|open$|further|answer|settle|convinc|sound|look|work|make|sense|keep|add|happy|valid|overall|position|decision|choice|съглас|прием|прие[тх]|предл[ао]|възра[жз]|притесн|опасени|оттегл|кръг|рунд|архитект|използва|ползва|подкреп|решава|отпада|остава|прав[аи]?$)/;

const CONTENT = new Set(['noun', 'either', 'gerund', 'participle', 'verb', 'adjective']);

/** Tells what statements are about, and which are about the same thing. */
export class Subjects {
  private readonly lexicon: Lexicon;
  private readonly known = new Map<string, Set<string>>();

  /** How many of the standing points have each term. */
  private readonly spread = new Map<string, number>();

  constructor(samples: readonly string[], standing: readonly { text: string }[] = []) {
    this.lexicon = speechOf(samples.map((text) => ({ speaker: null, start: null, end: null, text }))).lexicon;
    for (const { text } of standing)
      for (const term of this.termsOf(text)) this.spread.set(term, (this.spread.get(term) ?? 0) + 1);
  }

  termsOf(text: string): Set<string> {
    let terms = this.known.get(text);
    if (!terms) {
      const words = text.replace(/\b(?:round|architect|agent)[ -]\d+|['’]\p{L}+/giu, '').match(/[\p{L}\p{N}]+/gu) ?? [];
      // REST is a name, whatever else it spells.
      const content = words.flatMap((word) => {
        const lower = word.toLowerCase();
        const isContent = /\d|^(?!OK|NOT|AND)[A-Z]{3,}$/.test(word) || CONTENT.has(this.lexicon.kindOf(lower));
        return isContent && !DEBATING.test(lower) ? lower : [];
      });
      // Cut short, so that "Postgres" meets "PostgreSQL", and "invalidate" meets "invalidation".
      terms = new Set(content.map((word) => (/\d/.test(word) ? word : this.lexicon.stemOf(word).slice(0, 7))));
      this.known.set(text, terms);
    }
    return terms;
  }

  /** Whether `part` speaks of nothing that `whole` does not. */
  covers(whole: string, part: string): boolean {
    const terms = this.termsOf(whole);
    return [...this.termsOf(part)].every((term) => terms.has(term));
  }

  /** From 0 to 1: how much of the shorter text's subject is in the other. */
  likeness(one: string, other: string): number {
    const [a, b] = [this.termsOf(one), this.termsOf(other)];
    const shared = [...a].filter((term) => b.has(term)).length;
    return shared && shared / Math.sqrt(Math.min(a.size, b.size) * Math.min(Math.max(a.size, b.size), 12));
  }

  /**
   * The candidates that `text` speaks of, the likeliest first. A later one counts only for words that no earlier one
   * explains, so "I accept the queue and the retries" finds two, and "I accept the queue" one.
   */
  mentioned<T extends { text: string }>(text: string, candidates: readonly T[], least: number): T[] {
    const left = new Set(this.termsOf(text));
    const scored = candidates.flatMap((candidate) => {
      const likeness = this.likeness(text, candidate.text);
      if (likeness < least) return [];
      // A word that runs through the whole debate does little to tell points apart.
      const weights = [...this.termsOf(candidate.text)]
        .filter((term) => left.has(term))
        .map((term) => (this.spread.get(term) ?? 1) ** -0.5);
      return { candidate, score: (likeness * sum(weights)) / weights.length };
    });
    const found: T[] = [];
    // Of equals, the latest.
    for (const { candidate } of scored.reverse().sort((a, b) => b.score - a.score)) {
      const explained = [...this.termsOf(candidate.text)].filter((term) => left.delete(term));
      if (explained.length) found.push(candidate);
    }
    return found;
  }
}
