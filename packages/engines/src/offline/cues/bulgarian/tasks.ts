import { pattern, wordSet } from '@gistree/core/language';
import type { DateCues, TaskCues } from '../cues.ts';

/** The short pronouns that stand between "ще" or "да" and the verb. */
const CLITICS = '(?:(?:се|си|го|я|ги|му|ѝ|й|им|ти|ви|ми|ни) )*';
const verb = (ending: string): string => `(?=${CLITICS}[а-я]+(?:${ending})\\b)`;
const [I, YOU, WE, THIRD] = [verb('[ая]|[ая]м'), verb('ш|те'), verb('[еи]м|ме'), verb('[еиа]')];

const IMPERATIVES: Record<string, string> = {
  изпрати: 'изпрати',
  прати: 'прати',
  подготви: 'подготви',
  провери: 'провери',
  направи: 'направи',
  напиши: 'напише',
  пиши: 'пише',
  говори: 'говори',
  обади: 'обади',
  поръчай: 'поръча',
  запази: 'запази',
  обнови: 'обнови',
  оправи: 'оправи',
  уведоми: 'уведоми',
  попитай: 'попита',
  прегледай: 'прегледа',
  качи: 'качи',
  добави: 'добави',
  насрочи: 'насрочи',
};

/** A verb in the third person, as in "Да изпрати офертата", which is how a task is written. */
function thirdPerson(word: string): string {
  if (/да(?:м|дем)$/.test(word) && !/(?:гле|ж)дам$/.test(word)) return word.replace(/да(?:м|дем)$/, 'даде');
  if (/(?:ш|[аяеи]те|[ая]ме|[аяеи]м)$/.test(word)) return word.replace(/(?:ш|те|ме|м)$/, '');
  if (/(?:пиш|каж|върж|реж|[^жчш])а$|[аеиоу]я$/.test(word)) return `${word.slice(0, -1)}е`;
  return word.replace(/[ая]$/, 'и');
}

function instruction(text: string, inThirdPerson: boolean): string | null {
  const [, clitics = '', word = '', rest = ''] =
    new RegExp(`^(?:моля,? )?(${CLITICS})([а-я]+)(.*)`, 'is').exec(text) ?? [];
  const lower = word.toLowerCase();
  if (word.length < 3 || /^(?:бъд|съм|има|вид[яи]|знае|зная|мисл|трябва|мож|мог|иска|стан|призна)/.test(lower))
    return null;
  const plain =
    (Object.hasOwn(IMPERATIVES, lower) && IMPERATIVES[lower]) || (inThirdPerson ? lower : thirdPerson(lower));
  return `да ${clitics}${plain}${rest.replace(/(?<= и (?:ще|да) (?:\S\S? )?)[а-я]{3,}/g, (next) => (inThirdPerson ? next : thirdPerson(next))).replace(/ и ще /g, ' и да ')}`;
}

export const tasks: TaskCues = {
  hint: /./,
  openers: {
    promise: pattern`\b(?:(?:аз )?ще ${I}|(?:поемам|обещавам|ангажирам се) да )`,
    offer: pattern`\b(?:аз )?мога (?:аз )?да `,
    intent: pattern`\bнека (?:аз )?(?:да )?${I}`,
    arranged: pattern`\b(?:смятам|планирам|мисля) да `,
    duty: pattern`\bтрябва да ${I}`,
    request: pattern`\b(?:(?:можеш|можете|може|би|бихте) ли (?:ти |вие )?(?:могъл |могла |могли )?да |(?:искам|моля те|моля ви),? да ${YOU}|моля(?: те)?, (?=[а-я]+[ий]\b))`,
    order: pattern`\b(?:ти |вие )?ще ${YOU}`,
    advice: pattern`\bтрябва да ${YOU}`,
    named: pattern`(?<=[а-я] )(?:ще|трябва да|да) ${THIRD}`,
    label: pattern`\bзадача(?: за [а-я]+)?: (?:да )?`,
    wanted: pattern`\b(?:някой трябва да|трябва някой да|кой ще|кой може да) `,
    need: pattern`\bтрябва да ${WE}`,
    plan: pattern`\bще ${WE}`,
  },
  isOrder: ([first]) => Object.hasOwn(IMPERATIVES, first?.lower ?? ''),
  instruction: (text, cue) => instruction(text, cue === 'named' || cue === 'wanted' || cue === 'label'),
  speechAct: pattern`^да ${CLITICS}(?:каже|започне|обясни|повтори|покаже|отбележи|сподели екрана|обобщи|премине|продължи|прекъсне|разкаже|чуе)\b`,
  chore: pattern`\b(?:в чата|споделя екрана|дам думата)\b`,
  objects: wordSet('го я ги това'),
  errand: pattern`^да ${CLITICS}(?:изпрати|прати|подготви|провери|напише|пише|обади|говори|поръча|запази|резервира|обнови|оправи|поправи|уведоми|попита|пита|прегледа|качи|добави|насрочи|организира|свърже|довърши|завърши|направи|състави|плати|подпише|тества|проучи|публикува)\b`,
  standIn: pattern`^да ${CLITICS}(?:направи|поеме|свърши|заеме|погрижи|има)(?: (?:с |за )?(?:това|го|аз|ти))*[^а-я]*$`,
  pronounObject: pattern`^да (?:\S\S )?(?:го|я|ги) `,
  joint: pattern`(?:[,;:—]|,? (?:и|а|но)(?: после)?) ?$`,
  aside: pattern`,? (?:защото|понеже|тъй като|за да)\b|, (?:но|така че)\b|;| ?[—–]| - `,
  afterthought: pattern`(?:,? (?:аз|също|моля|тогава))+$`,
  delivery: pattern`^(?:ще (?:е|бъде|го имаш|я имаш)|до|срокът|най-късно)\b`,
  ongoing: pattern`\bработи(?:ш|те)? (?:по|върху)\b`,
  now: pattern`\b(?:сега|тук|само)\b`,
  later: pattern`\b(?:след (?:срещата|това|разговора)|по-късно|следващата среща|веднага)\b`,
  everyone: pattern`\b(?:всички|всеки)\b`,
  team: pattern`\b(?:екипът|отделът|счетоводството)$`,
  volunteer: pattern`^(?:аз поемам|поемам (?:го|я)|аз се заемам|заемам се|остави(?:те)? на мен)\b`,
  takeIt: 'го поема',
  followUp: (sentence) => `Да поеме това: „${sentence}“`,
  canMean: () => true,
  about: (text, phrase) => `${text} (относно: ${phrase})`,
  withNames: (text) => text,
};

const weekdays = 'понеделник вторник сряда четвъртък петък събота неделя'.split(' ');
const months = 'януари февруари март април май юни юли август септември октомври ноември декември'.split(' ');
const MONTH = months.join('|');

export const dates: DateCues = {
  weekdays,
  months,
  numbers: new Map(Object.entries({ един: 1, една: 1, два: 2, две: 2, три: 3, четири: 4, пет: 5, десет: 10 })),
  deadline: pattern`\b(?<lead>(?:най-късно )?(?:до|преди|във|в|на|за|през) )?(?<!(?:миналия|миналата|всеки|всяка|от) )
    (?:(?:днес|утре|${weekdays.join('|')})(?: или | ?/ ?)(?:до |във? )?)?(?:
    (?<iso>\d{4}-\d\d-\d\d)|(?<dayFirst>\d\d?)(?:-?[вртм]и)? (?<monthLast>${MONTH})(?: (?<year>20\d\d))?
    |(?:(?<next>следващия |следващата |другия |другата )|този |тази )?(?<weekday>${weekdays.join('|')})
    |(?<afterTomorrow>вдругиден)|(?<tomorrow>утре)|(?<today>(?:още )?(?:днес|довечера)|края на деня|(?:този|днес) следобед)
    |края на (?<endOfNext>следващата |следващия )?(?:(?<weekEnd>седмицата|седмица)|(?<monthEnd>месеца|месец)|(?<endOf>${MONTH}))
    |(?<=до |след )(?<count>\d\d?|един|една|два|две|три|четири|пет|десет) (?:(?<days>дни|дена|ден)|седмици|седмица)
    |(?<loose>(?:тази|следващата|другата) седмица|(?:този|следващия) месец|следващата среща|след срещата)
  )(?: (?:сутринта|следобед|вечерта))?\b`,
};
