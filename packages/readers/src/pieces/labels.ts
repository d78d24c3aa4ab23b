import { groupBy, UNSPACED } from '@gistree/core';
import { withoutInvisibles } from './utterances.ts';

/** What stands before a colon at the start of a line. It may be a speaker: `speakersAmong` decides. */
export interface Label {
  name: string;
  /** What follows on the line. */
  rest: string;
  /** Bold, bracketed or beside a time, as a tool would write a speaker. */
  isMarked: boolean;
}

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** A label that ends in one of these names a thing, not a person. */
const FIELDS = words(`
  note notes agenda role roles title subject topic topics date time duration length location venue attendees attendee
  participants absent apologies regrets invited invitees guests speakers size industry company organization organisation
  department contents content summary overview description purpose objective objectives goal goals context background
  action actions item items todo task tasks step steps decision decisions resolution resolved conclusion outcome outcomes
  result results update updates reminder warning caution important example examples source sources links url email e-mail
  website reference references status priority deadline owner type category tags keywords version language file id
  recording transcript meeting project budget cost total problem issue issues solution reason idea error correction option
  options pros cons risk risks takeaway takeaways highlights questions slide slides format platform point points thing
  things rule discussion proposal comments datum titel thema teilnehmer hinweis titre objet remarque fecha título tema
  asistentes дата тема заглавие бележка забележка място присъстващи участници примечание внимание
  注意 注 日時 日付 場所 議題 件名 会議名 参加者 出席者 備考`);

/** These are no person either when they stand alone, but can end a name. */
const OPENERS = words(`
  nb ps fyi re cc btw first second third finally also however remember again plus next then so well okay ok yes no look
  listen anyway basically actually honestly quote recorded kind place where when present link phone due tip edit key main
  ort lieu nota`);

/** These label either a person's speech or, in a header, a person's name. */
const ROLES =
  words(`presenter host chair chairman facilitator moderator speaker interviewer interviewee scribe secretary
  organizer organiser author guest client customer name champion lead`);

const PARTICLES = words(
  `van von der den de del della delle degli dei di da das dos du des la las los le el al bin bint binti ibn ben abu ter ten
  te af av zu zur y e of the for and from & - – | / @`,
);

/** No name has these in lower case, and nearly every clause does. */
const CLAUSE_WORDS =
  words(`i we you he she it they is are was were be am have has had do does did will would can could should
  this that these those my our your his her their what which who how why if but not to said says say here there like about
  one two three another some just with it's that's here's there's i'm let's`);

/** Speech that is as short and as capitalised as a name. */
const REPLY =
  /^(?:h(?:i|ey|ello|m+)|ye(?:s|ah|p)|no(?:pe)?|ok(?:ay)?|thanks?|welcome|good\w*|bye|sure|right|great|agreed|mm?)\b/i;

const EMPHASISED = /^(\*{1,3}|__?)((?![\s*])(?:\\.|[^*\\]){1,130}?)(?:[:：] ?\1|\1 ?[:：])\s*/;
const BRACKETED = /^\[([^[\]]{1,80})\] ?[:：]\s*/;
const PLAIN = /^((?:[^:：]|(?<=\d):(?=\d\d)){1,130}?)(?::(?:\s+|$|(?=\p{L}{2}|\p{Lu}))|：\s*)/u;
/** Left over from the line before, or from bold type that ends on the next. */
const STRAY_MARK = /^(?:\. |\*\*(?!.*\*))(?=\p{Lu})/u;

export function labelOf(line: string): Label | undefined {
  const start = line.slice(0, 140);
  if (!start.includes(':') && !start.includes('：')) return undefined;
  const marked = EMPHASISED.exec(line) ?? BRACKETED.exec(line);
  const match = marked ?? PLAIN.exec(line);
  const name = withoutInvisibles(match?.at(-1) ?? '')
    .replace(STRAY_MARK, '')
    .trim();
  return match && name ? { name, rest: line.slice(match[0].length), isMarked: marked !== null } : undefined;
}

/** Without what follows the name proper: pronouns, a post, a firm. */
const coreOf = (name: string): string => name.replace(/(?<=.)(?: ?[([（]| [|/–-] ).*/, '').trim();

const wordsIn = (name: string): string[] =>
  coreOf(name)
    .toLowerCase()
    .replace(/ #?\d+$/, '')
    .split(' ');
const isCommon = (word: string): boolean => FIELDS.has(word) || OPENERS.has(word);

export function isField(name: string): boolean {
  const parts = wordsIn(name);
  return FIELDS.has(parts.at(-1) ?? '') || parts.every(isCommon) || /^(?:[-*+•]|\d+[.)]) /.test(name);
}

/** Short, capitalised and unfinished, as the value of a header field is. */
export const isFieldValue = (text: string): boolean =>
  text.length < 80 && !/^\p{Ll}|[.?!…。？！,-]["”)]?$/u.test(text.trim()) && text.split(' ').length <= 8;

type Shape = 'name' | 'possible' | 'clause';

export function shapeOf(name: string): Shape {
  const core = coreOf(name);
  const parts = core.split(/\s+/);
  const isInsideBrackets = name.lastIndexOf('(') > name.lastIndexOf(')');
  if (!/[\p{L}\d]/u.test(core) || isInsideBrackets || /^[#>"“[(]|^<\S+> |[?!。、`{]|\p{Ll}{5}\. |\/\//u.test(core))
    return 'clause';
  if (/^[\d\s:.,/-]+$/.test(core)) return 'possible';
  if (UNSPACED.test(core) && !/[a-z]/i.test(core))
    return core.length <= 8 ? 'name' : core.length <= 20 ? 'possible' : 'clause';
  const lower = parts.filter((part) => /^\p{Ll}+(?:['’]\p{Ll}+)?[,.]?$/u.test(part) && !PARTICLES.has(part));
  const isCaseless = !/[\p{Lu}\p{Ll}]/u.test(core);
  if (!lower.length)
    return parts.filter((part) => !PARTICLES.has(part)).length <= (isCaseless ? 3 : 8)
      ? 'name'
      : isCaseless
        ? 'clause'
        : 'possible';
  const isClause = parts.length > 1 && parts.some((part) => CLAUSE_WORDS.has(part.toLowerCase()));
  return isClause || parts.length > 5 ? 'clause' : 'possible';
}

/** `Presenter: Ana Ruiz` says who has a role, and is not what they said. */
export const givesRole = ({ name, rest }: Label): boolean =>
  ROLES.has(name.toLowerCase()) && rest !== '' && isFieldValue(rest) && shapeOf(rest) === 'name' && !REPLY.test(rest);

interface Candidate {
  name: string;
  uses: Label[];
  shape: Shape;
  isMarked: boolean;
}

const shareOf = (uses: readonly Label[], test: (rest: string) => boolean): number =>
  uses.filter(({ rest }) => test(rest)).length / uses.length;
const startsLow = (text: string): boolean => /^\p{Ll}/u.test(text);

function mayBeSpeaker({ name, uses, shape }: Candidate, lines: number, isAllLabelled: boolean): boolean {
  const isFrequent = uses.length >= lines / 10;
  const parts = wordsIn(name);
  if (isField(name)) {
    // 'Acme Company' can join a call, and then keeps talking.
    const isOwnName = shape === 'name' && /^\p{L}/u.test(name) && parts.length > 1 && !parts.every(isCommon);
    return isOwnName && uses.length > 2 && shareOf(uses, isFieldValue) < 0.5;
  }
  if (/^(?:question|answer)$/.test(parts.join(' '))) return isFrequent && uses.length > 1;
  if (uses.filter(givesRole).length > uses.length * 0.6) return false;
  return shape !== 'clause' || (uses.length > 2 && (isFrequent || isAllLabelled) && !/^[#>]/.test(name));
}

/**
 * Which of a file's labels are speakers. There is an entry for each line or cue with text. Neither shape nor count
 * decides alone: `Presenter:` can recur without being a speaker, and a real speaker can speak once.
 */
export function speakersAmong(labels: readonly (Label | undefined)[]): Set<string> {
  const groups = groupBy(
    labels.filter((label) => label !== undefined),
    ({ name }) => name,
  );
  const isAllLabelled = labels.length >= 10 && labels.filter((label) => !label).length < labels.length / 20;
  const candidates = [...groups]
    .map(([name, uses]) => ({ name, uses, shape: shapeOf(name), isMarked: uses.some((use) => use.isMarked) }))
    .filter((candidate) => mayBeSpeaker(candidate, labels.length, isAllLabelled));
  const all = candidates.flatMap(({ uses }) => uses);
  const marksSpeakers = all.filter(({ isMarked }) => isMarked).length > all.length * 0.7;
  const isDense = all.length >= labels.length * 0.7;
  const recurring = candidates.filter(({ uses, shape }) => shape === 'name' && uses.length > 1);
  const hasDialogue =
    (candidates.length > 1 && all.length >= labels.length * 0.3) ||
    (recurring.length > 0 && all.length >= labels.length / 50);
  // Where speech follows its label with a capital, 'Python: a language' and 'Ingredients:' are not speech.
  const isUnlikeSpeech = (rest: string): boolean => rest === '' || startsLow(rest);
  const startsWithCapitals =
    shareOf(
      recurring.flatMap(({ uses }) => uses),
      isUnlikeSpeech,
    ) < 0.05;

  const speakers = candidates.filter(({ name, uses, shape, isMarked }) => {
    const isOnce = uses.length === 1;
    if (marksSpeakers && isMarked) return true;
    if (isOnce && startsWithCapitals && /^\p{Lu}\S*$/u.test(name) && shareOf(uses, isUnlikeSpeech)) return false;
    if (marksSpeakers) return shape === 'name' && (!isOnce || name.includes(' '));
    if (shape === 'name')
      return hasDialogue || uses[0] === labels[0] || (name.includes(' ') && !shareOf(uses, startsLow));
    // 'Two things:' opens like a sentence. A name in lower case is so throughout.
    const opensSentence = /^\p{Lu}\S* \p{Ll}/u.test(name) && !(isAllLabelled && !shareOf(uses, isUnlikeSpeech));
    if (isOnce) return isDense && !opensSentence && uses[0]?.rest !== '' && /\p{L}|\d{3}/u.test(name);
    return isDense || (hasDialogue && !opensSentence) || uses.length >= labels.length / 10;
  });
  return new Set(speakers.map(({ name }) => name));
}

/** How many lines open with `Name:`. A file with many is a plain dialogue, whatever else some lines resemble. */
export const countLabelled = (lines: readonly string[]): number =>
  lines.filter((line) => {
    const name = labelOf(line)?.name;
    return name !== undefined && !isField(name) && shapeOf(name) === 'name';
  }).length;
