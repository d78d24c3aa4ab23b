/**
 * What a section holds, by its heading. `details` says who met, when and where; `notes` and `transcript` only wrap
 * other sections. Any heading that is not a stock one names a `subject`.
 */
export type SectionKind = keyof typeof STOCK_HEADINGS | 'subject';

export interface SectionHeading {
  /** 1 to 6 as in Markdown; `UNMARKED_LEVEL` and beyond for a line that is only bold, or only a stock heading. */
  level: number;
  title: string;
  kind: SectionKind;
}

export const UNMARKED_LEVEL = 7;

/** Where a heading joins two, as "Summary and decisions" does, the first kind listed here wins. */
const STOCK_HEADINGS = {
  decisions: `conclusions?|decisions?(?: made| taken| reached| log)?|resolutions?|resolved|agreed|agreements|outcomes?|
    beschl(?:uss|üsse)|entscheidungen|décisions?|decisiones|acuerdos|решени[ея]|決定事項`,
  actions: `actions?(?: items?| points?| list| required| arising)?|next (?:steps?|actions)|to[- ]?dos?|tasks|
    follow[- ]?ups?(?: items| actions| tasks)?|aufgaben|nächste schritte|prochaines étapes|tareas|próximos pasos|задачи`,
  summary: `summary(?: of key points)?|key points|takeaways|highlights|recap|overview|tl;?dr|zusammenfassung|résumé|resumen`,
  details: `attend(?:ees?|ance|ing)|in attendance|participants?|(?:also |members )?present|absent|apologies|regrets|
    invited|guests|speakers|info(?:rmation)?|meeting details|logistics|date|time|location|teilnehmer|anwesend|présents|
    asistentes|участници|присъстващи|участники`,
  agenda: 'agenda(?: items)?|topics|tagesordnung|ordre du jour|orden del día|дневен ред|повестка',
  transcript: 'transcript(?:ion)?s?|transkript|transcripción|transcrição|trascrizione|стенограма|文字起こし',
  notes: String.raw`notes|minutes|chat|details|discussions?(?: points| notes)?|(?:part|day|page) \d+|protokoll|протокол`,
};

const QUALIFIERS = `(?:(?:the|meeting|call|key|main|new|open|full|raw|suggested|recommended|speaker['’]s|summary of|list of) )*`;
const STOCK = Object.entries(STOCK_HEADINGS).map(([kind, names]) => ({
  kind: kind as SectionKind,
  pattern: new RegExp(`^${QUALIFIERS}(?:${names.replace(/\n\s*/g, '')})(?: (?:for|from) (?:this|next|the) .*)?$`, 'u'),
}));
/** A document's own name: "Harbour board: Transcript", "Agenda - 4 May". */
const DOCUMENT_NAME = /^(?:meeting )?(agenda|minutes|notes|transcript) ?(?:[-–—:|,] |for |of )|[-–—:|] (transcript)s?$/;
/** Subjects that are headings even where plain text cannot mark them. */
const CLOSING = /^(?:\d+[.)] )?(?:next meeting|any other business|aob|adjournment|closing(?: remarks)?):?$/i;

const MARKED = /^(#{1,6})\s+(.*?)[\s#]*$/;
const BOLD = /^(\d{1,2}[.)] )?(\*\*|__)([^*]{1,100}?)(?<![.!?,])\2:?$/;
const TOPIC = /^(?:sub)?topic: +(.{1,150})$/i;
const UNDERLINE = /^(?:={3,}|-{3,})$/;
/** A time, or a sentence that a tool set in large type. */
const NO_HEADING = /^[\d\s:.[\]()-]*$|^(?:Meeting|Transcription) ended after|^This editable transcript/;

export const LIST_MARK = /^(?:[-*+•◦▪]|\d{1,3}[.)])\s+(?:\[[ xX]?\]\s+)?/;

export function kindOfSection(title: string): SectionKind {
  if (title.length > 120) return 'subject';
  const name = title.toLowerCase().replace(/^[^\p{L}]+|(?: ?\([^()]*\))?[\s:：.]*$/gu, '');
  const parts = name.split(/ ?[/&+,] ?| and /);
  const kinds = parts.map((part) => STOCK.find(({ pattern }) => pattern.test(part)));
  if (kinds.every(Boolean)) return STOCK.find((stock) => kinds.includes(stock))?.kind ?? 'subject';
  if (/^(?:action items|next steps|decisions) (?:and|&) /.test(name)) return kinds[0]?.kind ?? 'subject';
  const [, opening, closing] = DOCUMENT_NAME.exec(name) ?? [];
  const document = closing ?? opening;
  return document ? kindOfSection(document) : 'subject';
}

const plainTitle = (marked: string): string =>
  marked
    .replace(/ \{#[^{}]*\}$/, '')
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/(?<!\\)\*+|`|^_+|_+$/g, '')
    .replace(/\\(?=\W)/g, '')
    .replace(/^topic: +(?=\S)/i, '')
    .replace(/[\s:：]+$/, '')
    .trim();

function markedIn(line: string, next: string): [level: number, title: string] | undefined {
  const [, marks, marked = ''] = MARKED.exec(line) ?? [];
  if (marks) return [marks.length, marked];
  const topic = TOPIC.exec(line)?.[1];
  if (topic) return [/^sub/i.test(line) ? 3 : 2, topic];
  if (UNDERLINE.test(next) && line.length < 100 && !/[.?!]$|: /.test(line) && !LIST_MARK.test(line))
    return [next.startsWith('=') ? 1 : 2, line];
  if (BOLD.test(line)) return [UNMARKED_LEVEL, line];
  // Captions can hold a stock word alone, but not with a capital and without a full stop.
  const mayBeStock = line.length < 50 && /^(?:\d{1,2}[.)] |\p{So} ?)?[\p{Lu}\p{Lo}][^.]*$/u.test(line);
  const isStock = mayBeStock && (CLOSING.test(line) || (kindOfSection(line) !== 'subject' && !/[-–—:|,] /.test(line)));
  return isStock ? [UNMARKED_LEVEL, line] : undefined;
}

/** The heading that a trimmed line is, if any. `next` is the line right below, which may underline it. */
export function headingIn(line: string, next = ''): SectionHeading | undefined {
  const [level, marked = ''] = (line.length <= 300 && markedIn(line, next)) || [];
  if (!level) return undefined;
  const title = plainTitle(marked);
  return NO_HEADING.test(title) ? undefined : { level, title, kind: kindOfSection(title) };
}

/** The sections that are open once `heading` is met. `isEmpty` says that the innermost has held nothing yet. */
export function enterSection(
  open: readonly SectionHeading[],
  heading: SectionHeading,
  isEmpty: boolean,
): SectionHeading[] {
  const inner = open.at(-1);
  // Bold lines have no levels, but one right below a stock heading, as an owner is below "Action items", is inside it.
  const isInside =
    heading.level === UNMARKED_LEVEL &&
    heading.kind === 'subject' &&
    !CLOSING.test(heading.title) &&
    inner !== undefined &&
    (inner.level > UNMARKED_LEVEL || (isEmpty && inner.level === UNMARKED_LEVEL && inner.kind !== 'subject'));
  const level = heading.level + Number(isInside);
  // A list of attendees has no sections of its own, whatever the levels say.
  const outer = open.filter((section) => section.level < level && section.kind !== 'details');
  return [...outer, { ...heading, level }];
}

/** The innermost of the open sections that has a stock heading. */
export const stockSectionOf = (open: readonly SectionHeading[]): SectionHeading | undefined =>
  open.findLast(({ kind }) => kind !== 'subject');

const OUTCOME_LABELS = {
  decisions: 'resolved|resolution|decision|decided|agreed|conclusion',
  actions: 'action(?: item| point)?|todo|to-do|next steps?',
};
const OUTCOME_LINE = new RegExp(
  String.raw`^(?:(?<decisions>${OUTCOME_LABELS.decisions})|${OUTCOME_LABELS.actions})(?:[ -]?#?\d+)?(?: ?[([](?<owner>[^()[\]]{1,60})[)\]])? ?:\s+(?=\S)`,
  'i',
);
const FORMAL_RESOLUTION = /^(?:It was (?:resolved|RESOLVED)|RESOLVED),? (?=that |to )/;

/** A line such as `RESOLVED: …` or `ACTION (Ana): …`, without its markup. */
export function outcomeIn(text: string): { kind: 'decisions' | 'actions'; owner?: string; rest: string } | undefined {
  const formal = FORMAL_RESOLUTION.exec(text)?.[0];
  if (formal) return { kind: 'decisions', rest: text.slice(formal.length) };
  const match = OUTCOME_LINE.exec(text);
  if (!match) return undefined;
  const { decisions, owner } = match.groups ?? {};
  return { kind: decisions ? 'decisions' : 'actions', owner, rest: text.slice(match[0].length) };
}
