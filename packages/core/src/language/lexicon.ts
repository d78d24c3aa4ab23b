/** What a word can be, judged without its context. */
export type Kind =
  | 'filler' // um
  | 'response' // okay, yes, thanks
  | 'determiner'
  | 'subject' // a pronoun that opens a clause: I, they, it's
  | 'pronoun'
  | 'preposition'
  | 'conjunction'
  | 'auxiliary'
  | 'adverb' // also any function word of a language that has no table
  | 'number'
  | 'verb'
  | 'participle' // revised
  | 'gerund' // hiring
  | 'either' // a noun or a verb: plan, release
  | 'adjective'
  | 'vague' // a noun that names no subject: thing, way
  | 'noun'
  | 'mark'; // no letter or digit

/** What a word does in running a meeting. */
export type Steering = 'opening' | 'closing' | 'procedure' | 'replying';

/** What gistree knows about the words of one language. Every method takes a word in lower case. */
export interface Lexicon {
  /** Null for a language that is known only by its commonest words, or not at all. */
  code: 'en' | 'bg' | null;
  kindOf(word: string): Kind;
  /** Equal for the forms of one word. */
  stemOf(word: string): string;
  /** Whether a dictionary lacks it: jargon, a name, or a word that was broken off. */
  isRare?(word: string): boolean;
  /** Words with which people steer a meeting. Like function words, they say nothing of its subject. */
  steering: ReadonlyMap<string, Steering>;
  /** Matches words that turn to a new subject; what follows the match names it. */
  transition: RegExp | null;
}

export const wordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Each word with the name of the first list that holds it. */
export function wordTable<Name extends string>(lists: Partial<Record<Name, string>>): Map<string, Name> {
  const names = new Map<string, Name>();
  for (const [name, list] of Object.entries(lists) as [Name, string][]) {
    for (const word of wordSet(list)) if (!names.has(word)) names.set(word, name);
  }
  return names;
}

/**
 * A case-blind pattern that may be laid out over lines: a line break and its indent mean nothing. `\b` is made to work
 * for Cyrillic too.
 */
export function pattern(source: TemplateStringsArray, ...parts: string[]): RegExp {
  const text = String.raw(source, ...parts).replace(/\n\s*/g, '');
  const edge = '(?:(?<![а-яѝa-z])(?=[а-яѝa-z])|(?<=[а-яѝa-z])(?![а-яѝa-z]))';
  return new RegExp(/[а-я]/.test(text) ? text.replaceAll('\\b', edge) : text, 'i');
}
