// The plain English in which people report on an earlier task or decision.
import { pattern } from '@gistree/core/language';

/** Verbs that can report each other done: "call the plumber", "I spoke to the plumber". */
const ALIKE = [
  'send email mail post circulate share forward submit distribute file give hand deliver',
  'call phone ring speak talk contact ask chase ping reach tell inform email write message meet',
  'book reserve arrange organise organize schedule hire',
  'order buy purchase get',
  'fix repair mend patch resolve solve sort replace',
  'write draft prepare make create draw build put produce open',
  'check review look read test verify inspect confirm audit investigate',
  'update revise change edit amend rewrite correct',
  'publish release ship deploy launch post upload merge',
  'pay settle',
  'add include implement',
].map((verbs) => new Set(verbs.split(' ')));

export const areAlike = (a: string, b: string): boolean =>
  a === b || ALIKE.some((verbs) => verbs.has(a) && verbs.has(b));

export const PAST_FORMS = new Map(
  `sent:send made:make gave:give given:give took:take taken:take did:do done:do went:go kept:keep built:build ran:run
  wrote:write written:write rewrote:rewrite rewritten:rewrite spoke:speak spoken:speak rang:ring rung:ring told:tell
  met:meet bought:buy got:get paid:pay drew:draw drawn:draw found:find brought:bring held:hold sold:sell chose:choose
  chosen:choose hung:hang dug:dig taught:teach laid:lay put:put set:set read:read cut:cut reset:reset redid:redo`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);

/** Words that frame a task or a decision, and are not its subject. */
export const FRAMING = pattern`^(?:decid|agree|resolv|vot(?:e|ed)$|go(?:ing|es)?$|gonna|let|need|want|try|tri(?:ed|es)$|think|thought|guess|hope|say|said|mean|know|plan(?:s|ning)?$|sure|able|happy|good|great|fine|new$|final$|propos|suggest|promis)`;

/** It is not so, or not yet, or not wholly. */
export const DENIAL = pattern`\b(?:not|no(?! (?:problem|trouble|complaint|issue))|never|nobody|none|nothing|neither|cannot|without|yet|still|forgot(?:ten)?|failed|unable|half|halfway|partly|partially|almost|nearly|mostly|started|begun|began|tried|some of|most of|part of|wrong|bounced)\b|n't\b`;

/** It is only thought of, waited for or heard of. */
export const SUPPOSING = pattern`\b(?:if|unless|whether|once|when|until|till|as soon as|would|could|should|might|may|maybe|perhaps|probably|hopefully|hope|hoping|suppose|supposed|meant to|wish|wonder|wondering|thought|assum\w+|consider\w*|tempted|suggest\w*|propos\w+|in case|last year|usually|always)\b|'d (?:like|rather|be|have)\b`;

export const INTENDING = pattern`\b(?:will|shall|going to|gonna|needs? to|ha(?:ve|s) to|got to|must|wants? to|plan(?:ning)? to|let me|let's|please|to be|being|getting|can)\b|'ll\b`;

const IS = String.raw`(?:\b(?:is|are|was|were|been|got)|'s|'re)(?: (?:all|now|already|finally|fully|also|both))*`;

/** Said of the thing itself, whatever was to be done with it. */
export const FINISHED = pattern`${IS} (?:done|finished|completed?|sorted|taken care of|dealt with|handled|in place)\b|\b(?:finished|completed|took care of|dealt with)\b|(?:^|[,:-] ?)(?:all )?(?:done|sorted)\W*$`;

/** Said of the thing, and true once one of these verbs is carried out. */
export const RESULTS: [verb: string, result: RegExp][] = [
  ['send', pattern`\b(?:went|gone) (?:out|off|in|to)\b|${IS} (?:out|in your inbox\w*)\W*$`],
  ['publish', pattern`(?:${IS}|\bwent) (?:live|online|up(?! to| for)|out(?! of))\b|\blanded\b`],
  ['order', pattern`\b(?:arrived|came|turned up)\b|${IS} (?:here|on order)\b`],
  ['fix', pattern`\b(?:works|working|running) (?:again|now|fine)\b`],
  ['draft', pattern`${IS} ready\b`],
];

/** A whole reply that says a thing is done. */
export const CONFIRMING = pattern`^(?:(?:yes|yep|yeah|and|so)\W+)*(?:(?:that|it|they)(?:'s| is| are|'re) (?:all )?(?:done|sorted|finished)|(?:all )?(?:done|sorted|finished)|(?:i|we) (?:did|have)(?: that| it)?(?=\W*$|,| on | yesterday))\b`;
export const YES = pattern`^(?:yes|yep|yeah)\b`;
export const ASKING_IF_DONE = pattern`\b(?:did|have|has) (?:you|we|the|anyone)\b`;

export const DECIDING = pattern`\b(?:decided|decision is|agreed?|resolved|voted|settled on|(?:we|i)(?: will|'ll| won't| shall)|we(?:'re| are) (?:now |not |no longer )*(?:going|\w+ing)|we aren't|let's|from now on)\b`;

/** It takes back whatever it is said of. */
export const UNDOING = pattern`\b(?:revers(?:e|ed|ing)|revert(?:ed|ing)?|overturn\w*|rescind\w*|scrap(?:ped|ping)?|cancel(?:l?ed|l?ing)?|abandon\w*|shelv(?:e|ed|ing)|ditch\w*|drop(?:ped|ping)?|withdraw\w*|withdrew|call(?:ed|ing)? off|go(?:ing|ne)? back on|(?:back|pull)(?:ed|ing)? out of|decided against|forget)\b|${IS} off(?=\W*$|,)`;

/** It says that minds have changed, and the rest says how. */
export const RETHINKING = pattern`\b(?:after all|changed? (?:of )?(?:our|my|the) (?:minds?|plans?)|change of (?:plan|heart)|on (?:second thoughts?|reflection)|instead|no longer|any ?more|u-turn)\b`;

export const NEGATION = pattern`\b(?:not|never|no longer|no need|no more|against|cannot|stop(?:ping)?)\b|n't\b`;

/** What follows it is what was given up. */
export const IN_PLACE_OF = pattern`\b(?:instead of|rather than|in place of|(?:switch|mov|chang)\w* (?:\w+ ){0,3}?(?:away )?from)\b|, not\b`;

export const STANDING = pattern`\b(?:still|stands?|stick(?:ing)? (?:with|to)|as (?:planned|agreed|decided)|confirm\w*|remains?|unchanged)\b`;
