import { isInDictionary } from './dictionary.ts';
import { ENGLISH_WORDS, IRREGULAR_FORMS } from './english-words.ts';
import { type Kind, type Lexicon, pattern, wordSet, wordTable } from './lexicon.ts';

const { vague = '', either = '', ...others } = ENGLISH_WORDS;
const KINDS = wordTable<Kind>({ ...others, vague, either });
const VERBS = wordSet(`${ENGLISH_WORDS.verb} ${either}`);
const IRREGULAR = wordSet(IRREGULAR_FORMS);
const NOUNS_IN_LY = wordSet('family assembly anomaly monopoly ally rally italy belly jelly butterfly');
const ADJECTIVE_ENDING = /...(?:ous|ful|less|ical|ional|[^t]able|ible|ish|ial|ual)$/;

/** The plain forms that a word with this ending could have: 'plan' for 'planned', 'hire' for 'hiring'. */
function plainForms(word: string, ending: string): string[] {
  const root = word.slice(0, -ending.length);
  return [root, `${root}e`, root.replace(/(.)\1$/, '$1'), root.replace(/ie?$/, 'y')];
}

function listedKind(word: string): Kind | undefined {
  const listed = KINDS.get(word);
  if (listed || word.length < 4) return listed;
  if (word.endsWith("'s")) return listedKind(word.slice(0, -2)) === 'vague' ? 'vague' : undefined;
  const isVerb = (ending: string): boolean => plainForms(word, ending).some((form) => VERBS.has(form));
  if (word.endsWith('ing')) return isVerb('ing') ? 'gerund' : undefined;
  if (word.endsWith('ed')) return isVerb('ed') ? 'participle' : undefined;
  const [comparative] = /e(?:r|st)$/.exec(word) ?? [];
  if (comparative && plainForms(word, comparative).some((form) => KINDS.get(form) === 'adjective')) return 'adjective';
  if (!word.endsWith('s')) return undefined;
  const kinds = [word.slice(0, -1), word.replace(/ies$/, 'y'), word.replace(/(?<=[hsxo])es$/, '')].map((form) =>
    KINDS.get(form),
  );
  return kinds.find((kind) => kind === 'verb' || kind === 'either' || kind === 'vague');
}

/** A noun has a plural. An adjective has a superlative, or an adverb and no plural: 'warmest', 'impressively'. */
function inflectsAsAdjective(word: string): boolean {
  if (word.length < 4 || word.endsWith('s') || !isInDictionary(word)) return false;
  const root = word.replace(/y$/, 'i');
  if (isInDictionary(`${root.replace(/e$/, '')}est`) && isInDictionary(`${root}ness`)) return true;
  const isGraded =
    isInDictionary(`${root}ly`) || (root !== word && isInDictionary(`${root}er`)) || word.endsWith('sive');
  return isGraded && !['s', 'es'].some((ending) => isInDictionary(root + ending));
}

function kindOf(word: string): Kind {
  const listed = listedKind(word);
  if (listed) return listed;
  if (/^[a-z]$/.test(word)) return 'vague';
  if (/'(?:ll|d|ve|re)$/.test(word)) return 'subject';
  if (word.includes('-')) {
    const kinds = word.split('-').map((part) => KINDS.get(part));
    if (kinds.every((kind) => kind === 'number')) return 'number';
    return kinds.includes('number') || /(?:ed|ly)$/.test(word) ? 'adjective' : 'noun';
  }
  if (/..ly$/.test(word) && !NOUNS_IN_LY.has(word)) return 'adverb';
  if (/..[^e]ed$/.test(word)) return 'participle';
  if (/....ing$/.test(word)) return 'gerund';
  if (/...(?:ize|ify)s?$/.test(word)) return 'verb';
  return ADJECTIVE_ENDING.test(word) || inflectsAsAdjective(word) ? 'adjective' : 'noun';
}

function stemOf(word: string): string {
  const singular = word
    .replace(/^children/, 'child')
    .replace(/'s?$/, '')
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=..[^sui])s$/, '');
  return singular.replace(/(?<=...)(?:ing|ed|e)$/, '').replace(/(?<=..)([^aeiou])\1$/, '$1');
}

export const isEnglishWord = (word: string): boolean => listedKind(word) !== undefined;

/** Whether a word is the plain form of a common verb, as in an order. */
export const isEnglishVerb = (word: string): boolean => VERBS.has(word) && !IRREGULAR.has(word);

const PAST = new Map(
  Object.entries({
    sent: 'send',
    made: 'make',
    gave: 'give',
    took: 'take',
    had: 'have',
    did: 'do',
    went: 'go',
    kept: 'keep',
    built: 'build',
    ran: 'run',
  }),
);

/** The plain form of a word that stands where a verb should, or null if it cannot be one. */
export function englishVerbOf(word: string): string | null {
  if (isEnglishVerb(word)) return word;
  if (IRREGULAR.has(word)) return PAST.get(word) ?? null;
  const ending = /(?:ing|ed|s)$/.exec(word)?.[0];
  const plain = PAST.get(word) ?? (ending && plainForms(word, ending).find((form) => VERBS.has(form)));
  // Most verbs are in no list, and look like nouns.
  return plain || (word.length > 2 && /^(?:noun|verb)$/.test(kindOf(word)) ? word : null);
}

export const english: Lexicon = {
  code: 'en',
  kindOf,
  stemOf,
  isRare: (word) => /^[a-z]+$/.test(word) && !listedKind(word) && !isInDictionary(word),
  steering: wordTable({
    opening: `okay ok kay alright right so now anyway anyways`,
    closing: `thanks thank great good cool fine excellent perfect brilliant lovely done finished`,
    procedure: `move moving go start begin continue turn talk discuss ask present presentation presentations questions item
      agenda topic meeting minutes next first last final finally lastly firstly secondly let's shall we'll wanted update
      wrap conclude chair floor kick jump brings turning switching switch changing subject question third onto`,
    replying: `yeah yes yep no but because cause or mm-hmm uh-huh exactly that that's it it's they those too though`,
  }),
  transition: pattern`\b(?:
    (?<!before (?:we |i |you )?)(?:mov(?:e|ing) on(?:to)?|go on(?:(?=,? now)|(?<=(?:let's|we|we'll|we can|going to|gonna) go on))|onto(?<=(?:^|now |okay, |so )onto))
      (?:,? (?:now|then)){0,2},?(?: to(?: (?:talk about|discuss|look at|explore|(?:some |the )?questions (?:on|about|around)))?|[,:])?
    |(?:let's|let us|we'll|we will|we can|can we|shall we|i'd like to|i want to|i wanna|(?:we're|i'm) (?:going to|gonna)|time to)
      (?: (?:now|just|first|then|quickly|also|briefly))* (?:
      (?:start|begin|kick off|start off|finish) with|talk(?: a(?: little)? bit)? about|(?:turn|jump) to|(?:move|switch) to(?= (?:the )?(?:next|last|final|item|agenda|questions))|discuss)
    |(?:next|first|second|third|last|final) (?:agenda )?(?:item|topic|subject|thing(?= is| on))
      (?: on (?:the|my|our) (?:list|agenda)| today| tonight)?(?: is|[,:])
    |(?:next|first|last) up(?: is|[,:])?|next thing is|(?:that|which|this) brings (?:us|me) to(?: (?:the|our) \w+ (?:item|topic|point),)?
    |(?:turning|switching)(?<!(?:'re|are|be) \w+) (?:now )?to|(?:switching|changing) (?:gears|topics?|subjects?)[,:]?
    |item (?:number )?(?:\d+|one|two|three|four|five|six|seven)(?:, then,)?(?: is|[,:])
    |(?:(?:some|next|further) (?:\w+ )?questions|questions? (?=now|next))(?:,? ?(?:now|then|next|are),?)*
      (?: from [^ ]+(?: [^ ]+)?(?: now)? (?:on|about|around)| (?:on|about|around)|(?= from))
    |(?:next|now|finally|lastly)(?<=(?:^|^\w{2,7}[,.] |[.?] )\w+)[,:](?= (?:the )?[\w-]+(?: [\w-]+){0,2}[.?])
  )(?= |$|[.?!])`,
};
