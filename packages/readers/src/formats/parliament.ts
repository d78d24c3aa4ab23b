import { type Document, type Draft, said, type TextFormat } from '../format.ts';
import { BOILERPLATE, readEntries } from '../pieces/entries.ts';
import { countLabelled } from '../pieces/labels.ts';

const TITLE = String.raw`(?:(?:Mr|Mrs|Ms|Dr)\.|Miss|Madam|Senator|Representative|Secretary|(?:Vice )?Chair(?:man|woman)?)`;
const SURNAME = String.raw`\p{Lu}[\p{L}'’-]{1,30}`;
const MEMBER = `${TITLE} (?:${SURNAME} ){0,3}?${SURNAME}(?: of (?:the )?${SURNAME}(?: ${SURNAME}){0,2})?`;
const OFFICER = 'The (?:Acting )?(?:[A-Z]{4,15} ){0,2}(?:[A-Z]{5,15}|Chair(?:man|woman)?|Clerk)(?: pro tempore)?';
const TURN = new RegExp(String.raw`^(${MEMBER}|${OFFICER})(?: ([([][^()[\]]{1,120}[)\]]))?\.(?:\s+(.*))?$`, 'u');
const FURNITURE = /^(?:\[\[Page [^\]]{1,20}\]\]|_{5,}|\{time\}\s+\d{4}|<\/?(?:pre|html|body)>)$/;

const isIndented = (line = ''): boolean => /^(?: {2}|\t)/.test(line);
const hasCapitals = (name = ''): boolean => /\p{Lu}{2}/u.test(name);

function read(document: Document): Draft {
  const { lines } = document;
  const usesIndents = lines.some((line) => isIndented(line) && TURN.test(line.trim()));
  let speaker: string | null = null;
  return readEntries(document, {
    open: (line, index, last) => {
      if (FURNITURE.test(line)) return BOILERPLATE;
      // A wrapped line can start with a member's name too, but is not indented.
      const opensParagraph = usesIndents ? isIndented(lines[index]) : !lines[index - 1]?.trim();
      const [, name, note = '', text = ''] = TURN.exec(line) ?? [];
      if (name && (usesIndents ? opensParagraph : hasCapitals(name))) {
        speaker = name;
        return said(name, `${note} ${text}`);
      }
      if (!last) return undefined;
      if (/^ {8}/.test(lines[index] ?? '') && !/\p{Ll}/u.test(line)) return said(null, line);
      // Quoted matter is wrapped at an indent of five.
      return opensParagraph && !/^ {5}\S/.test(lines[index] ?? '') ? said(speaker, line) : undefined;
    },
    isHeader: (line) => /^\[.*\]$|^From the Congressional Record/.test(line),
  });
}

/** The Congressional Record's style, in which a full stop ends the speaker's name. */
export const parliament: TextFormat = {
  detect: ({ lines }) => {
    const top = lines.slice(0, 600).map((line) => line.slice(0, 400));
    const turns = top.filter((line) => {
      const [, name, , text] = TURN.exec(line.trim()) ?? [];
      return text !== undefined && (hasCapitals(name) || isIndented(line));
    });
    return (turns.length > 1 || isIndented(turns[0])) && turns.length > countLabelled(top.map((line) => line.trim()));
  },
  read,
};
