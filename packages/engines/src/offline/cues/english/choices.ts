import { englishVerbOf, pattern } from '@gistree/core/language';
import type { ChoiceCues } from '../cues.ts';

const ADVERBS =
  '(?: (?:also|just|all|both|then|now|really|definitely|actually|officially|finally|already|basically|still|probably|therefore|unanimously))*';
const GROUP = '(?:we|i|the (?:board|committee|team|group|council|\\w+s)|everyone|everybody|leadership|management)';
const WE_WILL = `we(?:'ll| will| shall|(?:'re| are)${ADVERBS} (?:going to|gonna))${ADVERBS}`;
const PICK =
  '(?:go(?:ing)? (?:with|for|ahead)|stick(?:ing)? (?:with|to)|stay(?:ing)? (?:with|on)|settl(?:e|ing) on|mov(?:e|ing) forward with|proceed(?:ing)? with|opt(?:ing)? for|lock(?:ing)? in)';
const CHOOSE = `(?:drop|cancel|keep|postpon|delay|defer|push|switch|adopt|mov|ship|launch|releas|us|hir|freez|cut|kill|scrap|paus|stop|renew|approv|reject|declin|accept|pick|choos|prioriti[sz]|extend|rais|lower|reduc|increas
  |replac|remov|retir|sunset|deprecat|roll|revert|standardi[sz]|migrat|buy|leas|sign|offer|charg|pric|cap|limit|requir|split|merg|hold|shelv|skip|focus|target|allocat|promot|outsourc|clos|ban|leav|includ|stay|turn off|write off|build|classify|go live)(?:e|p?ing|t?ing|n?ing)?`;

const SETTLE =
  '(?:includ|add|merg|defer|postpon|push|delay|drop|keep|clos|remov|target|aim|cancel|reject|accept|adopt|skip|launch|ship|releas|leav|mak(?=e (?:it|this|that) ))(?:e|p?ing|p?ed)?\\b';

export const choices: ChoiceCues = {
  hint: pattern`\b(?:we\b|let's|deci|agree|settle|approv|resol|final|official|plan\b|verdict|consensus|conclusion|call\b|motion|carrie|passe|unanim|propos|suggest|recommend|vot|mov(?:e to|es to|e that)|chos|opted|rul|policy|adopted|appointed|rejected|ratified|sign|cancel|postponed|a go|no-go|table|scope|it is\W*(?:then)?\W*$|, then\W*$|now on|forward|effective|as of|starting|best|better|go with|go for|about (?:an? |\w+ing)|why not|objection|stays|slips|goes|bottom line|discussion|debate|deal|locked|sold|ordered|green|(?:should|must|ll|won't|to|gonna|not|only|also|just) (?:be|have)\b)|ll be\b`,
  forms: [
    {
      cue: 'declared',
      pattern: pattern`\b(?:(?:the |our |my |final |new )+(?:decision|call|verdict|consensus|agreement|conclusion|plan)(?: here| then| today)? is(?: then)?|(?:it's|it is|it was|it's been) (?:decided|agreed|resolved)) to `,
      statement: 'We will ',
    },
    {
      cue: 'declared',
      pattern: pattern`\b(?:the |our |my |final )+(?:decision|call|consensus|plan) is not to `,
      statement: 'We will not ',
    },
    {
      cue: 'declared',
      pattern: pattern`\b(?:(?:the |our |my |final )+(?:decision|verdict|consensus|conclusion) is(?: that|[,:])?|(?:(?:the )?decision(?: made)?|(?:let's )?make it official|bottom line|final (?:call|answer)|new plan|change of plans?|resolved|for the record, the decision)[:,]
      |(?:(?:it's(?: been)?|it is|it has been|that's|we're(?: all)?|we are(?: all)?) (?:decided|agreed|aligned|in agreement|settled|resolved|final|official)(?:,? then)?(?: that|[:,]| [-—])|(?<=^|, )(?:decided|agreed|settled|done)(?: then)?[:,])) (?=\S+ \S+ \S)(?!let's|i\b|and|but|thanks)`,
      statement: '',
    },
    {
      cue: 'declared',
      pattern: pattern`\b${GROUP}(?:'ve| have| has)?${ADVERBS} (?:decided|agreed|chose|chosen|voted|settled on|opted|resolved|approved|concluded|made the (?:call|decision)|ruled out)(?= \S)(?! (?:on |to )?(?:is|was|were)\b)`,
      statement: '$&',
    },
    {
      cue: 'declared',
      pattern: pattern`^(?:.*, )?((?:[\w'-]+ ){1,7}(?:is|are|has been|have been|stands?)(?: now| hereby| officially)? (?:approved|adopted|appointed|rejected|ratified|carried|signed off|cancell?ed|postponed|off the table|a go|a no-go|out of scope)\b)`,
      statement: '$1',
    },
    {
      cue: 'declared',
      pattern: pattern`\b(?:i'm|i am|we're|we are) (?:approving (?=the|your|it|th)|making the call|signing off on|green-?lighting)|\bi approve\b`,
      statement: '$&',
    },
    {
      cue: 'declared',
      pattern: pattern`\bwe\b.*\band (?:we've |have )?(?=(?:decided|agreed|chose|settled on|voted) (?:to|not|on|that|against|the)\b)`,
      statement: 'We ',
    },
    {
      cue: 'chosen',
      pattern: pattern`^(?:.*, )?((?:[\w'$-]+ ){1,4})it is(?:,? then)?$`,
      statement: 'We will go with $1',
    },
    { cue: 'chosen', pattern: pattern`\blet's${ADVERBS} (?=${PICK})`, statement: 'We will ' },
    {
      cue: 'chosen',
      pattern: pattern`\b(?<!think )(?:${WE_WILL}|we(?:'re| are)${ADVERBS}|we(?! \w+ing))(?: not)? (?=${PICK})`,
      statement: '$&',
    },
    {
      cue: 'chosen',
      pattern: pattern`^(?:sounds|looks) like (?:it's )?([^,]{2,40}), then$`,
      statement: 'We will go with $1',
    },
    { cue: 'declared', pattern: pattern`^([^,]{6,60}), approved$`, statement: 'Approved: $1' },
    {
      cue: 'rule',
      pattern: pattern`^.*?\b(?:from now on|going forward(?<=^.{0,25})|(?:as of|starting) (?:today|now|next \w+|\w+day)(?=,)|from (?:today|here) on|effective (?:immediately|today|\w+day)|the (?:new )?(?:rule|policy) is)\b`,
      statement: '$&',
    },
    {
      cue: 'proposal',
      pattern: pattern`\b(?:i(?:'d| would)?${ADVERBS} (?:propose|suggest|recommend|move|vote|say)(?: that)?,? we(?: should)?|(?:my|the) (?:proposal|suggestion|recommendation|vote) (?:is|would be) (?:to|that we)|i (?:move|propose|vote) to|motion to
      |i${ADVERBS} (?:think|believe|feel|reckon)(?: that)? we(?:${ADVERBS} (?:should|ought to|(?=go |keep |drop )))|i think it's (?:best|better) (?:to|if we)|^we should(?! (?:have|be)\b))${ADVERBS}(?: |(?<= ))`,
      statement: 'We will ',
    },
    {
      cue: 'proposal',
      pattern: pattern`\b(?:i(?:'d| would)? (?:propose|suggest|recommend|vote for|go with|go for)|my (?:vote|recommendation) is(?: for)?) (?!that|you)`,
      statement: 'We will go with ',
    },
    {
      cue: 'query',
      pattern: pattern`\b(?:(?:shall|should|can|could|why don't) we(?: all)?(?: agree to)?|how about we|why not|any objections? (?:to|if we)(?= \w+(?<!ing) )|are we(?: all)? (?:agreed|okay|ok|happy|good) to)${ADVERBS} `,
      statement: 'We will ',
    },
    { cue: 'query', pattern: pattern`\bare we (?=${PICK})`, statement: 'We are ' },
    {
      cue: 'query',
      pattern: pattern`\b(?:(?:can|do) we(?: all)? agree(?: that)?|are we(?: all)? agreed(?: that)?),? (?=\S+ \S)`,
      statement: '',
    },
    {
      cue: 'idea',
      pattern: pattern`\b(?:what if we|(?:maybe )?we could|maybe we (?:should|can))${ADVERBS} `,
      statement: 'We will ',
    },
    { cue: 'idea', pattern: pattern`\b(?:how|what) about (?=an? |\w+ing )`, statement: 'We will go with ' },
    { cue: 'lets', pattern: pattern`\blet's${ADVERBS} `, statement: 'We will ' },
    {
      cue: 'will',
      pattern: pattern`\b(?:${WE_WILL}|we won't|we(?:'re| are) not (?:going to|gonna)) `,
      statement: '$&',
    },
    {
      cue: 'doing',
      pattern: pattern`\bwe(?:'re| are)${ADVERBS}(?: not| no longer)? (?=(?!going|continuing|wanting|needing|missing|talking|looking|trying|getting|saying|thinking|seeing|waiting|running|working|having|hoping)\w+ing\b)|(?<=^|, )we (?=(?:${CHOOSE})(?<!ing|\bus|\bdo) )`,
      statement: '$&',
    },
    {
      cue: 'want',
      pattern: pattern`\bwe(?:'d|'ve)?${ADVERBS} (?:(?:don't|do not) )?(?:want|wanna|need|should|shouldn't|must|have to|got to|can't)\b(?! have \w+(?:ed|ght|en)\b)`,
      statement: '$&',
    },
    {
      cue: 'shall',
      pattern: pattern`^(?!(?:i|you|there|that|is|what|if)\b).*\b(?:(?:should|must|will|won't|'ll|(?:has|have|needs?|going|got) to|gonna)(?: not| only| also| just)? (?:be|have)|stays|moves to|slips to|goes (?:in|out|ahead))\b`,
      statement: '$&',
    },
  ],
  restate: (statement) =>
    statement
      .replace(/^We will go with (?=\w+ing (?:the|an?|our|it|them|to)\b)/, 'We will ')
      .replace(
        /^We will (\w+(?:ing|ed)|sent|made|gave|took|had|did|went|kept|built|ran)\b/,
        (whole, verb) => `We will ${englishVerbOf(verb) ?? whole.slice(8)}`,
      )
      .replace(/^we'll\b/i, 'We will')
      .replace(/\bgonna\b/g, 'going to')
      .replace(/\bwanna\b/g, 'want to')
      .replace(/(?:, and|;) (?:i'll|i will|can you)\b.*/i, ''),
  subject: pattern`^(we\S* (?:(?:will|are|not|going to|won't|decided|agreed|have|to) )*)(.*)`,
  standIn: pattern`^(?:we|i)\S*(?: (?:will|are|not|going to|just|all|have|decided|agreed|to|on))*(?: [a-z]+(?: (?:with|for|ahead|on|to)){0,2})?(?: (?:it|that|this|them|those|so)(?: (?:one|in|out|way|option|plan|approach))?)?(?:,? (?:then|now|instead|for now))?$|^(?:that|it|this) (?:is|has been) \w+$`,
  closer: pattern`\b(?:(?:that's|it's|that is|it is|so|then|we're(?: all)?|all) (?:settled|decided|final|agreed|approved|a (?:deal|decision|go|yes)|the (?:plan|decision|call)|what we'll do|locked)|that settles it|(?:that's|it's) unanimous|not up for (?:discussion|debate)|we have (?:a (?:decision|deal|plan|winner)|(?:an )?agreement|consensus)(?=\W*$)|that's my (?:call|decision)|decision made
    |(?:motion|it|that|resolution) (?:is )?(?:carries|carried|passes|passed)|carried unanimously|so (?:ordered|resolved)|(?:let's|we'll|we will) (?:do|go with|go for|adopt|try|go ahead with|run with|lock) (?:it|that|this)(?: in| one| that way| this way)?(?=\W*$|,| then))\b
    |(?<=\w+ \w+), agreed\W*$|(?:^|[,.] )(?:decided|settled|approved|carried|sold)\W*$`,
  choosing: pattern`^(?:we|i)\S*(?: (?:will|are|not|be|going to|gonna|just|also|only|won't|no longer))* (?:${CHOOSE}|${PICK}|do(?! (?:an?|some|our|what|the same|it|that|this)\b)|make (?=it|the|that))\b`,
  procedural: pattern`^we\S*(?: (?:will|are|not|going to|gonna|just|now|first|also|then|have to|need to|must|should|can|probably|quickly))* (?:(?:start|begin|finish|end|continue)(?:ing)?(?: (?:with|by|off|there|here|to|the meeting)\b|\W*$)
      |mov(?:e|ing) (?:on|along|to the next)|(?:see|say|hear|talk|discuss|chat|look|think|decide|know|find out|figure|wait|hope|assume|suppose|imagine|face|be(?! \w+ing)|have (?:\w+ed|seen|made|been)|want|regret|proceed to|return|need|recap|review|revisit|regroup|reconvene|meet|wrap|dive|jump|kick|turn to|circle|touch|park|table|check|ask|welcome|thank|call it a|come|get|catch|cross|sleep|worry|remember|calculate)(?:ing)?\b
      |(?:walk|run) through|get (?:going|started)|go (?:a?round|through|over|back|on|to|into|now)|take (?:a (?:look|break|vote|minute|moment)|(?:that|this|it) offline|questions)|have a (?:look|think)|keep (?:it|this) (?:short|brief|quick)|keep (?:going|moving|an eye|that in mind|that open)
      |(?:leave|stop|pick) (?:it|that|this|things) (?:there|here|for|open|up|until)|do (?:a (?:quick )?)?(?:round|intro|update|recap)|give (?:it|them|people|everyone) a (?:minute|moment|few))
    |\b(?:previous|last) meeting\b|\b(?:for|to|have) (?:(?:(?:an?|the) \w* ?)?lunch(?: break)?|a break|coffee|(?:\w+ ){0,2}presentations?)\W*(?:then|now)?$|\bgo (?:for|to) .* meeting$|\bwith whatever\b|^we will (?:up|on|the|an?|we|i|it|that)\b|\bagreed? to disagree\b|^the motion\b|\bare adjourned\b`,
  undecided: pattern`(?:n't|\bnot|\bnever|\bcannot|\byet to|\bneeds? to|\bha(?:ve|s) to|\bshould|\bto be)(?: (?:yet|been|really|just|going to|gonna|need to|have to|think we can|able to|ready to))* (?:(?:decid|agree|settl)(?:e|e?d|ing)?\b(?! not)|(?:mak(?:e|ing)|made|tak(?:e|ing)|have|reach(?:ed)?)(?: \w+){0,2} (?:decisions?|consensus|agreement)\b)
    |\bno (?:\w+ )?(?:decision|consensus|agreement)\b|\b(?:will|'ll|can|let's)(?: \w+)? (?:decide|(?:make|take) (?:an?|the|that|this)(?: \w+)? decision)\b.*\b(?:next|later|tomorrow|async\w*|offline|in \w+ weeks|on \w+day)\b|\bwhether or not\b|\bcome to (?:some|a few) decisions\b|\bto (?:make|take) (?:a|the) decision\b`,
  proviso: pattern`\b(?:unless|(?<!even |see |check |ask )if|provided|as long as|assuming|subject to|depending on)\b`,
  unsettled: pattern`^when\b|\bonce\b|\bskip\b|\b(?:defer\w*|revisit|come back to|park|table|async\w*|offline|next (?:call|meeting|time)|tentative\w*|likely|probably|could|(?<=(?:we|i|it|that) )would(?! (?:just )?say)|i (?:prefer|feel|want|agree|support|propose|suggest)|my (?:opinion|feeling|view|proposal|vote)|(?<!(?:sounds|seems) like .*)(?:we|i) should(?! be (?:proceeding|going))|(?:says|said|saying) that|(?:decided|agreed)\b.*\b(?:during|at the)|(?:already|had|before, and we) (?:decided|agreed|made))\b`,
  decisive: pattern`(?:^|, |\b(?:that|think|guess|say|like|then|now|case|recap|summari[sz]e|so|and) )(?:we(?:'ve| have)?${ADVERBS} (?:decided|agreed|chose)|we(?:'re| are)(?: all)? (?:agreed|in agreement)
    |we (?:just |can just )?make (?:that|the|this) decision|(?:the |our )?(?:\w+ )?(?:decision|intention|consensus|agreement|conclusion)s?(?: \w+)? (?:is|are) (?:to|that|we|not)\b|no (?:objections?|pushback|opposition|concerns)|we can (?:all )?agree
    |(?:it )?(?:sounds|seems|looks)(?: like| that)? (?:everyone|everybody|we(?:'re| are)? all|there's (?:\w+ )?(?:consensus|agreement))
    |(?:let's(?: try to)?|${WE_WILL}|we won't|we're not (?:going to|gonna))${ADVERBS}(?: not)? (?:be (?=proceeding|going))?(?:${PICK}|${SETTLE}(?! \w+ing\b)|(?<=not |won't )(?:do|have)\b)|we (?:can )?(?:just )?${PICK})`,
  settling: pattern`\b(?:${PICK}|${SETTLE}|(?:optional|mandatory|requirement|default|as (?:it )?is|for now|scope|the (?:plan|intention|target) is)\b)`,
  assent: pattern`\b(?:objections?|oppos\w+|against|thumbs up|in favou?r|agree\w*|consensus|decision|decide|sounds (?:good|reasonable)|makes sense|fine with|strong (?:opinions?|feelings?))\b`,
  concluding: pattern`^(?:okay|ok|alright|all right|right|so|then|fine|good|great|perfect|agreed|done|in that case|fair enough|yes|no)\b|\bthen\W*$`,
  earlier: pattern`\b(?:last \w+(?=, we)|last (?:week|month|year|time|meeting|call|quarter|sprint|\w+day)|yesterday|previous(?:ly)?|originally|back in|(?:weeks|months|years) ago|at the time|(?:the|our) minutes)\b`,
  because: pattern`,? (?:because|since(?= (?:it|we|they|the|that|there|nobody|\w+ (?:is|are|has|have))\b)|'cause|given that|so that(?= (?:we|it|they|the|people|you|\w+s) ))(?! of) |, (?:as(?= it| we| they| the)|given) |,? (?=because of )|^(?:because|that way,?|the reason is(?: that)?) `,
  reversal: pattern`\b(?:scrap|scratch|forget (?:that|the|what|about)|never mind|change of plans?|changed? (?:my|our) minds?|on second thoughts?|take (?:that|it) back|revers(?:e|ed|ing)|overrul\w+|undo|instead|after all|actually,|that changes|no longer|switch(?:ing)? (?:back|to)|go(?:ing)? back to|in that case|not\b.* anymore)`,
  retraction: pattern`\b(?:scrap|scratch|forget (?:that|what)|never mind|change of plans?|changed? (?:my|our) minds?|second thoughts?|take (?:that|it) back|revers(?:e|ing)|that changes|after all|instead(?! of))\b`,
  negation: pattern`\b(?:not|never|no longer|against|drop(?:ping)?|cancel(?:l?ing|l?ed)?|scrap(?:ping)?)\b|n't\b`,
  ideas: [
    [
      pattern`\b(?:(?:one|an|another|my|the other) (?:idea|option|thought|possibility|suggestion|alternative) (?:is|would be|might be|could be)|what if (?:we|you|the|there)|how about (?!you\b)|here's an idea|i(?:'d| would)? (?:suggest|propose|recommend))`,
      0.85,
    ],
    [
      pattern`\b(?:(?:maybe|perhaps) we (?:could|should|can)|why don't we|what about (?:an? |\w+ing )|it (?:would|might|could) be (?:nice|good|great|cool|useful|worth|interesting)|it'd be (?:nice|good|great|cool)|(?:might|may) be worth|have (?:we|you) (?:considered|thought about)|i wonder if we)`,
      0.75,
    ],
    [
      pattern`\b(?:we|you) could(?: also| even| always| maybe)? (?!not\b|be\b|see\b|say\b|argue\b|get back\b|have (?:had|been|done)\b)|\bwe (?:might want to|should (?:consider|(?:probably |maybe )?think about))|\bi think we should`,
      0.66,
    ],
  ],
};
