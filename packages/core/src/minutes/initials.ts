const INITIALS = String.raw`\p{Lu}[\p{Lu}\d]{1,3}`;
const NAME = String.raw`\p{Lu}[\p{L}'’.-]{0,30}(?: \p{L}[\p{L}'’.-]{0,30}){1,4}`;
const IS_INITIALS = new RegExp(`^${INITIALS}$`, 'u');
const NAME_THEN_INITIALS = new RegExp(String.raw`(${NAME}) [([](${INITIALS})[)\]]`, 'gu');
const INITIALS_THEN_NAME = new RegExp(String.raw`^(?:[-*+] )?(${INITIALS}) ?[=–-] (${NAME})(?:$|,| \()`, 'u');
const NAMES_PEOPLE = /^(?:[-*+] )?\**(?:presenters?|chair|scribe|attendees|present|participants)\**:/i;

const NAME_COLUMN = /^(?:full )?name$|^(?:attendee|participant|member|person|delegate)s?$/i;
const INITIALS_COLUMN = /^(?:abbr(?:ev(?:iation)?)?\.?|initials?|short(?: name)?|code|acronym|id|nick(?:name)?)$/i;
const FIRM_COLUMN = /^(?:organi[sz]ation|company|affiliation|employer|role|title|e-?mail|present)$/i;

export const cellsOf = (row: string): string[] =>
  row
    .replace(/^\||\|$/g, '')
    .split('|')
    .map((cell) => cell.replaceAll('*', '').trim());

/** Whether a table's first row is that of a list of attendees. */
export function headsAttendees(row: string): boolean {
  const cells = cellsOf(row).filter(Boolean);
  const isAboutPerson = (cell: string): boolean =>
    [NAME_COLUMN, INITIALS_COLUMN, FIRM_COLUMN].some((title) => title.test(cell));
  return cells.some((cell) => NAME_COLUMN.test(cell)) && cells.every(isAboutPerson);
}

/** "Ana Ruiz (ARZ)" gives her initials, and "Ana Ruiz (IBM)" her firm. */
const abbreviates = (initials: string, name: string): boolean =>
  / \p{Lu}\S*$/u.test(name) &&
  initials[0] === name[0] &&
  [...initials.slice(1)].some((letter) => name.slice(1).includes(letter));

/** The names behind the initials that minutes use, from a table or a list of attendees, or a line that names a presenter. */
export function namesByInitials(text: string): Map<string, string> {
  const names = new Map<string, string>();
  const add = (initials = '', name = ''): void => {
    if (name && IS_INITIALS.test(initials) && !names.has(initials)) names.set(initials, name);
  };
  let columns: [initials: number, name: number] | undefined;
  for (const [whole] of text.matchAll(/^.{4,600}$/gm)) {
    const line = whole.trim();
    if (line.includes('|')) {
      const cells = cellsOf(line);
      const [initials, name] = [INITIALS_COLUMN, NAME_COLUMN].map((title) =>
        cells.findIndex((cell) => title.test(cell)),
      );
      if (initials !== undefined && name !== undefined && initials >= 0 && name >= 0) columns = [initials, name];
      else if (columns) add(cells[columns[0]], cells[columns[1]]);
      continue;
    }
    columns = undefined;
    const isAboutPeople = NAMES_PEOPLE.test(line) || (line.length < 70 && !line.includes(':'));
    if (!isAboutPeople) continue;
    for (const [, name = '', initials = ''] of line.matchAll(NAME_THEN_INITIALS)) {
      if (abbreviates(initials, name)) add(initials, name);
    }
    const [, initials = '', name = ''] = INITIALS_THEN_NAME.exec(line) ?? [];
    if (abbreviates(initials, name)) add(initials, name);
  }
  return names;
}
