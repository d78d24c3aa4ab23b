import { pattern } from '@gistree/core/language';
import type { Cues, FeelingCues, Prose, QuestionCues } from '../cues.ts';
import { choices } from './choices.ts';
import { dates } from './dates.ts';
import { talk } from './talk.ts';
import { tasks } from './tasks.ts';

const AUXILIARY =
  "(?:(?:is|are|was|were|do|does|did|has|have|would|could|should)(?:n't)?|am|can|can't|will|won't|shall|may)";

const questions: QuestionCues = {
  open: pattern`^(?:(?:now|like|well|also),? )?(?:(?:in|at|for|on|to) )?(?:(?:what|who|where|when|why|how|which)(?:'s|'re| about| else| ${AUXILIARY})|(?:what|which|how) \w+(?: \w+){0,2} ${AUXILIARY} (?:we|you|i|it|they|that|this|there|the))\b`,
  yesOrNo: pattern`^(?:(?:now|like|well|also),? )?(?:(?!do (?:it|that|this|the)\b|have (?:it|that|this|the|an?)\b)${AUXILIARY} (?:we|you|i|it|they|he|she|that|this|there|these|those|any\w*|every\w+|some(?:one|body)|the|our|your|people)\b|any(?:body|one)? (?:other |more |further )?(?:questions|thoughts|ideas|comments|else))`,
  indirect: pattern`\b(?:i(?:'m| was| am)?(?: just)? wonder(?:ing)? (?:if|whether|how|what|why|who|when)|(?:my|the|one|another) question (?:is|was)|i'd like to know|i (?:don't know|dunno) if (?:you|we))\b|, ${AUXILIARY} (?:we|you|it|they|that|there)\b|\b(?:do|did|would|are) you\b|\b(?:do|should|shall) we\b`,
  trailsOff: pattern`\bor\W*$`,
  alternatives: pattern`\bor\b`,
  tag: pattern`(?:^|, |\b(?<!(?:that|this|it|be|all|is|you|we|do|or|the|sound|look|everyone) ))(?:right|okay|ok|'kay|alright|you know|you see|see)\W*$
    |^(?:(?:sorry|pardon|what|really|oh|so|and|or|well|excuse me|yeah|yes|no)\W*)+$`,
  yesOrNoAnswer: pattern`^(?:(?:oh|well),? )?(?:yes|yeah|yep|no|nope|sure|of course|exactly|absolutely|definitely|probably|maybe|not (?:yet|really)|(?:i|we|it|they) (?:do|did|does|can|is|are|am|have|has|will)(?:n't|'t)?\W*$)`,
  stalling: pattern`\b(?:thanks|thank you|(?:good|great|fair) question|let me (?:see|think)|sorry|good (?:morning|afternoon)|honourable|go ahead|one (?:sec|second|moment))\b`,
  phatic: pattern`\b(?:hear me|see (?:my screen|the screen|this|the board)|how are you|how's it going|can you believe|who knows|guess what|you know what|know what i mean|(?:can|may) i (?:just )?(?:thank|welcome|say|remind)|all in favou?r|opposed|any objections\W*$)\b`,
  patter: pattern`\bany (?:\w+ ){0,2}(?:questions?|comments?|thoughts?|objections?|concerns?|updates?|opinions?|feedback|topics?|takers|business|remarks?|input)\b|\bany(?:thing|one|body) (?:else|here|from|on|that|to|we)\b|\bsomething else\b
    |\b(?:want|wanna|like|wish|care|able|ready)(?: to)?(?: \w+)? (?:give|go|start|present|speak|talk|add|share|comment|say|take (?:it|over|this)|kick|chime|jump|introduce|walk|summari[sz]e|continue|mention|bring|discuss|elaborate)\b
    |\b(?:can|could) you(?: \w+){0,2} (?:give|repeat|speak|talk|share|chime|summari[sz]e|go|see|hear)\b|\b(?:on|in) (?:the|this) call\b|\bhere(?: today)?\W*$|\b(?:who(?:'s| is)|what(?:'s| is)) next\b|\bmove on\b|\bmakes? sense\b|\byour hand\b|\bdo we have (?:any|some)(?:one|body)\b`,
  unknown: pattern`\b(?:(?:i|we) (?:honestly |really |still )?(?:don't|do not) (?:know|have (?:that|the answer|an answer))|dunno|not sure|no idea|no clue|not certain|can't (?:say|remember|tell)|hard to say|nobody knows
    |(?:i'll|i will|let me|(?:i|we)(?:'d|'ll)? (?:have|need) to) (?:check|find out|ask|look into|get back)|remains to be seen|open question|tbd)\b`,
  lateAnswer: pattern`\b(?:to answer|(?:back to|on|about|regarding) (?:your|\w+'s|the) (?:earlier )?question|you asked|just (?:checked|heard|looked|found)|the answer is|found it|turns out)\b`,
};

const feelings: FeelingCues = {
  words: [
    [
      pattern`\b(?:fantastic|excellent|wonderful|brilliant|amazing|awesome|outstanding|superb|terrific|delighted|thrilled|(?:i|we|they|people|customers) (?:really |absolutely )?loved?|congratulations|well done|kudos|(?:great|nice|good) (?:work|job|news))\b`,
      0.9,
    ],
    [
      pattern`\b(?:(?:is|was|'s|are|looks?|sounds?|went|really|very|so|a) (?:great(?! deal| many)|lovely|impressive|helpful|productive|encouraging|promising|smooth|beautiful|relief|success)|(?:really|very) (?:good|nice|well|useful|positive)
      |(?:good|nice) (?:idea|point|catch|result|progress)|(?:i|we) (?:really |quite |do )?like (?:it|that|this|the)|pleased|glad|excited|proud|grateful|impressed|optimistic|happy (?:with|about|that|to hear)|better than (?:we )?expected)\b`,
      0.6,
    ],
    [
      pattern`\b(?:terrible|awful|horrible|dreadful|disaster|disastrous|nightmare|unacceptable|furious|outrageous|appalling|ridiculous|hate[sd]?|fed up|shameful|devastating|driving me (?:mad|crazy|nuts))\b`,
      -0.9,
    ],
    [
      pattern`\b(?:worried|worrying|worries me|(?:i'm|am|we're|are|very|really) concerned|(?:my|our|big|main|serious) (?:concern|worry)|frustrat(?:ed|ing)|disappoint(?:ed|ing)|annoy(?:ed|ing)|unhappy|upset|angry|nervous|uncomfortable|exhausted|painful|ugly|useless|stupid|alarming|a mess|a shame|a pity|badly|(?:really|very|pretty|a) bad|really hurts?|(?:don't|didn't|never) liked?)\b`,
      -0.6,
    ],
  ],
  negation: pattern`(?:\b(?:not|never|no|hardly|nothing|less)|n't)(?: \w+){0,2} $`,
};

const prose: Prose = {
  list(items) {
    const last = items.some((item) => item.includes(' and ')) ? ', and ' : ' and ';
    return items.length > 1 ? items.slice(0, -1).join(', ') + last + items.at(-1) : items.join('');
  },
  definite: (phrase) => `the ${phrase}`,
  about: (subjects) => `The meeting was about ${subjects}.`,
  covers: (subjects) => `The discussion covered ${subjects}.`,
  nothing: 'Nothing of substance was said.',
  smallTalk: 'General remarks',
  opening: 'Opening',
  closing: 'Closing',
};

export const english: Cues = { talk, tasks, dates, choices, questions, feelings, prose };
