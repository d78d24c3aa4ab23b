const FLAG = /(?<=^|\s)--([a-z][a-z-]+)/g;
/** Before a clause's own punctuation, so that the clause takes that with it. */
const CLAUSE = /(?=[.;:] |, or )/;

const FIELDS: Record<string, string> = {
  q: 'What you typed',
  speaker: 'The name',
  owner: 'The name',
  from: 'The first day',
  to: 'The last day',
  dueBy: 'The due date',
};

/**
 * The server's messages are also the command's. A reader here can give no flag or command, so a remedy that needs one is left out,
 * and a parameter is called what the page calls it.
 */
export function forReaders(message: string): string {
  const clauses = message.replace('with --type', 'under Type').split(CLAUSE);
  const isPlain = (clause = ''): boolean => !clause.match(FLAG) && !clause.includes('`gistree ');
  const ending = message.endsWith('.') && !isPlain(clauses.at(-1)) ? '.' : '';
  const text = isPlain(clauses[0])
    ? clauses.filter(isPlain).join('') + ending
    : message.replace(FLAG, (_, name) => `the setting “${name.replaceAll('-', ' ')}”`);
  return text.replace(/(?<=^|; )(q|speaker|owner|from|to|dueBy)(?= has over| is not a day)/g, (name) =>
    String(FIELDS[name]),
  );
}
