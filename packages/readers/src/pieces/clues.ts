// What the name of a file or a folder says about its meeting, and about its part in that meeting.
import { findDateInName, monthNamed } from './dates.ts';
import { stemOf, titleIn } from './place.ts';

export type NamedRole = keyof typeof ROLE_WORDS;

export interface Clues {
  /** The name without its date, its number and the words that any meeting's files have. */
  subject: string;
  /** The subject's words in lower case, and the `(1)` of a second download: what a meeting's files have in common. */
  key: string[];
  /** The meeting's number, as written. */
  number: string | undefined;
  date: string | undefined;
  role: NamedRole | undefined;
  /** The role comes before the subject, which then only tells it from its neighbours: `transcript_breakout`. */
  opensWithRole: boolean;
  /** 1 for a name such as `corrected`, -1 for one such as `raw`. */
  polish: number;
}

const word = (words: string): RegExp => new RegExp(`^(?:${words})$`, 'iu');

/** Where a name has two, the first listed wins: "Chat transcript" is a chat, and "Agenda and minutes" are notes. */
const ROLE_WORDS = {
  chat: word('(?:recording)?(?:new)?chats?|chatlogs?|чат'),
  transcript: word('transcript(?:ion)?s?|transkripte?|transcripci[oó]n|captions?|subtitles|irc|стенограма'),
  notes: word('notes|minutes|summary|summaries|recap|notizen|protokolle?|actas?|протокол'),
  agenda: word('agendas?|tagesordnung'),
};
const ROLES = Object.keys(ROLE_WORDS) as NamedRole[];
const BETTER = word('corrected|edited|revised|cleaned|clean|final|proofread');
const LESSER = word('raw|unedited|uncorrected|original|draft|auto|cc|e?mail');
const FILLER = word('meetings?|calls?|recordings?|logs?|audio|gmt|utc|no|nr|and');
/** What Zoom and Meet add around a role. */
const TOOL_WORDS = /meeting_saved_(?:new_|closed_)?|closed[_ ](?=caption)|(?<=notes) by gemini|(?<=chat) messages/gi;
const DOWNLOAD_COUNT = / ?\((\d{1,2})\)$/;
const MONTH_AND_DAY =
  /^(?:(\p{L}{3,})[ _.-]*\d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)?[ _.-]*(\p{L}{3,}))(?!\d|\p{L})/u;
const NUMBER = /^(?!(?:19|20)\d\d$)\d{1,4}$/;

export const isYear = (text: string): boolean => /^(?:19|20)\d\d$/.test(text);

const isPlain = (text: string): boolean =>
  !isYear(text) && ![...Object.values(ROLE_WORDS), BETTER, LESSER, FILLER].some((pattern) => pattern.test(text));

function withoutDate(name: string): [rest: string, date: string | undefined] {
  const found = findDateInName(name, { options: {}, warnings: [] });
  // After a time of day, digits are the tool's counter; after a day alone, they are the meeting's number.
  const number = found?.date.length === 10 ? /^_\d{3}$/.exec(found.after)?.[0] : undefined;
  if (found) return [`${titleIn(name, found)}${number ?? ''}`, found.date];
  const [day = '', before, after] = MONTH_AND_DAY.exec(name) ?? [];
  return [
    day && monthNamed(before ?? after ?? '') ? name.slice(day.length) : name.replace(/(?:19|20)\d\d-\d\d\b/, ''),
    undefined,
  ];
}

/** For a folder's name, a title, or a file's name without its extension. */
export function cluesIn(name: string): Clues {
  const [undated, date] = withoutDate(name.slice(0, 300).replace(DOWNLOAD_COUNT, ''));
  const text = undated.replace(TOOL_WORDS, '');
  const wordsIn = (whole: string): RegExpExecArray[] => [...whole.matchAll(/[\p{L}\p{M}\p{N}]+(?:\.\d+)*/gu)];
  const all = wordsIn(name.replace(TOOL_WORDS, '')).map(([one]) => one);
  const plain = wordsIn(text).filter(([one]) => isPlain(one));
  const numbered = [plain.find(({ index }) => text[index - 1] === '#'), plain.at(-1), plain[0]].find(
    (match) => match && NUMBER.test(match[0]),
  );
  const words = plain.filter((match) => match !== numbered);
  const [first, last] = [words[0], words.at(-1)];
  const to = numbered && first && numbered.index > first.index ? numbered.index : text.length;
  const inSubject = words.findLast(({ index }) => index < to) ?? last;
  const end = inSubject ? inSubject.index + inSubject[0].length : 0;
  const noun = /^[)\]]?(?:[ _-](?:meeting|call)s?(?!\p{L}))?/iu.exec(text.slice(end))?.[0] ?? '';
  const role = ROLES.find((one) => all.some((text) => ROLE_WORDS[one].test(text)));
  return {
    subject: first ? text.slice(first.index, end) + noun : '',
    key: [...words.map(([one]) => one.toLowerCase()), ...(DOWNLOAD_COUNT.exec(name)?.slice(1) ?? [])],
    number: numbered?.[0],
    date,
    role,
    opensWithRole: role !== undefined && ROLE_WORDS[role].test(all[0] ?? ''),
    polish: Number(all.some((one) => BETTER.test(one))) - Number(all.some((one) => LESSER.test(one))),
  };
}

/** For a file's path. What a tool puts before the extension, as in `.cc.vtt`, counts for its role and its polish. */
export function cluesOfFile(path: string): Clues {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const [own, ending] = [cluesIn(stemOf(name)), cluesIn(name.slice(stemOf(name).length))];
  return { ...own, role: own.role ?? ending.role, polish: own.polish + ending.polish };
}

/** The role of the files in a folder such as `Agendas` or `Meeting notes 2024`. */
export function roleOfFolder(name: string): NamedRole | undefined {
  const { key, number, date, role } = cluesIn(name);
  return key.length || number || date ? undefined : role;
}

/** A file's role by its name or else by the nearest folders. */
export const roleInPath = (path: string): NamedRole | undefined =>
  cluesOfFile(path).role ?? path.split('/').slice(-3, -1).map(roleOfFolder).findLast(Boolean);
