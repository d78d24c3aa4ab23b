import { pattern, wordSet } from '@gistree/core/language';
import type { TalkCues } from '../cues.ts';
import seams from './seam-weights.json' with { type: 'json' };
import wording from './wording-weights.json' with { type: 'json' };

const WHICH_KIND = wordSet('a the this that what which some any same every one different other another these those of');
/** What may come before the substance of a reply. */
const OPENING =
  '^(?:(?:oh|ah|well|so|and|then|okay|ok|alright|all right|right|yeah|yes|yep|good|great|fine|i think|hmm)[,.!]? )*';

export const talk: TalkCues = {
  seams,
  wording,
  leadIns: wordSet('and but so then or okay ok kay alright yeah oh anyway basically actually'),
  asides: new Map([
    ['you know', wordSet("do did don't as if would let lets than that what once when because")],
    ['y know', new Set()],
    ['i mean', wordSet('what do that')],
    ['sort of', WHICH_KIND],
    ['kind of', WHICH_KIND],
  ]),
  padding: wordSet('basically actually essentially obviously yeah right well'),
  cannotEnd: wordSet(`the a an our my your their its and or but because if whether of to for with from at into than as
    i we we're we'll we've i'm i'll i've it's that's there's they're very`),
  leaning: wordSet('which whether until unless of than'),
  subordinators: wordSet('if when because although though while whereas unless since until which where once whether'),
  tail: pattern`(?:,? (?:or whatever|or something(?: like that)?|and stuff(?: like that)?|and so on|and but|and|but|or|(?:and |so )?yeah|so,? okay|(?<!\b(?:do|did|does|doing|done|think|thought|hope|so|or|if|say|said|guess|not|is|be|more|less|even) )so|et ?cetera|(?<!(?:what|that|as|than|how) )i (?:think|guess|suppose)|(?:and )?(?:i think )?because)
    |, (?:right|okay|ok|yeah|yes|no|so|well|really|though|then|anyway|actually|please|too|i think|i guess|i suppose|i don't know
      |by the way|(?:would|will|could) you|(?:is|are|was|do|does|did|would|wo|ca)(?:n't)? (?:it|we|you|they|there)))+$`,
  preface: pattern`^(?:(?:(?:also|now|obviously|essentially|again|moreover|in fact|by the way|apart from that|other than that|that said|with that said|for me|honestly|of course|however|excitingly|interestingly|(?:just )?(?:at a )?high level|just as an? (?:\w+ ){0,2}(?:comment|note|aside)),
      |(?:hey|hi|hello),? (?:everyone|everybody|all|guys|folks),?
      |also(?= (?:we|i|on|for|in|the)\b)|obviously|essentially|as (?:i|we) (?:mentioned|said|discussed)(?: before| earlier)?,|so,|and,?|but,?|yeah,|(?:i think|i guess),?(?= i (?:think|feel|guess)\b)
      |i mean,?|i would say,|(?:very )?importantly,|overall,|in general,|strictly speaking,|once again,|specifically,|just (?:one|a) (?:point|thing) to (?:note|mention) is(?: that)?,?|one (?:thing|point) to (?:note|mention) is(?: that)?,?|the tl;?dr is(?: that)?,?
      |i(?: just| also| did)* (?:want(?:ed)? to|wanna|(?:would like|'d like) to)(?: just| also| quickly)* (?:say|mention|highlight|add|announce|note|point out|remind (?:people|everyone))(?: that,?|,)
      |(?:just )?(?:as )?a (?:quick )?(?:reminder|heads up)(?: that,?|,)|just to (?:summari[sz]e|recap|clarify),?(?! (?:the|what|that|this)\b)|the (?:thing|point) is(?: that,?|,)|i(?: would|'d) (?:just |also )?(?:say|add) that,?) )+(?=\S+ \S+ \S)`,
  spoken: [
    [/\b([Gg])onna\b/g, '$1oing to'],
    [/\b([Ww])anna\b/g, '$1ant to'],
    [
      / like(?<=\b(?:to|be|is|was|can|could|will|should|of|for|with|have) like)(?= (?:make|move|do|get|have|go|use|add|put|try|see|keep|start)\b)/g,
      '',
    ],
    [/(?<=[^,]) (?:basically|essentially|actually|kinda|literally)(?= \w)/g, ''],
    [/, I (?:think|guess|mean|believe|would say),(?= (?:should|would|will|is|are|was|has|have|can|could)\b)/g, ''],
    [/, I (?:think|guess),?(?= )(?<=\bI think\b.{0,150}, I \w+,?)/g, ','],
  ],
  garbled: pattern`\b(?:(?:is|are|was|were) (?:is|are|was|were)|(?<!\b(?:the|a|of|free) )(?:will|would|might|should|could|must|can) (?:that|the|an?|to|of|one|is|are|was|\w+ing(?<!bring|ping|ring|sing))(?! \w+ (?:be|have)\b)
      |(?:of|with|from|the|an|into) (?:and|or|but|so|because|i|we|is|are|of|with|for|on|between)|to (?:and|but|so|because|i|we|of|with)|(?:the|an|our|my|their) (?:the|an?|our|this|that|it|to|in)
      |(?:so|but|and|or) (?:but|or)|i think (?:and|but|or|so \w)|(?:i|we) (?:as|of|the|an?|in|on|to|that)|(?:it's|that's|there's|we're|i'm) (?:is|are|was|it's|we|i))\b(?![-'])
    |\b(i|we|you|it|they)(?:'\w+)?(?: (?:also|just|will|can|could|should|would|have|still|do|are|am))*,(?: or)? \1\b|\b(\w+ \w+) (?:\S+ ){0,3}\2\b(?<!\b(?:as well|of the|in the|to the))|,? or (?:i|we)(?:'ll| will| can)\b|…
    |\b(?:is|was|would be) (?:(?!(?:that|which|who|what|wh\w+|how|because|if|and|but|or|so|as|than|since|once|until|think|there)\b)[\w'-]+ ){1,9}(?:is|would be|should be)\b
    |\b(?:that (?:will|would|can)|(?:but|and|so) \w+ly|(?:is|was) (?:maybe|just that)|an? (?:very|more|really) \w+)\W*$|\bi we\b|\ba another\b|\bsome someone\b|\b(?:be|is|was) well,|^(?:this|that|\w+s, that),`,
  narration: pattern`\b(?:(?:i|we)(?:'d|'ll|'m|'re| am| are| will| would| won't| can| could| should)?(?: (?:just|also|only|now|first|quickly|briefly|really|then|not|be))*(?: (?:want(?:ed)? to|wanna|like to|love to|going to|gonna))?(?: (?:just|also|quickly|briefly|be))*
      \x20(?:discuss|circle back|bring (?:\w+ )?up|mention|highlight|flag|touch on|walk|recap|explain|chat|talking|go(?:ing)? (?:into|over|through)|give (?:\w+ ){1,4}(?:update|overview|summary|intro\w*|context|background))
    |my name|i can (?:speak to|confirm that)|i'm from|next (?:thing|one|up)|today (?:will|is going)|(?:there (?:was|is)|there's|i (?:just )?(?:have|had)) (?:\w+ ){1,2}questions?|(?:i|you) (?:mentioned|said|was saying|were saying)
    |let's (?:\w+ )?(?:go (?:\w+ )?(?:to|into)|say)|we can start discussing|i (?:\w+ )?wanted to|(?:the )?next question|i asked this|(?:in|on|during|for) this call|slides?|in the chat|(?:zoom|meeting) link|(?:was|were) on (?:vacation|holiday)|any(?:body|one) else|as you can see|you can see)\b`,
  pointing: pattern`\b(?:(?:first|second|third|last|final|other|next|older|newer|this|that|another|new|old|same) ones?|(?:one|both|some|all|each|none|most|two) of (?:them|these|those)|the (?:latter|former|other|second|third)
    |(?:in|for) (?:that|this) (?:case|sense|context|regard|way|direction)|here|th[eo]se(?! days))\b|^(?:[\w']+,? ){0,4}(?:he|she|his|her|him|they|them)\b|^(?:later|however|therefore|similarly|one (?:is|was)|first is|the (?:only )?one|second(?:ly)?|third|finally|meaning|still|next,|for (?:example|instance)|besides|at that point|other things|that|this(?! (?:week|month|year|morning)))\b`,
  dangling: pattern`^(?:(?:i think|i guess|i suppose|i believe|maybe|now|also|obviously|of course|if|when),? (?:that )?)?(?:
    (?:it|they|he|she|his|her|its|their|them)\b(?! (?:is|would be|'s) \w+ (?:to|that)\b)
    |(?:that|this|these|those)(?:'\w+| (?:is|was|are|were|would|will|can|could|should|might|may|has|have|does|doesn't|one|ones|way|all|just|also|\w+s (?:a|an|the|us|that|about))\b)
    |(?:which|because|cause|'cause|cuz|otherwise|instead|like|plus|than|to|of|with|whereas|not|is|are|was|were|both|another|the other|the (?:first|second|third|same|rest)|anything|most of)\b)`,
  pointers: wordSet("it it's it'll they they're them that this these those that's he she him here ones"),
  personal: pattern`\b(?:i|me|my|mine|myself|we|us|our|ours|you|your|yours|let's)\b`,
  listeners: wordSet("you your you're you'll you'd you've"),
  smallTalk: pattern`\b(?:thanks|thank you|good (?:morning|afternoon|evening)|welcome|sorry|apologies|hear me|on mute|my screen
    |next slide|i don't know|i'm not (?:\w+ )?sure|(?:i|we)(?: just)?(?:'ll| will| want to| wanna|'d like to|'m going to|'m gonna) (?:just )?(?:ask|start|say|show|talk|tell|present|go)
    |talk(?:ing)? about|agenda|presentations?|(?:a|the|this|last|next) meeting|(?:my|your|the) question
    |i'm \w+ and i'm|am i starting|go ahead|mr\.? ?chair|madam chair|has the floor|have the floor|honourable (?:member|minister)|can i (?:just )?ask)\b`,
  chairing: pattern`\b(?:wrap (?:it |this |things )?up|(?:wrap|end|close|keep|start|of) (?:up )?(?:the|this) (?:call|meeting)|call it a day|(?:shift|switch)(?:ing)? gears|keep going\W*$|jump (?:\w+ )?into|get started|kick (?:it |things |us )?off\W*$|mov(?:e|ing) on\b|move forward with the (?:next|second)|keep moving|next (?:agenda|topic|item|point|section|slide)|on the agenda\b(?! (?:again|for))
    |(?:go|jump|move|dive|get)(?: \w+)? (?:in)?to the (?:next|breakouts?)|(?:go|start|continue|begin) (?:for|to|with)(?: \w+){1,4} updates?|fill(?:ing)? in for|proceed (?:with|to) (?:mrs?|ms|dr)|(?:split|shar)\w* my time|(?:give|leave) (?:the|a) floor|see you|say (?:good)?bye|today,? (?:we|i) (?:will|can)|i (?:want|wanted|'d like) to (?:share|say|mention))`,
  agenda: pattern`\b(?:agenda|topics?|items?|next|mov(?:e|ing) on|(?:start|begin) with|updates?|discuss\w*|talk\w* about|present\w*|overview|propos\w+)\b`,
  progress: pattern`\b(?:(?:we|i)(?:'ve| have)?(?: also| just)? (?:been \w+ing|(?!need|agreed|decided)\w+ed)|(?:we're|we are|i'm|i am)(?: also| still| currently)? (?!going)\w+ing|(?:our|my) side)\b`,
  furniture: wordSet(
    `call calls chat link links screen change changes updates folks comments feedback thumbs context status version
    audio recording stream channel thread room rooms zoom`,
  ),
  times: wordSet(`today tomorrow week weeks month months monday tuesday wednesday thursday friday january february march
    april june july august september october november december deadline`),
  slight:
    wordSet(`same different simple real particular multiple specific actual whole entire big bigger good better best
    great bad previous current main original recent certain similar separate various additional extra little small quick
    important interesting possible potential nice own short brief exact general normal latest new coming upcoming`),
  anecdotal: pattern`\b(?:you|your|my|i(?! (?:think|believe|propose|suggest|found)))\b`,
  hedge: pattern`\b(?:maybe|perhaps|might|possibly|i guess|i suppose|not sure|don't know|dunno|ever|at some point|some ?day|one day|eventually
    |hopefully|or something|or whatever|if i (?:have|get|find) (?:the )?(?:time|a chance)|no promises|in theory|ideally)\b`,
  unreal: pattern`\b(?:if (?:\w+ )ever \w+,|if|unless|whether(?: or not)?|when|until|before|once|said|told (?:\w+)|promised|thought|doubt|wish|hope|suppose|imagine|assuming|(?<!(?:should|to|must|can) )say
    |(?:don't|do not|didn't) (?:think|know|say|mean)|not sure|not saying|what|how|where|why|which|who|have|has|haven't|did|didn't|do|should|could|would|things?|or)
    (?: that)? $`,
  doubt: pattern`\b(?:if|whether|unless|in case|assuming|depend(?:s|ing)|otherwise|maybe|perhaps|might|possibly|hopefully|not sure|don't know|i can(?:no|')t|at some point|or something|let's (?:just )?(?:say|assume)|for (?:example|instance))\b|…|\b(?:so that|and see)\W*$`,
  condition: pattern`\b(?:if|whether|unless|in case|whenever|when|otherwise)\b`,
  agrees: pattern`${OPENING}(?:agreed|(?:i|we)(?: all| totally| completely)? agree|(?:that |this )?(?:sounds|seems) (?:good|great|fine|right|fair|sensible|reasonable|like a plan|perfect)
    |(?:that )?works\b|(?:that )?makes sense|(?:that's |i'm )?(?:fine|good|okay|ok|happy) (?:by|with) (?:me|us|that)|i'm (?:on board|in\b|for (?:it|that)|in favou?r|sold|convinced)
    |(?:that's a )?(?:good|great) (?:idea|plan|call)|i (?:like|love|support|second) (?:that|it|this)|second(?:ed)?[.!]|no objections?|none from me|deal\b|do it\b
    |let's\b(?: do (?:it|that)| go| try|[.!])|(?:yes|yeah),? (?:please|definitely|let's)|definitely|absolutely|same here|me too|\+1|all for it|go for it|approved|fair enough|i can live with)
    |\b(?:works for (?:me|us)|i'm on board|(?<!n't |not )i agree|i(?:'ll)? second that|fine by me|i'm (?:fine|happy|okay) with that)\b|, (?:i'm in|agreed|sounds good|makes sense)\W*$`,
  accepts: pattern`${OPENING}(?:sure\b|will do|can do|on it\b|i'm on it|got it|no (?:problem|worries|bother)|you may|you bet|roger|of course|certainly|absolutely|definitely|happy to|gladly
    |not at all|consider it done|you got it|understood|noted|sounds good|leave it (?:with|to) me|done[.!]|yes\b|yep\b|yup\b|i (?:can|will)\b(?!'t| not)|i'll\b|that's fine)`,
  nods: pattern`^(?:(?:oh|well)[, ]+)?(?:yeah|yes|yep|yup|okay|ok|'kay|alright|all right|right|sure|good|great|fine|perfect|cool|exactly|true)\b`,
  objects: pattern`${OPENING}(?:no\b(?! (?:problem|worries|bother|objection|complaints|issue))|nope|nah|not (?:really|yet|now|this|until|sure|today)|but\b|(?:i|we) (?:can't|cannot|won't|disagree|doubt|tried)
    |i don't (?:think|agree|know|like|have)|i'm (?:not|afraid|against|swamped)|i'd rather|i'd prefer|sorry|unfortunately|hang on|hold on|wait\b|let's not|maybe\b|possibly|that (?:won't|wouldn't|doesn't)
    |that's (?:too|not)|(?:it|that) depends)`,
};
