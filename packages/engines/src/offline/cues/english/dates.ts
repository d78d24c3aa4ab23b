import { pattern } from '@gistree/core/language';
import type { DateCues } from '../cues.ts';

const weekdays = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');
const months =
  'jan(?:uary)? feb(?:ruary)? march april may june july aug(?:ust)? sept?(?:ember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?'.split(
    ' ',
  );
const COUNTS = 'one two three four five six seven eight nine ten'.split(' ');
const FIRST_NINE = 'first second third fourth fifth sixth seventh eighth ninth'.split(' ');
const ORDINALS = [
  ...FIRST_NINE,
  ...'tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth'.split(
    ' ',
  ),
  ...FIRST_NINE.map((unit) => `twenty-${unit}`),
  'thirtieth',
  'thirty-first',
];
const numbered = (names: string[]): [string, number][] => names.map((name, index) => [name, index + 1]);

const [WEEKDAY, MONTH] = [weekdays.join('|'), months.join('|')];
const DAY = `\\d\\d?(?:st|nd|rd|th)?|${ORDINALS.join('|').replaceAll('-', '[- ]')}`;
const CLOCK = "(?:noon|midday|lunch(?:time)?|\\d\\d?(?::\\d\\d)? ?(?:[ap]m|o'clock))";
const DAY_END = '(?:(?:the )?(?:end of (?:the )?(?:day|business)|close of (?:business|play))|eod|cob)';

export const dates: DateCues = {
  weekdays,
  months,
  numbers: new Map([...numbered(COUNTS), ...numbered(ORDINALS), ['a', 1]]),
  deadline: pattern`\b(?<lead>(?:by|before|until|on|due(?: on| by)?|no later than|for(?= (?:the )?next| tomorrow)|at(?= the end)|first thing(?: on)?|ahead of|starting) )?
    (?<!\b(?:last|every|each|since|from|about|of|the|our|a|to|for|than(?<!later than)) (?<!(?:for (?=(?:the )?next|tomorrow))))
    (?:(?:(?:${DAY_END}|${CLOCK}),? (?:on )?|(?:today|tomorrow|this (?:week|month)|${WEEKDAY})(?: or | ?/ ?))(?=${WEEKDAY}|tomorrow|today|next))?(?:
      (?<iso>\d{4}-\d\d-\d\d)
      |(?:(?:${WEEKDAY}),? )?(?:(?<month>${MONTH}) (?:the )?(?<day>${DAY})|(?:the )?(?<dayFirst>${DAY}) (?:of )?(?<monthLast>${MONTH}))(?:,? (?<year>20\d\d))?
      |(?:(?:${WEEKDAY}),? |(?<=(?:by|before|on|until|due) ))the (?<dayAlone>${DAY})(?<!\d)(?=$|[,.?!]| (?:and|at|so|if|then|please|to)\b)
      |(?:(?<next>next (?:week,? (?:on )?)?)|this (?:coming )?)?(?<weekday>${WEEKDAY})(?<nextAfter> (?:of )?next week)?
      |(?<afterTomorrow>the day after tomorrow)|(?<tomorrow>tomorrow)
      |(?<today>(?<!(?:\b(?!need)\w+ed|\bwas) (?:\w+ ){0,2})(?:later )?(?:today|tonight|this (?:morning|afternoon|evening))|${DAY_END}(?: today)?|(?<=by |before )${CLOCK})
      |(?:the )?end of (?:the |this )?(?<endOfNext>next )?(?:(?<weekEnd>week)|(?<monthEnd>month)|(?<endOf>${MONTH}))
      |(?:in|within) (?:the next )?(?<count>\d\d?|a|${COUNTS.join('|')}) (?:(?<days>days?)|weeks?)(?:' time)?
      |(?<loose>(?:(?:early|later|sometime) )?(?:this|next) (?:week|month|quarter|sprint)|(?:the )?end of (?:the |this |next )?(?:quarter|year|sprint|q[1-4])
        |(?<=(?:by|before|for|of) )(?:(?:the |our )?next (?:meeting|time|call|session|sync|stand-?up)|q[1-4]|(?:mid-)?(?:${MONTH})(?! [a-z]))
        |(?<=before )the (?:[a-z]+ )?[a-z]+(?=$|[,.?!])|(?:right )?after (?:this|the) (?:call|meeting)|asap|as soon as possible)
    )(?: (?:morning|afternoon|evening|night|at the latest|(?:at |by )?${CLOCK}|${DAY_END}))*\b(?!'s)`,
};
