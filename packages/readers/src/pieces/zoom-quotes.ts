// Zoom writes reactions and replies into the chat as sentences, each in its sender's language. They are told by their
// shape, a few words around a quotation, and by what the quotation is: an earlier message, whole or cut off.
import { groupBy, oneLine } from '@gistree/core';

const EMOJI = String.raw`(?:[\p{Extended_Pictographic}\p{Regional_Indicator}]|[\d#*]\ufe0f?\u20e3)[\p{Extended_Pictographic}\p{Emoji_Component}]{0,15}`;
const WORDS = String.raw`[\p{L}\p{M}'’()/ -]{0,40}?`;
const SOME_WORDS = String.raw`[ -]?\p{L}${WORDS}`;
const [OPEN, CLOSE] = ['["“„«「”]', '["”“»」]'];
const QUOTE = String.raw`${OPEN}(?<quote>[\s\S]*)${CLOSE}`;

const REACTIONS = [
  `${WORDS}${QUOTE}${SOME_WORDS}(?<emoji>${EMOJI})${WORDS}`,
  `${WORDS}(?<emoji>${EMOJI})${SOME_WORDS}${QUOTE}${WORDS}`,
  // Phones put the marks around the emoji instead, so the quotation may start after any of the first words.
  ...[1, 2, 3, 4].map(
    (words) => String.raw`(?:\p{L}+ ){${words}}(?<quote>[\s\S]*) \p{L}+ ${OPEN}(?<emoji>${EMOJI})${CLOSE}${WORDS}`,
  ),
].map((pattern) => new RegExp(`^${pattern}$`, 'u'));
const HAS_EMOJI = new RegExp(EMOJI, 'u');
const BARE_REACTION = new RegExp(`^(?:add|remove|Reacted to a (?:message|file) with) ${EMOJI}$`, 'u');

const REPLY_OPENING = new RegExp(`^${WORDS}${OPEN}`, 'u');
/** Languages that put the verb last have a word or two after the quotation. */
const REPLY_CLOSING = new RegExp(String.raw`${CLOSE}(?<tail>[\p{L} ]{0,30}?)[ \t]*(?<gap>\n\s*|$)`, 'gu');
const MOST_CLOSINGS = 20;

/** These need no other sign, which matters when the message that they quote is not in the file. */
const WORDINGS = new Set([
  ...['Reacted to Q with E', 'Reacted to Q with "E"', 'Removed a E reaction from Q', 'Removed an E reaction from Q'],
  ...['Heeft gereageerd op Q met E', 'Hat auf Q mit E reagiert', 'Se ha reaccionado a Q con E', 'A réagi à Q avec E'],
  ...['已使用E回应Q', 'Replying to Q', 'Antwoord verzenden naar Q', 'Antworten auf Q', 'Antwort auf Q', 'Antwort an Q'],
  ...['Respondiendo a Q', 'Répondre à Q', 'En réponse à Q', '正在回复 Q'],
]);
const REACTING = /r[eé]a[gck]|реа[гк]|tepki|αντ[ιί]δρ|反[応應应]|回[应應]|リアクション|반응/iu;
const REPLYING = /r[eéi]s?p[ol]|antwo|svar|odpo|vasta|válasz|yanıt|balas|отве|отгов|відпов|返信|回[复覆]|회신|답장/iu;

const ELLIPSIS = /\s?(?:\.\.\.|…)$/;
const OPENING_LENGTH = 8;

/** One way to take a message as Zoom's own sentence. */
interface Parse {
  /** The sentence, with Q for its quotation and E for its emoji. */
  wording: string;
  quote: string;
  /** What the sender typed; absent for a reaction. */
  typed?: string;
  /** It has a verb or a layout that Zoom's sentences have. */
  isTypical: boolean;
}

function reactionsIn(message: string): Parse[] {
  if (!HAS_EMOJI.test(message.slice(0, 60) + message.slice(-60))) return [];
  return REACTIONS.flatMap((pattern, index) => {
    const { quote, emoji = '' } = pattern.exec(message)?.groups ?? {};
    if (quote === undefined) return [];
    const marks = index < 2 ? 1 : 0;
    const from = marks ? message.search(new RegExp(OPEN)) : message.split(' ', index - 1).join(' ').length + 1;
    const wording = `${message.slice(0, from)}Q${message.slice(from + quote.length + 2 * marks)}`.replace(emoji, 'E');
    return { wording, quote, isTypical: REACTING.test(wording) };
  });
}

/** A quotation can span lines and hold quotation marks, so any mark at the end of a line may be its end. */
function repliesIn(message: string): Parse[] {
  const opening = REPLY_OPENING.exec(message)?.[0];
  if (!opening) return [];
  const rest = message.slice(opening.length);
  return [...rest.matchAll(REPLY_CLOSING)].slice(0, MOST_CLOSINGS).flatMap(({ 0: closing, index, groups = {} }) => {
    const wording = `${opening.slice(0, -1)}Q${groups.tail}`;
    const isTypical = REPLYING.test(wording);
    const typed = rest.slice(index + closing.length);
    // Without a message under it, the sentence is the message.
    if (wording === 'Q' || !(typed || WORDINGS.has(wording))) return [];
    return { wording, quote: rest.slice(0, index), typed, isTypical };
  });
}

/** Zoom cuts a long quotation at about twenty characters. */
const isCutOff = ({ quote }: Parse): boolean => ELLIPSIS.test(quote) && quote.length > 15 && quote.length < 30;

/** What each sender typed: a reply without its quotation, and nothing for a reaction. */
export function withoutZoomQuotes(messages: readonly string[]): (string | undefined)[] {
  const [wholes, openings] = [new Set<string>(), new Set<string>()];
  function isEarlier({ quote }: Parse): boolean {
    const line = oneLine(quote);
    return wholes.has(line) || (ELLIPSIS.test(line) && openings.has(line.slice(0, OPENING_LENGTH)));
  }

  const parses = messages.map((message) => {
    const all = [...reactionsIn(message), ...repliesIn(message)];
    const known = all.filter(({ wording }) => WORDINGS.has(wording));
    const likely = known.length ? known : all;
    const parse = likely.find(isEarlier) ?? likely.find(isCutOff) ?? likely[0];
    const found = parse && { ...parse, quotesEarlier: isEarlier(parse) };
    for (const line of [message, parse?.typed ?? ''].map(oneLine).filter(Boolean)) {
      wholes.add(line);
      openings.add(line.slice(0, OPENING_LENGTH));
    }
    return found;
  });

  // People quote each other too, so one sign is not enough. A wording that is Zoom's once is Zoom's throughout.
  const zooms = new Set(WORDINGS);
  const found = parses.filter((parse) => parse !== undefined);
  for (const [wording, uses] of groupBy(found, ({ wording }) => wording)) {
    const quoting = uses.filter((use) => use.quotesEarlier || isCutOff(use));
    const isSure = quoting.some((use) => use.isTypical || (use.quotesEarlier && isCutOff(use)));
    if (isSure || quoting.length > 2) zooms.add(wording);
  }
  return messages.map((message, index) => {
    const parse = parses[index];
    return parse && zooms.has(parse.wording) ? parse.typed : BARE_REACTION.test(message) ? undefined : message;
  });
}
