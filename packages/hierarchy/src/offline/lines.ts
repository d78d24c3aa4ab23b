import { countWords } from '@gistree/core';
import { plain } from '../items.ts';

export interface Line {
  text: string;
  /** Of a Markdown heading, from 1; 0 for any other line. */
  heading: number;
  indent: number;
  /** How it is marked as an item: the same for all items of one list. */
  marker: '' | 'bullet' | 'number' | 'letter' | 'roman' | 'level' | 'step';
  /** Its number in the list, and how many parts that has: 2 and 3 for "1.4.2". */
  number?: number;
  parts: number;
  /** It stands before or after the content's one numbered list, and is neither a title nor an item. */
  isAside?: boolean;
}

const ORDINALS = [
  'first|първ',
  'second|втор',
  'third|трет',
  'fourth|четвърт',
  'fifth|пет',
  'sixth|шест',
  'seventh|седм',
  'eighth|осм',
  'ninth|девет',
  'tenth|десет',
];
const ROMAN = ['I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX', 'X', 'XI', 'XII'];
const NOUN = '(level|tier|layer|rank|priority|stage|step|phase|ниво|равнище|степен|ранг|приоритет|етап|стъпка|фаза)';
const ORDINAL = `((?:${ORDINALS.join('|')})[аои]?|\\d{1,4}(?:st|nd|rd|th|-?[врт][аои]))`;
const SEPARATOR = String.raw`(?:\s*[:.)–—-]\s*|\s+|$)`;
const NOUN_FIRST = new RegExp(`^${NOUN} (\\d{1,4}|${ROMAN.join('|')})(?![\\p{L}\\d])${SEPARATOR}`, 'iu');
const NOUN_LAST = new RegExp(`^${ORDINAL} ${NOUN}(?!\\p{L})${SEPARATOR}`, 'iu');
const BULLET = /^(?:[-*+]\s+|[•◦▪▫‣·●○■□–—]\s*|-(?=\p{L}))(?:\[[ x]\]\s+)?/u;
const NUMBER =
  /^(?:\(?(\d{1,4})[.)](?!\d)|(\d{1,3}(?:\.\d{1,3})+)\.?(?=\s)|#(\d{1,4})(?=\s)|(\d{1,2})(?= [-–—] |: ))\s*(?:[-–—:] )?/;

function numberOf(word: string): number {
  const ordinal = ORDINALS.findIndex((names) => new RegExp(`^(?:${names})`, 'i').test(word));
  return Number.parseInt(word, 10) || ROMAN.indexOf(word.toUpperCase()) + 1 || ordinal + 1;
}

function marked(text: string): Omit<Line, 'heading' | 'indent'> {
  const [bullet = ''] = BULLET.exec(text) ?? [];
  const rest = plain(text.slice(bullet.length));
  const [numbered = '', ...digits] = NUMBER.exec(rest) ?? [];
  const body = rest.slice(numbered.length);
  const [first, last] = [NOUN_FIRST.exec(body), NOUN_LAST.exec(body)];
  const [label, noun = '', count = ''] = first ?? (last ? [last[0], last[2], last[1]] : []);
  if (label) {
    const marker = /step|phase|стъпка|фаза/i.test(noun) ? 'step' : 'level';
    return { text: body.slice(label.length) || body, marker, number: numberOf(count), parts: 1 };
  }
  const parts = digits.find(Boolean)?.split('.').map(Number);
  if (parts) return { text: body, marker: 'number', number: parts.at(-1), parts: parts.length };
  const [lettered, letter = ''] = /^([IVX]{1,4}|[a-zа-яA-H])[.)] /.exec(rest) ?? [];
  if (lettered && !bullet) {
    const isRoman = ROMAN.includes(letter);
    return {
      text: rest.slice(lettered.length),
      marker: isRoman ? 'roman' : 'letter',
      number: isRoman ? numberOf(letter) : undefined,
      parts: 1,
    };
  }
  return { text: rest, marker: bullet ? 'bullet' : '', parts: 1 };
}

function withAsides(lines: Line[]): Line[] {
  const [first, last] = [lines.findIndex(({ marker }) => marker), lines.findLastIndex(({ marker }) => marker)];
  const isOneList =
    lines[first]?.number !== undefined && lines.slice(first, last).every(({ marker, indent }) => marker || indent);
  return lines.map((line, index) => {
    const isOutside = isOneList && index > 0 && (index < first || index > last);
    const isNote = index === lines.length - 1 && /^(?:source|note|източник|забележка):/i.test(line.text);
    return (isOutside || isNote) && !line.heading && !line.indent && !line.marker ? { ...line, isAside: true } : line;
  });
}

/** The lines that say something, with what their layout tells. The strokes of a drawn tree count as indentation. */
export function linesOf(content: string): Line[] {
  const text = content
    .replace(/^---\n(?:\w+:.*\n)+---\n/, '')
    .replace(/^(\S.*)\n(={3,}|-{3,})$/gm, (_, title, rule) => `${rule[0] === '=' ? '#' : '##'} ${title}`);
  // A first line that stands apart is a title.
  const titled = text.replace(/^(?=\p{L}[^\n.]{0,100}\n\n+\p{L}.*\n[ \t├└]+\S)/u, '# ');
  const lines = titled.split('\n').flatMap((raw) => {
    const [margin = ''] = /^(?:[\s│├└─┬┃┣┗━]|[|`+\\]-{2,}|\|(?=\s))*/.exec(raw) ?? [];
    const [hashes = ''] = /^#{1,6}(?=\s)/.exec(raw.slice(margin.length)) ?? [];
    const line = marked(
      raw
        .slice(margin.length + hashes.length)
        .trim()
        .replace(hashes ? / #+$/ : /^$/, ''),
    );
    if (!/[\p{L}\p{N}]/u.test(line.text) || /^\s*(?:```|~~~)/.test(raw)) return [];
    return { ...line, heading: hashes.length, indent: hashes ? 0 : margin.replaceAll('\t', '    ').length };
  });
  return withAsides(lines);
}

/** A paragraph, as against a name. */
export const isProse = ({ text, marker, heading }: Line): boolean =>
  !marker &&
  !heading &&
  !/^[^.:]{1,60}(?:: | [-–—] )/.test(text) &&
  (countWords(text) > 14 || (countWords(text) > 3 && /[.!?]$/.test(text)));
