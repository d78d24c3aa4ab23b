import { pattern } from '@gistree/core/language';

/** What a statement does, as far as its own words tell. */
export type Stance = 'reverse' | 'withdraw' | 'resolve' | 'reject' | 'object' | 'accept' | 'nod' | 'propose' | 'ask';

const DISSENT = `(?:concerns?|objections?|dissents?|worr(?:y|ies)|reservations?|doubts?|questions?|issues?|blockers?|points?)`;
const DISSENT_BG = `(?:възражени|притеснени|опасени|съмнени|резерв|забележк|въпрос|проблем)[а-я]*`;
const NOT = `(?:can ?not|can't|do not|don't|does not|doesn't|will not|won't|(?:am|is|are|'m|'s) not|isn't|aren't|has not|hasn't|have not|haven't|never|unable to)`;
const ANY = `(?:[^ .]+ )`;

/** The first that matches wins, so negated forms come before the words that they negate. */
const CUES: [Stance | undefined, RegExp][] = [
  [
    'reverse',
    pattern`\b(?:(?:withdraw|retract|revok|rescind|revers|overturn|tak(?:e|ing) back)\w* ${ANY}{0,4}(?:agreement|acceptance|support|approval|decision|position|consent)
      |now (?:disagree|object|oppose|reject)|on (?:reflection|second thought)|in hindsight|no longer (?:agree|accept|support|think|believe|stand|back|holds?|works?|viable)|changed? my mind|changing my (?:mind|position)|reverse (?:myself|course)|re-?open\w*
      |(?:must|need to|have to|want to|should|let's) (?:revisit|reconsider|reverse|overturn|undo|abandon)|(?:was|were) wrong to|(?:was|were) a mistake|take (?:that|it) back
      |оттеглям ${ANY}{0,2}(?:съгласи|подкреп|одобрени)[а-я]*|вече не (?:съм съгла|подкрепям|приемам|смятам|мисля)[а-я]*|промених мнението|размислих|преразгле[а-я]+|отменям|беше грешка)\b`,
  ],
  [
    'object',
    pattern`\b(?:${NOT} ${ANY}{0,2}(?:resolve|address|answer|settle|satisf|reasonable|board$|convinc|withdraw|drop|fix|solve)\w*|un(?:resolved|addressed|answered|convinced)
      |${DISSENT} ${ANY}{0,8}(?:remains?|stands?|persists?)|(?:still|remains?) open|не (?:е |са |съм )?(?:реш|отговар|убед|отстран)[а-я]*|${DISSENT_BG} ${ANY}{0,6}остава[т]?)\b`,
  ],
  [
    'resolve',
    pattern`\b(?:(?:resolves?|resolved|address(?:es|ed)|answers|answered|settles|settled|removes|removed|covers|satisfies|meets|closes|fixes|solves|withdraw\w*|drop(?:ping)?|retract|lift) (?:all |both )?(?:of )?(?:my|the|that|this) ${ANY}{0,4}${DISSENT}
      |${DISSENT} ${ANY}{0,10}(?:is|are|has been|have been) (?:now |fully |all )*(?:resolved|addressed|answered|settled|withdrawn|closed|gone|met)|(?:is|are) (?:now )?(?:resolved|settled)|(?:resolves|settles) (?:it|that|this)
      |^(?:fully )?(?:resolved|addressed|settled)(?= *(?:[.,:;!—–-]|$|by))|i(?: am|'m) (?:now )?(?:satisfied|convinced)|(?:convinced|persuaded|satisfies|convinces) me|no longer (?:object|concerned|worried|a concern)|no (?:more|remaining|further|other) ${DISSENT}
      |(?:оттеглям|снемам|решава|разрешава|отговаря на|отстранява|разсейва) ${ANY}{0,2}${DISSENT_BG}|${DISSENT_BG} ${ANY}{0,8}(?:отпада[т]?|(?:е|са) (?:раз)?решен[а-я]?)|нямам (?:повече|други) ${DISSENT_BG}|убеди(?:хте)? ме)\b`,
  ],
  [
    'withdraw',
    pattern`\b(?:i(?: will|'ll| am|'m)? (?:withdraw|retract|abandon|give up)\w*|(?:i(?: will|'ll| am|'m)? )drop(?:ping)? (?:my|the) ${ANY}{0,4}(?:proposal|idea|suggestion|plan)|оттеглям|отказвам се)\b`,
  ],
  [
    'reject',
    pattern`\b(?:disagree|i (?:\w+ )?(?:object|reject|oppose|dissent)|push(?:ing)? back|i(?: am|'m) (?:\w+ )?(?:against|opposed)|${NOT} ${ANY}{0,2}(?:agree|accept|support|approve|endorse|sign off|buy|on board)
      |(?:don't|do not) (?:think|like|want)|unacceptable|not acceptable|(?:is|are) (?:the )?wrong|overkill|non-starter|bad idea
      |не (?:съм|сме) съглас[а-я]+|не (?:мога да )?(?:прием|подкреп|одобр|се съглас)[а-я]+|възразявам|против съм|отхвърлям|не мисля|неприемлив[а-я]*)\b`,
  ],
  [
    'accept',
    pattern`\b(?:(?:i|we)(?:'ll|'m| am| will| can| do| both| also| now| fully| still| happily| completely| strongly| therefore)* (?:agree|accept|concede|approve|endorse|support|concur|adopt|sign off|go with|take your)
      |(?<!(?:we|you|as|the|be|an|already) )(?:agreed|accepted|approved)(?= *(?:[.,:;!—–-]|$|on\b|that\b))|(?:is|are) (?:fine|acceptable|accepted|approved|agreed)|works? for me|fine (?:by|with) me
      |(?:i'm|i am) (?:fine|happy|okay|ok|comfortable|on board) with|no objections? to|sounds (?:good|reasonable|right|fine)|looks good|lgtm|let's go with your|^yes(?=,| to)
      |съглас(?:ен|на|ни)|съгласявам се|приемам[е]?|прието|одобрявам|подкрепям|устройва ме|договорено|нямам възражени[ея])\b`,
  ],
  [
    'nod',
    pattern`\b(?:you(?:'re| are) (?:\w+ )?(?:right|correct)|(?:good|fair|valid|great|excellent) (?:point|catch|call|concern)|fair enough|point taken|makes sense|is the right (?:call|choice)|your ${ANY}{0,4}${DISSENT} ${ANY}{0,6}(?:valid|fair|justified)
      |прав[аи]? (?:си|сте)|има(?:ш|те) право|добра забележка|логично е)\b`,
  ],
  [
    'propose',
    pattern`\b(?:(?:i|we)(?:'d| would| also| now| still| therefore| instead| strongly)* (?:propose|suggest|recommend|prefer|favou?r|advocate)|i(?:'d| would) (?:rather|go with|keep|use|pick|choose|start)|i (?:maintain|vote for|opt for)|(?:best|better|simplest|right) (?:option|choice|approach|way) is|my (?:\w+ )?(?:proposal|suggestion|recommendation|plan)|counter-?proposal
      |let's|let us|how about|what about using|what if we|to (?:address|fix|solve|handle|mitigate|resolve|answer)|(?:i|we)(?:'ll| will| can| could| should) (?!not|never|have|lose|be |risk|end up|say|declare|see)\w+
      |предлагам[е]?|препоръчвам|предпочитам|нека|предложението ми|(?:можем|трябва) да|ще (?:използва|ползва|добави|добавя|пази|съхранява)[а-я]*)\b`,
  ],
  // To speak of the other side's concern, or of a danger that is avoided, raises none.
  [
    undefined,
    pattern`\b(?:your|avoid\w*|reduc\w+|remov\w+|eliminat\w+|prevent\w*|mitigat\w+|solves?|no|without|low|тво[а-я]+|избягва[а-я]*|намалява|премахва|без|няма) ${ANY}{0,3}(?:${DISSENT}|${DISSENT_BG}|risks?|bottlenecks?|problems?|риск[а-я]*)\b(?!.*\b(?:should|must)\b)`,
  ],
  [
    'object',
    pattern`\b(?:concern(?:s|ed)?|worr(?:y|ies|ied)|objection|reservations?|s[ck]eptical|doubt|not sure|uneasy|blocker|risk[sy]?|(?:the|a|one|another|main|real) (?:problem|issue|flaw|gap|danger)|problematic
      |${NOT} (?:scale|work|handle|survive|cover|hold|fit|meet|guarantee|explain)|single point of failure|bottleneck|too (?:\w+)|(?:is|are) (?:dangerous|fragile|unsafe|insecure|not enough)|(?:there is|there's|we have) no (?:\w+ )?(?:plan|way|story|strategy|mechanism|protection|limit|backup|answer|mention)|(?:is|are) (?:still )?(?:missing|unclear|undefined|unsafe)|lacks?
      |(?:would|will|could|can|may|might) (?:\w+ )?(?:lose|break|fail|corrupt|leak|overload|starve|be lost)|(?:we|you) (?:still )?(?:have not|haven't)|open question|need to (?:decide|settle|determine)
      |притесн[а-я]+|опас[а-я]+|безпоко[а-я]+|съмн[а-я]+|възражени[а-я]+|риск[а-я]*|проблем[а-я]*|твърде|липсва[т]?|не е ясно|няма да (?:работи|издържи))\b`,
  ],
  [
    'propose',
    pattern`\b(?:should|must|we need|(?:will|would) be \w+(?:ed|en|pt))\b|^(?:we )?(?:use|add|store|keep|adopt|run|put|make|split|move|introduce|replace|switch|deploy|cache|limit|set|да (?:използваме|добавим))\b`,
  ],
];

/** What a heading or a label says of the statements under it. */
const LABELS: [Stance, RegExp][] = [
  ['propose', pattern`\b(?:address(?:ing)?|respon\w+ to|answers? to|отговор[а-я]*)\b`],
  ['resolve', pattern`\b(?:resolved|withdrawn|решени|оттеглени)\b`],
  ['reverse', pattern`\b(?:reversal|reopen\w*|retraction)\b`],
  [
    'reject',
    pattern`\b(?:disagree\w*|reject\w*|(?:not|cannot|can't|don't) (?:agree|accept)\w*|несъгласи[ея]|не приемам)\b`,
  ],
  ['ask', pattern`\b(?:questions?|въпроси?)\b`],
  [
    'object',
    pattern`\b(?:concerns?|dissents?|objections?|risks?|issues?|problems?|gaps?|weakness\w*|flaws?|blockers?|critique|challenges?|push ?back|conditions|required changes|reservations?|unresolved|still open
      |възражени[ея]|притеснени[ея]|опасени[ея]|риск(?:ове)?|проблеми?|забележки)\b`,
  ],
  [
    'accept',
    pattern`\b(?:agree\w*|accept(?:ed|ances?)?(?! criteria)|concessions?|common ground|endorse\w*|съгласи[ея]|съгласен|приемам|прието)\b`,
  ],
  [
    'propose',
    pattern`\b(?:propos\w+|recommend\w+|suggest\w+|alternatives?|solution|approach|design|architecture|plan|revis\w+|changes|refinements?|mitigations?|decisions?
      |предложени[ея]|предлагам|решение|архитектура|подход|промени)\b`,
  ],
];

const CONDITIONAL = pattern`\b(?:(?<!even |what )if|unless|until|once (?!a |per |every )|provided|as long as|on (?:the )?condition|only when|before i|ако|стига|при условие|докато|щом)\b`;
export const REPLACING = pattern`\b(?:instead|rather than|replac\w+|switch\w*|in place of|supersed\w+|mov(?:e|ing) (?:\w+ ){0,3}from|revis(?:e|ed)|drop|now (?:think|believe)|вместо|замен[а-я]+|преминем|сменим)\b`;
/** What a proposal would do away with: B in "A instead of B", "replace B with A" and "from B to A". */
export const LOSER =
  /(?:instead of|rather than|in place of|вместо) (?!това)[^,.;]*?(?= (?:for|in|on|as|за|в) |[,.;]|$)|replac\w+ [^,.;]*?(?= (?:with|by) )|(?<=(?:switch|mov|migrat)[^,.;]{0,40})from [^,.;]*?(?= to )/gi;
export const SWEEPING = pattern`\b(?:all|both|every\w*|the rest|(?:more|remaining|further|other) ${DISSENT}|всичк[а-я]+|двете|повече|други)\b`;
export const CONTRAST = pattern`;\s+|,?\s+(?=(?:but|however|although|though|yet i|except|но|обаче)\b(?! only))|,?\s+(?:and|so|и|затова)\s+(?=(?:i|we|let's|предлагам|нека)\b)|(?:[,:]|\s[—–-]|—)\s*(?=(?:i|we|let's|предлагам|нека)\b)`;
export const TURNING = /^(?:but|however|although|though|yet|except|that said|но|обаче)[, ]+/i;
export const ANOTHER_MATTER = pattern`\b(?:also|another|second(?:ly)?|third(?:ly)?|finally|separately|additionally|in addition|next|meanwhile|unrelated|освен това|също|отделно|второ)\b`;
export const RESTATING = pattern`\b(?:still|remains?|stands?|again|unresolved|unanswered|все още|остава[т]?)\b|${NOT} ${ANY}?(?:resolve|address|answer|settle|fix|solve)`;
/** The words with which a proposal is put forward. They would read oddly once it is agreed. */
export const PREAMBLE = pattern`^(?:(?:so|then|next|also|first|second|finally|separately|instead|вместо това|освен това),? )?(?:(?:i|we)(?:'d| would| also| now| still| therefore| strongly)* (?:propose|suggest|recommend)(?::| that we| we| that| to)?(?: should)?
  |let's|let us|(?:that )?we (?:should|could|can|will)|предлагам(?: също)?)(?: also| then)? `;

const firstMatch = (table: typeof CUES, text: string): Stance | undefined =>
  table.find(([, cue]) => cue.test(text.replaceAll('’', "'")))?.[0];

export const stanceOfLabel = (label: string): Stance | undefined => firstMatch(LABELS, label);

export function stanceOf(text: string): Stance | undefined {
  const stance = firstMatch(CUES, text);
  if (/\?\W*$/.test(text)) return /^(?:how about|what if we|shall we|why not)/i.test(text) ? 'propose' : 'ask';
  if (stance === 'resolve' && /^(?:to |(?:i|we) (?:propose|suggest|will|can)\b)(?!.*\bmy\b)/i.test(text))
    return 'propose';
  // "I accept that if you add retries" accepts nothing yet.
  return (stance === 'accept' || stance === 'resolve') && CONDITIONAL.test(text) ? 'object' : stance;
}
