// The plain English in which people report on an earlier task or decision.
import { pattern } from '@gistree/core/language';

/** Verbs that can report each other done: "call the plumber", "I spoke to the plumber". */
const ALIKE = [
  'send email mail post circulate share forward submit distribute file give hand deliver return lodge',
  'call phone ring speak talk contact ask chase ping reach tell inform email write message meet text notify see',
  'book reserve arrange organise organize schedule hire',
  'order buy purchase get collect fetch pick',
  'fix repair mend patch resolve solve sort replace',
  'write draft prepare make create draw build put produce open',
  'check review look read test verify inspect confirm audit investigate',
  'update revise change edit amend rewrite correct redo',
  'publish release ship deploy launch post upload merge put',
  'pay settle',
  'add include implement',
  'install fit put hang mount set',
  'hire recruit appoint find',
  'replace swap change renew',
  'clean wash clear tidy',
].map((verbs) => new Set(verbs.split(' ')));

export const areAlike = (a: string, b: string): boolean =>
  a === b || ALIKE.some((verbs) => verbs.has(a) && verbs.has(b));

export const PAST_FORMS = new Map(
  `sent:send made:make gave:give given:give took:take taken:take did:do done:do went:go kept:keep built:build ran:run
  wrote:write written:write rewrote:rewrite rewritten:rewrite spoke:speak spoken:speak rang:ring rung:ring told:tell
  met:meet bought:buy got:get paid:pay drew:draw drawn:draw found:find brought:bring held:hold sold:sell chose:choose
  chosen:choose hung:hang dug:dig taught:teach laid:lay put:put set:set read:read cut:cut reset:reset redid:redo
  redone:redo rebuilt:rebuild reran:rerun resent:resend swept:sweep fed:feed shot:shoot sown:sow sewn:sew mown:mow
  drove:drive threw:throw thrown:throw shut:shut split:split spread:spread saw:see shown:show froze:freeze`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);

/** Words that frame a task or a decision, and are not its subject. */
export const FRAMING = pattern`^(?:decid|agree|resolv|vot(?:e|ed)$|go(?:ing|es)?$|gonna|let$|need|want|try|tri(?:ed|es)$|think|thought|guess|hope|say|said|mean|know|planning$|starting$|sure|able|happy|good|great|fine|new$|final$|propos(?:e[ds]?|ing)$|suggest|promis)`;

/** Too common to be a topic, and yet the name of what a task is done to. */
export const PLAIN_THINGS = pattern`^(?:(?:agenda|slide|presentation|note|summary|order|job|floor|stage|motion|minute|plan)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)days)$`;

/** The terms of things that every meeting has some of, so that one alone says nothing. */
export const COMMONPLACE = pattern`^(?:link|chat|channel|thread|messag|email|mail|call|breakout|room|record\w*|screen|agenda|summary|not|minut|plan|pr|prs|ticket|doc|document|spec|test|releas|version|result|chang|bug|fix|feedback|review|brief|thumb|stat\w*|data|cod|client|people|real|quick|dat|target)$`;

/** It is not so, or not yet, or not wholly. */
export const DENIAL = pattern`\b(?:not|no(?! (?:problem|trouble|complaint|issue))|never|nobody|none|nothing|neither|cannot|without|yet|still|forgot(?:ten)?|failed|unable|half|halfway|partly|partially|almost|nearly|mostly|only|started|begun|began|tried|(?:some|most|part|few|one|two|three|four|five|six|\d+) (?:out )?of (?:the|them|\d+|\w+ (?:so|are))|so far|wrong|bounced)\b|n't\b`;

/** The whole sentence hangs on it. */
export const CONDITION = pattern`\b(?:if|unless|whether|once|when|(?<!the )(?:until|till)|as soon as|in case|suppose|imagine)\b`;

/** It is only thought of, waited for or heard of, or it is of another time or place. */
export const SUPPOSING = pattern`\b(?:would|could|should|might|(?<!\b(?:of|in|to|from|until|for|by) )may|maybe|perhaps|probably|hopefully|hope|hoping|supposed|meant to|wish|wonder|wondering|thought|thinking|assum\w+|consider\w*|tempted|suggest\w*|propos(?:e[ds]?|ing)|talk(?:ed)? (?:of|about) \w+ing|rumou?r|in case|last (?:year|season|summer|winter)|years? ago|in (?:19|20)\d\d|(?:i'm|was) told|apparently|next door|their own|the other \w+|usually|always|(?:wants?|asked) (?:us )?to)\b|'d (?:like|rather|be|have)\b`;

export const INTENDING = pattern`\b(?:will|shall|going to|gonna|needs?|ha(?:ve|s) to|got to|must|wants?|plan(?:ning)? to|let me|let's|please|to be|to get|to have|being|getting|can|make sure|waiting)\b|'ll\b`;

const IS = String.raw`(?:\b(?:is|are|was|were|been|got)|'s|'re)(?: (?:all|now|already|finally|fully|also|both))*`;

/** Said of the thing itself, whatever was to be done with it. */
export const FINISHED = pattern`${IS} (?:done|finished|completed?|sorted|taken care of|dealt with|handled|in place)\b|\b(?:finished|completed|took care of|dealt with|sorted out)\b|\b(?:i|we)(?: did|(?:'ve| have) (?:now )?done) the\b|(?:^|[,:-] ?)(?:all )?(?:done|sorted)\W*$`;

/** Said of the thing, and true once one of these verbs is carried out. */
export const RESULTS: [verb: string, result: RegExp][] = [
  ['send', pattern`\b(?:went|gone|go) (?:out|off|in|to)\b|${IS} (?:(?:out|in)(?:,|\W*$)|in your inbox|in the post)`],
  ['publish', pattern`(?:${IS}|\bwent|\bgone) (?:live|online|up(?! to| for| by)|out(?! of))\b|\blanded\b`],
  [
    'order',
    pattern`\b(?:arrived|came|come in|turned up|delivered)\b|${IS} (?:here|on order|on (?:its|their) way|in(?= now|,|\W*$))\b`,
  ],
  ['fix', pattern`\b(?:works?|working|running) (?:again|now|fine|properly)\b`],
  ['install', pattern`(?:${IS}|\bwent) (?:up(?! to| for| by)|in(?= now| on|,|\W*$)|live|working|running)\b`],
  ['draft', pattern`${IS} (?:ready|in (?:your (?:inbox\w*|packs?|papers)|the (?:shared )?(?:folder|drive)))\b`],
  ['book', pattern`${IS} (?:ours|confirmed)\b`],
  ['review', pattern`\b(?:went|been|gone) (?:through|over)\b|\bpassed\b`],
  ['phone', pattern`\bhad a (?:\w+ )?(?:word|chat|call|meeting)\b|\b(?:been|got) (?:in touch|hold of|through to)\b`],
];

/** Said of someone who was to be called. */
export const ANSWERED = pattern`\b(?:came|said|says|replied|quoted|got back|confirmed)\b`;

/** What follows a report and undoes it. */
export const TAKING_BACK = pattern`\b(?:bounced|wrong|not all|the rest|the others?|redo|do it again|(?:broke|failed|leak\w*|back) again)\b`;

/** A whole reply that says a thing is done. */
export const CONFIRMING = pattern`^(?:(?:yes|yep|yeah|and|so)\W+)*(?:(?:that|it|they)(?:'s| is| are|'re) (?:all )?(?:done|sorted|finished)|(?:all )?(?:done|sorted|finished)|(?:i|we) (?:did|have|was|were)(?: that| it)?(?=\W*$|,| on | yesterday))\b`;
export const YES = pattern`^(?:yes|yep|yeah|(?:it|they) (?:did|has|have|is|are)(?=\W*$|,))\b`;
export const ASKING_IF_DONE = pattern`^(?:\w+,? ){0,2}(?:did|have|has|were|was|is|are)\b`;
/** It stands for something that was just named. */
export const PRONOUN = pattern`\b(?:it|them|they|that|those|him|her)\b`;

export const DECIDING = pattern`\b(?:decided|decision is|agreed?|resolved|voted|settled on|(?:we|i)(?: will|'ll| won't| shall)|we(?:'re| are) (?:now |not |no longer )*(?:going|\w+ing)|we aren't|let's|from now on)\b`;
/** Less than deciding, but no mere remark. */
export const COMMITTING = pattern`\b(?:we|let's|will|won't|(?:is|are) (?:now|going|moving|being|staying)|(?:has|have|'s) (?:been )?(?:moved|changed|switched|postponed|pushed)|goes|stays?|moves)\b`;

/** It takes back whatever it is said of. */
export const UNDOING = pattern`\b(?:revers(?:e|ed|ing)|revert(?:ed|ing)?|overturn\w*|rescind\w*|scrap(?:ped|ping)?|cancel(?:l?ed|l?ing)?|abandon\w*|shelv(?:e|ed|ing)|ditch\w*|drop(?:ped|ping)?(?! (?:it |them )?(?:off|by|in|round|to)\b)|withdraw\w*|withdrew|call(?:ed|ing)? off|go(?:ing|ne)? back on|(?:back|pull)(?:ed|ing)? out of|decided against|(?<!(?:n't|not|never|i) )forget(?! to)|don't bother(?: \w+ing)?)\b|${IS} off(?=\W*$|,)`;
/** The verb of a decision that ends something, and the words that bring that back. */
export const ENDING = pattern`^(?:stop|end|close|remove|discontinue|retire|cut|ban|suspend|sell)$`;
export const RESTORING = pattern`\b(?:keep(?:ing)?|stay(?:s|ing)|(?:bring(?:ing)?|brought|put(?:ting)?|coming) (?:\S+ ){0,4}?back|reinstat\w+|restor\w+|reopen\w*|resum\w+|restart\w*|lift(?:ed|ing)?)\b`;
/** What follows it is how things were before. */
export const RETURNING = pattern`\b(?:go(?:es|ing|ne)?|went|put(?:ting)?|switch\w*|chang\w+|mov\w+) (?:\S+ ){0,4}?back (?:down |up )?to\b`;
export const MOVING = pattern`\b(?:mov(?:e[ds]?|ing)|push(?:ed|ing)?|postpon\w+|reschedul\w+|delay(?:ed|ing)?|chang(?:e[ds]?|ing)|switch(?:ed|ing)?)\b.* to\b`;
export const TIMES =
  /\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|April|May|June|July|August|September|October|November|December)/g;

/** It says that minds have changed, and the rest says how. */
export const RETHINKING = pattern`\b(?:after all(?! th)|changed? (?:of )?(?:our|my|the) (?:minds?|plans?)|change of (?:plan|heart)|on (?:second thoughts?|reflection)|reconsidered|instead|no longer|any ?more|u-turn|no need)\b`;
export const INSTEAD = pattern`\binstead\b(?! of)`;

export const NEGATION = pattern`\b(?:not|never|no longer|no need|no more|against|cannot|stop(?:ping)?)\b|n't\b`;

/** What follows it is what was given up. */
export const IN_PLACE_OF = pattern`\b(?:instead of|rather than|in place of|(?:switch|mov|chang)\w* (?:\w+ ){0,3}?(?:away )?from)\b|, not\b`;

export const STANDING = pattern`\b(?:still|stands?|stick(?:ing)? (?:with|to)|as (?:planned|agreed|decided)|confirm\w*|remains?|unchanged)\b`;
