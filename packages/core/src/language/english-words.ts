import type { Kind } from './lexicon.ts';

export const IRREGULAR_FORMS = `ate began begun bought broke brought came caught chose chosen done drew drawn drove driven fell fallen felt
    forgot forgotten found gave given gone got gotten grew grown heard held kept knew known laid led left lost made meant
    met paid ran rang said sat saw seen sent shown sold spent spoke spoken stood stuck taken taught thought threw thrown
    told took understood went woke woken won wore wrote written became built blew flew`;

/** Open classes are listed by their plain form; endings are worked out. An unlisted word is taken for a noun. */
export const ENGLISH_WORDS: Partial<Record<Kind, string>> = {
  filler: `um umm uh uhh uhm er erm ah eh hm hmm hmmm mm mmm mhm huh mm-hmm mm-mm uh-huh uh-uh uh-oh ooh oo aw ahh em`,
  response: `okay ok kay alright yeah yep yup yes yea aye no nope nah oh well right sure thanks thank sorry please hi hello
    hey bye goodbye cheers wow oops whoops aha ha gosh god anyway anyways welcome pardon blah cool`,
  determiner: `the a an this that these those my your our their his her its some any each every another such both either
    neither all several many much few whose`,
  subject: `i we you he she they it i'm i'll i've i'd we're we'll we've we'd you're you'll you've you'd he's he'll he'd
    she's she'll she'd they're they'll they've they'd it's it'll it'd that's that'll that'd there's there'll there're
    there'd here's let's what's who's where's how's y'all`,
  pronoun: `me us him them mine yours ours theirs myself yourself himself herself itself ourselves yourselves themselves
    something anything nothing everything someone anyone everyone somebody anybody nobody everybody none one ones other
    others what which who whom whatever whichever whoever there here em who've who'll everybody's everyone's one's`,
  preposition: `of in on at to for from with by about as into onto over under between through during without within across
    against around among amongst along after before behind beyond above below near towards toward upon per via versus vs
    like than until till despite throughout regarding including inside outside except beside besides underneath`,
  conjunction: `and or but so because cause cos cuz if when whenever while whilst although though unless whether since
    whereas where wherever why how nor then plus once`,
  auxiliary: `am is are was were be been being have has had having do does did will would shall should can could may might
    must ought isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't won't wouldn't shouldn't can't
    cannot couldn't mustn't ain't gonna wanna gotta dunno`,
  adverb: `not never always often sometimes ever just only also too very quite rather pretty really almost already still yet
    again even maybe perhaps now soon later earlier ago today tomorrow tonight yesterday up down out off back away ahead
    forward forwards together apart else otherwise instead however therefore thus hence indeed anymore somewhere anywhere
    everywhere nowhere elsewhere somehow somewhat sometime more most less least enough far further twice kinda sorta
    forth aside afterwards meanwhile overall straight etc etcetera cetera alone regardless asap halfway overnight whereby
    next last first second third nevertheless altogether beforehand onwards upfront nowadays meantime
    furthermore moreover likewise downstairs upstairs thereby abroad aloud voila et`,
  number: `zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion hundreds
    thousands millions billions half dozen fourth fifth sixth seventh eighth ninth tenth percent cent`,
  verb: `accept achieve acknowledge adapt add adjust admit adopt advise affect afford agree allow analyse analyze announce
    apologise apologize appear apply appoint appreciate approve argue arrange arrive ask assess assign assume assure
    attach attend avoid bake bear become begin believe belong borrow bother bring buy calculate cancel carry catch chase
    choose circulate clarify collect combine come commit communicate compare compile complain conclude configure confirm
    confuse connect consider consult contain continue contribute convert convince coordinate create decide declare define
    delete deliver demonstrate deny depend describe deserve destroy detect determine develop die dig disable disagree
    disappear discover discuss distinguish distribute do draw earn eat eliminate enable encourage engage enjoy ensure enter
    escalate establish evaluate examine exceed exist expand expect expire explain explore express extend fail feel fetch
    fill finalise finalize find finish follow forget gather generate get give go grab grow guess hang happen hate hear
    hide hold hope hurt identify ignore imagine implement improve include incorporate indicate inform insist install
    integrate intend introduce invest investigate invite involve join justify keep kill know lay learn leave lend let lie
    listen live look lose maintain make manage mean meet mention migrate miss modify negotiate notify obtain occur operate
    organise organize owe participate pause perform persuade pick postpone predict prefer prepare present pretend prevent
    prioritise prioritize proceed produce promote propose protect prove provide publish pull pursue put raise reach read
    realise realize recall receive reckon recognise recognize recommend reconcile recover redo reduce refer reflect
    refuse reject relate rely remain remember remind remove rename renew repeat replace represent reproduce require rerun
    reschedule resend resolve respond restrict retain retire revert revise rewrite rotate satisfy save say see seek seem
    select sell send serve settle shut simplify sing sit skip solve speak specify spend stand stay stick stop submit
    succeed suffer suggest summarise summarize suppose take teach tell tend think throw tidy translate treat try turn
    understand unblock urge validate vary verify wait wake walk want warn watch wear win wish withdraw wonder worry wrap
    write testify owns reassure pivot suspect ${IRREGULAR_FORMS} need love mind care seem use`,
  either: `access act address aim alert answer approach archive attempt audit award back balance base benefit bill block book
    boost break brief budget build bump call cap cause challenge change charge chat check circle claim clean click close
    code comment contact control copy cost count cover crash cut deal debate debug delay demand demo deploy design display
    document double-check doubt download draft drink drive drop edit email e-mail end escape estimate exchange experience
    export face fall feed fight figure file fit fix flag flip fly focus force forecast form forward freeze fund gain
    guarantee guide hand handle head help highlight hire hit host impact import increase influence interview invoice jump
    kick label land launch lead lift limit link list load lock log loop mail map mark match measure merge message mix mock
    monitor move name note notice offer open order outline own pack page paint pair park pass patch pay phone photograph
    pilot ping pitch place plan play plug point post press print process profile progress promise prototype purchase push
    quote rate reach rebuild record redesign refactor refresh refund register release rent repair reply report request
    research reserve reset restart restore return review ring rise roll run sample scale scan schedule scope score scroll
    search set shape share shift ship shop show sign sketch slip sort sound spin split spread start state step store
    struggle study supply support survey swap switch sync tag talk target test text touch track trade train transfer
    travel trigger trust tune tweak type update upgrade upload view visit vote waste work`,
  adjective: `able actual afraid alive amazing appropriate available aware awesome awful bad basic best better big brilliant
    broad busy certain cheap clear clever close common complete complex confident correct crazy crucial curious current
    dead deep different difficult direct due early easy effective efficient empty entire equal essential exact excellent
    expensive extra fair false familiar fancy fantastic fast few final fine flat free frequent fresh friendly full fun
    funny general glad good great handy happy hard heavy high honest huge ideal immediate important impossible individual
    initial interesting keen key large late light likely little long loud lovely low lucky main major massive minor narrow
    nasty natural neat necessary negative new nice normal obvious odd old ongoing open original own particular perfect
    personal plain poor popular positive possible potential previous prior proper quick quiet rare ready real recent
    regular relevant rich right rough round sad safe same separate serious sharp short sick significant silly similar
    simple single slight slow small smart smooth soft solid special specific strange strict strong stupid sufficient
    terrible thick thin tight tiny tired total tough tricky true typical ugly unable unclear unlikely unusual urgent usual
    various vast weak weird whole wide willing wise worse worst worth wrong young hon honourable consistent dependent
    independent accurate adequate apparent reasonable relative straightforward trendy absolute additional wee okay
    black white red green blue yellow grey gray daily weekly monthly quarterly yearly annual broken hidden`,
  vague: `thing stuff way bit lot kind sort type part point idea fact case example instance reason sense matter course time
    moment minute second hour day week month year morning afternoon evening night weekend people person guy folk man
    question answer issue problem number amount couple bunch side end top bottom middle rest place area level term word
    line item topic subject meeting discussion presentation slide agenda opinion view thought comment chance possibility
    option situation aspect element difference beginning start step piece detail information mr mrs ms dr madam sir chair
    colleague member minister committee today's monday tuesday wednesday thursday friday saturday sunday january february march april june
    july august september october november december o'clock quarter regard respect basis extent context purpose mind
    order work job deal look go use need yep clue luck trouble front hand head name stage round decision action note
    recap summary update team everybody objection favour favor motion floor plenty euro dollar pound am pm future past
    impression manner lack seconds news`,
};
