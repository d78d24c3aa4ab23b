import { englishVerbOf, isEnglishVerb, pattern, wordSet } from '@gistree/core/language';
import type { TaskCues } from '../cues.ts';

const ADVERBS = '(?: (?:also|just|still|then|now|really|definitely|probably|actually|certainly|all|both|two|guys))*';
const GOING = '(?:going to|gonna)';
const PADDING = pattern`^(?:(?:also|just|then|now|first|please|kindly|maybe|perhaps|probably|definitely|certainly|actually|quickly|really|personally|still|basically
  |happily|gladly|(?:hoping|aiming|planning) to|aim to|both|all|go ahead and|go and|try (?:to|and)|make sure (?:to|i|we|you)|be sure to|have to|need to|be able to|remember to),? )+`;
const NOT_A_DEED = pattern`^(?:\w+ (?:i|we|if)(?<!(?:check|ask|confirm|test) if)|not|never|be|been|have|has|had|need|want|like|love|hate|see|know|think(?! about| through| of)|hope|guess|bet|admit|believe|imagine
  |suppose|assume|agree|disagree|understand|remember|recall|notice|feel|hear|miss|survive|live|lose|forget|die|mean|seem|become|wait|receive|end up|find that
  |get (?:there|used|lost|wet|an? (?:email|alert|chance|lot|bit))|find (?:it|them|this) (?:on|in|at|under)|try not|don't|regret|always|only|ever|no|appreciate|expect|say|continue|keep (?:(?:that|it|this) in mind|my fingers|you posted)|wish|worry|enjoy|care|learn all|share (?:the|your|that) (?:concern|view)|get (?:\w+ ){0,3}instructions|\w+(?: to)? (?:is|was|are|were|will)|go home|\w+ (?:that|this) (?:might|would|could))\b`;
/** Idioms in which "have" or "be" is something to do. */
const DEEDS: [RegExp, string][] = [
  [/^(?:get|have) (?=.* from me\b)/i, 'send '],
  [/^(?:need|want) (?=(?:the|an?|those|that|your) .*\b(?:from you|by|within)\b)/i, 'provide '],
  [/^leave (?=.* with you)/i, 'take care of '],
  [/^have (?=a (?:look|go|word|think|chat))/i, 'have '],
  [/^have (?=.*\b(?:ready|done|finished|fixed|up|out|over|sent|written|drafted|merged|updated)\b)/i, 'get '],
  [
    /^have (?=(?:the|an?|it|that|those|them|my|something)\b.*\b(?:by|to you|for you|tomorrow|today|in the next|on \w+day)\b)/i,
    'deliver ',
  ],
  [/^(?:be )?(?:responsible for|in charge of) (?=\w+ing )/i, ''],
  [/^(?:be )?(?:responsible for|in charge of|the owner (?:of|for))/i, 'take charge of'],
];

function instruction(text: string): string | null {
  const plain = text.replace(PADDING, '');
  const deed = DEEDS.find(([idiom]) => idiom.test(plain));
  if (deed?.[1]) return plain.replace(...deed).replace(/ (?:from (?:me|us|you)|(?:for|to|with) you)\b/, '');
  const order = (deed ? plain.replace(...deed) : plain).replace(
    /^(?:be )?(?:just |also )?(\w+ing)\b/i,
    (whole, verb) => englishVerbOf(verb.toLowerCase()) ?? whole,
  );
  const verb = /^[a-z-]+/i.exec(order)?.[0].toLowerCase() ?? '';
  return NOT_A_DEED.test(order) || !englishVerbOf(verb) ? null : order;
}

export const tasks: TaskCues = {
  hint: pattern`'ll|'m |'re |'s go|:|\b(?:will|shall|can|could|would|should|must|to\b|gonna|gotta|let|please|mind|sure|wanna|need|want|better|who|why|about you|owns|takes|handles|action|steps|is \w+ing|is in|is resp|am |are |you take)`,
  openers: {
    promise: pattern`\byou'll (?=(?:get|have) .* from me\b)|\bi(?: and \w+)?(?:'ll| will| shall|(?:'m| am)${ADVERBS} (?:${GOING}|planning to)| (?:plan|promise|intend|commit) to) `,
    offer: pattern`\b(?:i${ADVERBS} can|(?:i'm |i am |i'd be |i would be |^)(?:happy|glad) to|i volunteer to|why don't i|i don't mind|(?:want|would you like) me to|would it help if i|shall i) `,
    arranged: pattern`\b(?:i(?:'m| am)${ADVERBS}(?= (?!going to)\w+ing\b)|i (?:want|hope|aim|expect) to|i could) `,
    intent: pattern`\b(?:let me|i'd better) `,
    duty: pattern`\bi(?:${ADVERBS} (?:need to|have to|must|should)|(?:'ve|'ve still| have) got to| gotta|'m supposed to) `,
    request: pattern`\b(?:(?:can|could|would|will) (?:you|someone|somebody|everyone|one of you)${ADVERBS}(?: mind| be able to| be willing to)?|are you (?:able|okay|ok|happy) to
      |(?:do you think|any chance|if|wonder if|something) you (?:could|can)|do you (?:want to|wanna|mind)|(?:i|we)(?:'d| would|'ll)?${ADVERBS} (?:like|need|want|ask) (?:you|everyone|(?:each|all|both) of you)${ADVERBS} to|can i (?:ask|get) you to|how about you|why don't you|(?:can|may) i(?= leave .* with you)|i(?:'ll)?(?= (?:need|want) (?:the|an?|those|your) .* (?:from you|by \w+|within the))
      |please,?|make sure (?:that )?you|(?:don't forget|remember|be sure) to) `,
    order: pattern`\b(?:you${ADVERBS}(?:'ll| will|(?:'re| are)${ADVERBS} (?:${GOING}|supposed to)|(?:'re| are)(?= \w+ing\b| in charge| responsible))|(?<=\w, )you(?= (?:take|handle|own|do|get) (?:the|that|this))|for you,?(?: \w+,?)? to) `,
    advice: pattern`\byou${ADVERBS} (?:need to|have to|should|must|can) `,
    named: pattern`\b(?:(?<=[a-z] )(?<!\b(?:i|we|you|it|that|this|there|they|which|what|who) )
      (?:will|(?:is|are)${ADVERBS} ${GOING}|(?:has |have )?(?:agreed|offered|volunteered) to|(?:needs|has) to|should|can|is(?= \w+ing\b| in charge| responsible))(?! (?:probably|likely|surely))[ ]
      |(?<!\b(?:it|that|this|there|what|who|he|she|i|we|you|they))'(?:s ${GOING}|ll)[ ]|(?=(?:owns|takes|handles) )|to (?<=(?:^|[:;,] |, and |\b(?:ask|asked|like|want|for) )(?:the )?(?:[a-z]+ ){1,3}to ))`,
    label: pattern`\b(?:action(?: items?| points?)?|to-?do|next steps?|follow-up|homework)(?: (?:for|on) [a-z]+)?(?::| is to|,) `,
    wanted: pattern`\b(?:(?:someone|somebody|one of us)${ADVERBS} (?:needs to|has to|should|must|will have to)|(?:we|i) need (?:someone|somebody|a volunteer) to|who(?: can| will| wants to| could|'s ${GOING}| is ${GOING}|'s(?= \w+ing\b))) `,
    need: pattern`\bwe(?:${ADVERBS} (?:need to|have to|should|must|ought to)|(?:'ve| have) got to|'re supposed to) `,
    plan: pattern`\b(?:we(?:'ll| will|(?:'re| are) ${GOING})|let's) `,
  },
  isOrder: ([first, second], isAddressed) =>
    first !== undefined &&
    !first.mark &&
    isEnglishVerb(first.lower) &&
    (isAddressed
      ? second?.kind !== 'auxiliary'
      : /^(?:determiner|pronoun)$/.test(second?.kind ?? '') ||
        /^(?:it|up|out|into|with|sure|[A-Z]\w+)$/.test(second?.bare ?? '')),
  instruction,
  speechAct: pattern`^(?:(?:start|begin|kick (?:us |things )?off|finish|end|close|open)(?: (?:with|by|off|there|here|us|the meeting)\b|\W*$)|(?:tell|show|give) (?:you|us|me)\b(?!.*\b(?:by|tomorrow|access|a call|an update on \w+day)\b)
    |(?:walk|take|talk|run) (?:you|us|me|everyone)(?: all)? through|go (?:first|next|last|ahead|on|back|round|around|to|with|for|through the (?:agenda|minutes))\b|(?:hand|pass|turn) (?:it |things |you )?(?:over|back)\b(?! the)
    |share (?:my|your) (?:screen|time)|(?:pull|bring) (?:it|that|this) up|pull up|keep (?:it|this|things) (?:short|brief|quick)|let (?:you|\w+) (?:all )?(?:go|speak|talk|explain|finish|take|get)\b|let (?:me|us) know if
    |call (?:this|the meeting) to|write down|ask (?:[\w-]+ ){1,5}(?:questions?|to (?:repeat|speak|answer|respond|continue))|get (?:straight|right) (?:to|in)|go through|ask me|think about (?:it|that)\W*$|(?:start|keep) talking|try again|give me (?:until|a)|pivot|(?:highlight|stress|emphasi[sz]e|reassure|assure|guarantee|shift gears|speak to (?:that|this)|call on|reiterate|declare|testify|respond|acknowledge|argue|comment|address (?:that|this|the question)|conclude|echo|quote|touch on)|(?:explain(?!.* to (?!you|us|me)\w)|repeat|recap|summari[sz]e|elaborate|clarify|interrupt|mention|note|point out|add that|add one|stop (?:there|here|you|sharing)|leave (?:it|you|that) (?:there|at|to)|come (?:back|in|on|to)|get to|get (?:started|going)|move on|jump|skip|wrap|pause|mute|unmute|speak up|introduce|remind (?:you|everyone|members)|thank|welcome|talk (?:a (?:little )?bit )?about|ask (?:you|a question|about)|answer|present (?:you|the|my)|read (?:it|this|that) out|put it this way|rephrase|take (?:that|it) as|take your word|take (?:a few |some )?questions|drop(?: off)?(?: now|\W*$)|catch you|talk to you|think\W*$|try\W*$|look at (?:this|that)|excuse|bear with|call (?:it|that) a|give it a (?:minute|sec)|make (?:it|this) quick|do my best|take a (?:seat|break|step back)|hold (?:on|that thought)|hang on|go\W*$)\b)`,
  chore: pattern`^(?!.*\b(?:after(?:wards| th(?:e|is))|later|tomorrow|next week|by \w+day|once|when)\b).*?(?:
    \b(?:post|paste|drop|put|share|send|link|write|leave|type|add|copy)(?:ing)?\b(?: \S+){0,7} (?:in|into|to|on) (?:the|our|this) (?:zoom |meeting |call )?chat\b
    |\b(?:post|paste|drop|put) (?:it|that|this|the link|a link) (?:in )?here\b|\b(?:share|sharing|present|see) (?:my|your|the) screen\b|\b(?:next|previous) slide\b|\b(?:read|post|check) (?:in )?the chat\b
    |\b(?:hand|pass|turn) (?:it |things |you |the (?:floor|mic) )?(?:over|back|off) to\b(?! (?:the|legal|finance))|\b(?:start|stop|end) (?:the )?(?:recording|stream|sharing|screen share)\b|\b(?:create|open|join) (?:the |a )?(?:\w+ )?breakout(?: rooms?\b|\W*$|,)|\bco-host\b|\bopen the floor\b|\b(?:un)?mute\b
    |\b(?:wait|give (?:it|people|them|everyone|folks))(?: for)? (?:a|another|one|\d)(?: \w+){0,2} (?:minutes?|seconds?|sec|moment)\b)`,
  objects: wordSet('it that this them those these'),
  errand: pattern`^(?:send|e-?mail|mail|write|draft|prepare|schedule|book|set (?:it |that )?up|arrange|organi[sz]e|update|share|circulate|forward|post|publish|file|submit|review|check|confirm|verify|investigate
    |look into|dig into|find out|follow up|reach out|get back|get in touch|contact|call|phone|ping|message|ask|chase|talk (?:to|with)|speak (?:to|with)|let \w+(?: \w+)? know|tell|notify|inform|brief|invite|loop|sync
    |fix|finish|finali[sz]e|complete|deliver|create|put together|pull|compile|collect|gather|document|work (?:on|out|together)|own|handle|take (?:care|charge|on|a look)|have a look|research|test|order|sign|pay|renew|cancel
    |get .* (?:done|ready|over|out|to)|open a|raise|escalate|upload|coordinate|negotiate|apply|estimate|report|run|add|remove|come up with|figure out|sort|rewrite|revise)\b`,
  standIn: pattern`^(?:(?:do|take|handle|own|grab|cover|pick|get|have|tackle|sort|manage|drive|lead|run with|take care of|take on|look into|look at|work on|get on|deliver|make|follow up on|see to|take a look at|have a look at) (?:it|that|this|those|them|both|(?:that|this) one|the action)
    (?: (?:on|up|done|ready|out|over|sorted|happen|finished|to you|for you))*|take a look|have a look|do so|do|help|try|sort out|take on|handle|pick up|turn it around)\W*$`,
  pronounObject: pattern`^[a-z-]+(?: (?:you|me|us|up|on|at|into|with))? (?:it|them|(?:that|this|those|these|one)(?=$|,| (?:one|to|up|out|over|in|on|off|with|for|by|and|too|now|today|after|before)\b))\b`,
  joint: pattern`(?:[,;:—]|,? (?:and|but|so|then|while|-)|,? and then)(?: (?:then|also|\w+day|tomorrow|today))?,? ?$`,
  aside: pattern`,? (?:because|'cause|so that|so (?:we|you|i|they|it|he|she|everyone)|since (?:it|we|i|you)|if (?:that's|that|you|it) (?:okay|ok|helps|works|like|want)|just in case|when you get a)\b|, (?:so|but|which|since|as|it|that's|i|we|no problem)\b|, and you (?:could|can)\b| or whatever\b|;| ?[—–]| - `,
  afterthought: pattern`(?:,? (?:myself|yourself|then|too|as well|please|for me|for us|for you|anyway|real quick|quickly))+$`,
  delivery: pattern`^(?:(?:it|that|they)(?:'ll| will| should| can) be|should (?:be|have)|you'll (?:have|get)|(?:i|we) need (?:it|that|them)|it (?:has|needs) to be|(?:the )?deadline|due|by|before|let's say|say|probably|ideally|expect it|give me until|is \w+day|\w+day\b|tomorrow|today|end of|first thing)\b`,
  ongoing: pattern`\b(?:be \w+ing|work(?:ing)? (?:on|together))\b`,
  now: pattern`\b(?:now|here|just|a (?:sec|second|minute|moment)|real quick)\b`,
  later: pattern`\b(?:after (?:this|the|we|lunch)|afterwards|later|offline|next (?:meeting|time|phase|stage)|in the meantime|before (?:the|we)|as soon as|asap|right away|first thing)\b`,
  everyone: pattern`\b(?:everyone|everybody|all of you|you all|each of you)\b`,
  team: pattern`\b(?:[a-z]+ (?:team|department)|legal|finance|marketing|sales|engineering|support|security|ops)$`,
  volunteer: pattern`^(?:i've got (?:it|this|that)|i got (?:it|this)|i'm on it|leave (?:it|that) (?:with|to) me|that(?:'s| is| one's) (?:on me|mine)|put (?:me down|my name on))\b`,
  takeIt: 'take it',
  followUp: (sentence) => `Follow up on this: “${sentence}”`,
  canMean: (text, phrase) => /^\S+(?: \w+)? (?:them|those|these)\b/.test(text) === /[^sui]s$/.test(phrase),
  about: (text, phrase, isPlain) =>
    isPlain && !/ one\b/.test(text)
      ? text.replace(/ (?:it|them|that|this|those|these)\b/, () => ` the ${phrase}`)
      : `${text} (re: ${phrase})`,
  withNames(text, asker) {
    const impersonal = text
      .replace(
        /^(send|email|give|get|forward|bring|show) (?:you(?: all| both| guys)?|us) (?=(?:the|an?|some|our|my|your) )/i,
        '$1 ',
      )
      .replace(/\byour (own )?/g, (_, own) => (own ? 'their own ' : 'the '));
    return asker ? impersonal.replace(/\b(?:me|(my))\b/g, (_, my) => (my ? `${asker}'s` : asker)) : impersonal;
  },
};
