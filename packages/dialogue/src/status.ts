import { isEnglishVerb, pattern } from '@gistree/core/language';
import { blocksOf, LIST_ITEM } from './own-words.ts';
import { type Dialogue, type Entry, lastRoundOf, type Status } from './schema.ts';

const PHRASE = /\*\*no\s+further\s+dissent([:.]?)\*\*/gi;
/** Stands for the phrase while the words around it are judged. */
const MARK = '\uE000';
/** Words further away than this many characters do not bear on the phrase. */
const REACH = 400;

const QUOTED =
  /(`+)[^`]+\1|~~[^~]+~~|"[^"]*"|„[^“”"]*[“”"]|“[^“”]*”|«[^«»]*»|<(code|q|del|s)>.*?<\/\2>|(?<![\p{L}\p{N}])['‘](?:[^'‘’]|(?<=\p{L})['’](?=\p{L}))*['’](?![\p{L}\p{N}])/gsu;

/** Idioms that hold a hedge's word and hedge nothing. */
const HARMLESS = new RegExp(
  pattern`\b(?:even if|if anything|once (?:again|more)|at once|as before|no (?:hesitation|reason not to)|without (?:any )?(?:hesitation|reservations?|conditions?)
    |(?:will|'ll|shall) (?:now|therefore|gladly|happily|hereby)|(?:would|'d) like to|(?:can ?not|can't) but|без (?:колебание|резерви|условия))\b`,
  'gi',
);

const CONDITION = pattern`\b(?:if|once|when|whenever|until|till|unless|provided that|providing that|assuming|as soon as|[as][so] long as|subject to|pending
  |conditional(?:ly)?|contingent|on (?:the |one )?condition|only (?:after|then|with)|should (?:you|we|that|this|the)|whether|otherwise|between (?:us|me) and|after (?:you (?!have|made|\w+ed\b)\w+|(?:\w+ ){1,5}(?:is|are))
  |ако|когато|щом|докато|освен|стига|при (?:условие|положение)|само след|дали)\b|(?:^|[,(—–-] ?)provided\b`;

const HEDGE = pattern`n't\b|'ll\b|'d\b|\b(?:not|no|never|cannot|neither|nor|unable|unwilling|refus\w+|declin\w+|withh[oe]ld\w*|withdr[ae]w\w*|retract\w*|revok\w+
  |rescind\w*|tak(?:e|ing) back|hold(?:ing)? (?:off|back)|premature|too (?:early|soon)|far from|short of|away from|close[r]? to|almost|nearly|hardly|towards?|without|before
  |instead of|rather than|yet to|will|would|could|might|may|should|must|going to|hope\w*|expect\w*|wish|want\w*|intend\w*|plan to|tempted|await\w*|wait\w*
  |block\w*|prevent\w*|stop\w*|keep\w* me|then|next round|tentative\w*|provisional\w*|please|ask\w*|invite|urge|you(?!.*\bi\b)|your *$|(?<!\bi |have |is |hereby )declare[ds]|said|says|wrote|writes|claim\w*
  |phrase|marker|keyword|words|string|token|example|earlier|previous\w*|to (?:reach|get|earn)
  |не|няма|нямам|ще|бих|би|рано|преди|отказвам|оттеглям|почти|надявам|моля|каза|написа|фразата)\b`;

const SAYING = pattern`\b(?:say|said|says|declar\w+|state|stating|write|wrote|reply|respond|answer|give|offer|issue|signal|announce|confirm|use|type|following|phrase|marker
  |кажа|каза|заявя|обявя|напиша|написа)\b`;

/** What undoes the phrase when it comes right after it. */
const UNDOING = pattern`^(?:(?:but |and )?only|not(?! (?:a single|one|only))|no(?=\W*$|,)|never|false|n/a|withheld|denied|maybe|almost|soon|later|except|after (?:you|we)
  |(?:is|was|has|can|does)(?:n't|'t|not| not)|(?:is|was|seems|feels|remains) (?:\w+ )?(?:premature|withheld|withdrawn|impossible|conditional|too|out of|off the|what|the (?:phrase|marker|signal|goal)|something|a (?:phrase|long))
  |would|will|could|might|may|should|must|requires|depends|needs|means|comes|has to|още не|не|само|ще|би|е (?:рано|прибързано))\b`;

const STILL_DISSENTING = pattern`\b(?:but|however|though|although|yet|но|обаче)\b.*\b(?:still (?:object|disagree|dissent|oppose)|(?:can ?not|can't|do not|don't) (?:yet|agree|accept)|not yet|все още)\b`;

const CLAUSE_BREAK = pattern`[,;:(—–]| - |\b(?:and|so|but|therefore|thus|hence|и|но|затова)\b`;

/** A line that ends like this goes on into the next, even if the phrase stands alone there. */
const RUNS_ON = pattern`(?:[:,]|${SAYING.source}|\b(?:to|of|for|at|with|not|yet|then|and|is|my|your)) *$`;

function isHedgedBefore(before: string): boolean {
  const sentence = before.split(/(?<!\b(?:e\.g|i\.e|etc|vs|т\.е))[.!?]\)?\s|;/).at(-1) ?? '';
  // "Reply with…" and "Fix that and I can declare…" are orders.
  const [opening = '', second = ''] = sentence.trim().toLowerCase().split(' ');
  if (
    isEnglishVerb(opening) &&
    opening !== 'thank' &&
    /^(?:|with|the|that|this|these|those|it|an?|me|both|all)$/.test(second) &&
    /^\S+(?: with)? ?$|\b(?:and|then)\b/.test(sentence.trim())
  )
    return true;
  // An aside does not part a verb from what governs it: "I cannot, in good faith, say".
  const clauses = sentence
    .replace(/(?<=not|n't|will|would|could|може?|мога) ?[,(—][^,()—]+[,)—]/gi, '')
    .split(CLAUSE_BREAK);
  const [near = '', earlier = ''] = clauses.toReversed();
  const governing = /\p{L}/u.test(near) || !SAYING.test(earlier) ? near : earlier;
  return CONDITION.test(sentence) || HEDGE.test(governing);
}

function isHedgedAfter(after: string): boolean {
  const [, rest = '', end = ''] = /^([^.!?\n]*)(.?)/.exec(after) ?? [];
  const [clause = ''] = rest.split(/[;:—–]| - |,? (?:and|и) /);
  const next = after.replace(/^\P{L}+/u, '');
  const [following = ''] = next.split(/[.!?\n]/);
  if (end === '?' && clause === rest) return true;
  // A new sentence may begin with "If" and be about something else.
  if (!/\p{L}/u.test(rest))
    return /^(?:not yet|no|(?:but )?only (?:if|once|when|after).*|provided that.*|още не)$/i.test(following.trim());
  const opensWithCondition = following.search(CONDITION) === 0;
  return UNDOING.test(following) || CONDITION.test(clause) || opensWithCondition || STILL_DISSENTING.test(rest);
}

/** A line that leads into the next block, as in "I will say this once it is fixed:", is read with it. */
function passagesOf(content: string): string[] {
  let lead = '';
  return blocksOf(content.replaceAll(MARK, ' ').replace(PHRASE, `${MARK}$1`)).map((block) => {
    const text = block
      .replace(LIST_ITEM, '')
      .replace(QUOTED, '…')
      .replaceAll('’', "'")
      .replace(/[*_#]/g, '')
      .replace(new RegExp(`\\n(?= *${MARK}[.!]? *$)`, 'g'), (_, place: number, all: string) =>
        RUNS_ON.test(all.slice(Math.max(0, place - 30), place)) ? ' ' : '. ',
      )
      .replace(/\s+/g, ' ')
      .replace(HARMLESS, '');
    const passage = /^\s*[-*+] \[ \]/.test(block) ? '' : lead + text;
    lead = /:\s*$/.test(text) ? `${text} ` : '';
    return passage;
  });
}

/** Whether an agent declares, in its own voice and with no condition, that it has no further dissent. */
export function declaresConsensus({ content, consensus }: Entry): boolean {
  if (consensus) return true;
  if (content.search(PHRASE) < 0) return false;
  return passagesOf(content).some((passage, index, passages) =>
    [...passage.matchAll(new RegExp(MARK, 'g'))].some(({ index: place }) => {
      const after = `${passage.slice(place + 1, place + REACH)}\n${passages[index + 1]?.slice(0, REACH) ?? ''}`;
      return !isHedgedBefore(passage.slice(Math.max(0, place - REACH), place)) && !isHedgedAfter(after);
    }),
  );
}

/** Code alone decides this. `completed` in the file means ended, not agreed. */
export function statusOf(dialogue: Dialogue, round: number): Status {
  if (dialogue.dialogue.some((entry) => entry.round === round && declaresConsensus(entry))) return 'CONVERGED';
  const { status, max_rounds: limit } = dialogue.metadata;
  const isOver = status === 'completed' || (limit > 0 && round >= limit);
  return isOver && round === lastRoundOf(dialogue) ? 'FAILED' : 'IN_PROGRESS';
}
