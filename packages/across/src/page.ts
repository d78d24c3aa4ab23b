// Markdown pages within a token budget.
import { clip, countTokens, escapeMarkdown, formatClock, lettersOf, plural } from '@gistree/core';
import type { FollowUp, TrackedItem } from '@gistree/search/schema';
import { isClear, latestOn, remarksOn, SEEMS } from '@gistree/search/tracking';
import type { Layout, Meeting, Page } from './schema.ts';

const [TEXT_CHARACTERS, QUOTE_CHARACTERS, NAME_CHARACTERS] = [240, 400, 100];
const PARAGRAPH_CHARACTERS = 700;

/** One entry of a page, under its headings. Where there is too little room, those of the highest rank go. */
export interface Entry {
  headings: string[];
  text: string;
  rank: number;
}

export const words = (text: string, characters = NAME_CHARACTERS): string => escapeMarkdown(clip(text, characters));

type Said = Pick<FollowUp, 'quote' | 'speaker' | 'time' | 'file' | 'sessionId' | 'utterance'> & { date?: string };

const wordsOf = (text: string): string[] => text.toLowerCase().split(/\s+/).map(lettersOf).filter(Boolean);

/** A summary as it is shown below its headline, without the paragraph that only says the headline again. */
export function paragraphsOf(
  { headline, summary }: { headline: string; summary: string },
  characters = PARAGRAPH_CHARACTERS,
): string[] {
  const known = new Set(wordsOf(headline));
  return summary.split(/\n+/).flatMap((paragraph) => {
    const own = [...new Set(wordsOf(paragraph))].filter((word) => !/^[a-z]{1,3}$/.test(word));
    const news = own.filter((word) => !known.has(word));
    return news.length > own.length * 0.55 ? words(paragraph, characters) : [];
  });
}

/** An engine that only tidies a quote says nothing more than it. */
function addsTo(quote: string, text: string): boolean {
  const quoted = new Set(wordsOf(clip(quote, QUOTE_CHARACTERS)));
  return wordsOf(text).some((word) => !quoted.has(word));
}

/** Writes the lines that pages share. `root` leads from the page to the top of the archive. */
export class Pen {
  constructor(
    private readonly links: Layout['links'],
    private readonly root = '',
  ) {}

  title({ sessionId, date, title, file }: Pick<Meeting, 'sessionId' | 'date' | 'title' | 'file'>): string {
    return this.links === 'ids' ? `${words(title)} (${sessionId})` : `[${date} ${words(title)}](${this.root}${file})`;
  }

  meeting(meeting: Meeting): string {
    const { title, headline, isPartial, itemsSought } = meeting;
    const remarks = [isPartial && ' PARTIAL.', !itemsSought && ' Items were not looked for.'].filter(Boolean).join('');
    const about = headline === title ? '' : `: ${words(headline, TEXT_CHARACTERS)}`;
    return `${this.title(meeting)}${about}${remarks && ` —${remarks}`}`;
  }

  quote({ quote, speaker, time, file, date, sessionId, utterance }: Said, most = QUOTE_CHARACTERS): string {
    const when = [date, time !== null && formatClock(time)].filter(Boolean).join(' ') || 'transcript';
    const where = this.links === 'ids' ? `${sessionId} #${utterance}` : `[${when}](${this.root}${file})`;
    return `“${words(quote, most)}” (${speaker ? `${words(speaker)}, ` : ''}${where})`;
  }

  /** With its quote, its key, and the latest that is known of it. `lead` is Markdown. */
  item(item: TrackedItem, lead = ''): string {
    const { text, key } = item;
    const remarks = remarksOn(item).map((remark) => words(remark, TEXT_CHARACTERS));
    const [, topic = '', gist = text] = /^([^:]{1,60}: )?(.*)$/s.exec(text) ?? [];
    const quote = item.wholeQuote && !addsTo(item.wholeQuote, gist) ? item.wholeQuote : item.quote;
    const own = addsTo(quote, gist) ? `${words(text, TEXT_CHARACTERS)} — ` : topic && `${words(topic.trim())} `;
    const latest = latestOn(item);
    const sequel = latest ? `\n  - ${SEEMS[latest.relation]}: ${this.quote(latest)}` : '';
    return `- ${lead}${own}${this.quote({ ...item, quote })}${remarks.length ? `; ${remarks.join('; ')}` : ''} \`${key}\`${sequel}`;
  }
}

export const ownerLead = ({ kind, owner }: TrackedItem): string =>
  kind === 'action' && owner ? `${words(owner)}: ` : '';

/** The same words may be taken both for a decision and for a task. The task is then left out, unless it is surer. */
export const withoutTwins = (items: readonly TrackedItem[]): TrackedItem[] =>
  items.filter(
    (item) =>
      item.kind !== 'action' ||
      isClear(item) ||
      !items.some(
        ({ kind, utterance, quote }) => kind === 'decision' && utterance === item.utterance && quote === item.quote,
      ),
  );

/** For a list that mixes tasks and decisions, sure or not. */
export function kindLead(item: TrackedItem): string {
  const [decided, toDo] = isClear(item) ? ['Decided', 'To do'] : ['Perhaps decided', 'Perhaps to do'];
  return item.kind === 'decision' ? `**${decided}:** ` : `**${toDo}:** ${ownerLead(item)}`;
}

function render(top: string, entries: Entry[], end: string): string {
  const parts = entries.map(({ headings, text }, index) => {
    const before = entries[index - 1];
    const first = headings.findIndex((heading, depth) => heading !== before?.headings[depth]);
    const opened = headings.map((heading, depth) => `${'#'.repeat(depth + 2)} ${heading}\n\n`);
    const isListed = first < 0 && [text, before?.text].every((one) => one?.trimStart().startsWith('- '));
    return `${isListed ? '' : '\n'}${first < 0 ? '' : opened.slice(first).join('')}${text}\n`;
  });
  return `${top}\n${parts.join('')}${end && `\n${end}\n`}`;
}

/** As many entries as fit, in their own order. The page says how many it leaves out, and then `wayToMore`. */
export function pageOf(top: string, entries: Entry[], maxTokens: number, wayToMore: string): Page {
  const ranked = entries.toSorted((a, b) => a.rank - b.rank);
  function withBest(count: number): Page {
    const [kept, omitted] = [new Set(ranked.slice(0, count)), entries.length - count];
    const end = omitted ? `_Left out for room: ${plural(omitted, 'entry', 'entries')}. ${wayToMore}_` : '';
    const markdown = render(
      top,
      entries.filter((entry) => kept.has(entry)),
      end,
    );
    return { markdown, tokens: countTokens(markdown), omitted };
  }
  // No entry is shorter than ten tokens.
  let [low, high] = [0, Math.min(entries.length, Math.ceil(maxTokens / 10))];
  const whole = withBest(high);
  if (whole.tokens <= maxTokens) return whole;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (withBest(middle).tokens <= maxTokens) low = middle;
    else high = middle - 1;
  }
  return withBest(low);
}
