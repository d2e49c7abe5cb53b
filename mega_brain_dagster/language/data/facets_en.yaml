# How English sentences say things about roles, themes and concepts. docs/quotes.md describes the four parts.
# Text is matched in lower case and without accents. <name> stands for a word list or pattern of any language.

cues:
  # A sentence that sends the reader elsewhere is never quoted.
  pointer: >-
    click*, see below, see above, see here, see the, see also, see our, see this, please see, this link, this page,
    this document, this doc, this video, this section, this guide, this handbook page, this dashboard, this report,
    this form, this template, link here, video here, found here, available here, more here, learn more, read more,
    more info, more information, more details, refer to, please reference, check out, can be found, show notes,
    the below, brought to you by, thanks for listening, tbd, table below, listed below, outlined below
  # These lower a passage's score.
  hedge: >-
    i guess, i don't know, kind of, sort of, kinda, maybe, or whatever, or something, stuff, you know, blah, i mean,
    is like, it's like, was like, all like, seems like, a little bit, i think there's, i'm not sure
  reference: >-
    above, below, as mentioned, as i said, like i said, like you said, you mentioned, the following, aforementioned,
    the latter, the former, here, again, will then, should then, then the, any other
  demonstrative: this, these, those, that, such, same, them
  procedure: >-
    go to, button, checkbox, dropdown, drop down, tab, field, fields, spreadsheet, sheet, label, unselect,
    template, url, log in, login, tag, tags, tagging, notified, notifications, the issue and, to the issue, folder,
    please, calendar, form, ping, select, check off, upload*, download*,
    dashboard, profile, permissions, admin, admins, menu, screen shot, screenshot, sku, workflow, section, email to
  # In a sentence or the headings above it, these mark instructions that hold for one company's tools only.
  tool: >-
    slack, salesforce, sfdc, chatter, hubspot, zendesk, jira, greenhouse, workday, bamboo, bamboohr, gainsight, marketo,
    netsuite, docusign, linkedin recruiter
  # These lower the score of a passage on a theme: terms and conditions, and results reported to investors.
  small_print: >-
    eligible, ineligible, eligibility, required to, subject to, regardless of, pursuant, in accordance with, applicable,
    local law, note that, rounded, faq, during leave, on leave, of leave, parental leave, caregiver leave, sick leave,
    medical leave, paid leave, family leave
  anecdote: >-
    i was, we were, i had, we had, he, she, his, her, him, i remember, said, told me, years ago, yesterday, last week,
    last year, was like, were like, you were, you weren't
  self_introduction: my name is, i'm a, i'm an, i'm the, i am a, i am an, i am the, joined by, our guest, welcome

  # These raise the score of a passage on a theme.
  reason: >-
    because, so that, the reason, you should, you shouldn't, we should, instead of, rather than, but instead, you want,
    you need, you have to, we believe, in order to, otherwise, the goal is, tend to, generally you, better to, best way,
    we want, we don't want, i've found, we've found, the lesson

  duty: does is, do is, as a, as an, as the, job, role, responsib*, mission, focus, purpose, mandate, duty, duties, function
  agent: owned by, led by, managed by, handled by, run by, driven by
  need: ready for, have to, need, want, let, for every, for each
  being: being a, being an
  attitude: want, hate, love, prefer, expect, care about, trust, struggle
  praise: good, great, best
  quantity: >-
    0*, 1*, 2*, 3*, 4*, 5*, 6*, 7*, 8*, 9*, $*, percent, dollars, bucks, euros, million, billion, thousand,
    three, four, five, six, seven, eight, nine, ten, twelve, fifteen, twenty, thirty, forty, fifty
  hire: hire, hiring, hired, hires, recruit, recruiting, bring on, bring in, bringing on, bringing in, interviewing, look for
  pay: >-
    salary, salaries, commission*, bonus*, compensation, compensated, comp, ote, on target earnings, base pay, pay,
    paid, pays, earn*, equity, stock options, wage*, variable, spiff*
  metric: >-
    quota*, kpi*, okr*, metric*, target, targets, attainment, measur*, evaluated, judged, rate, per day, per week,
    per month, per quarter, a day, a week, a month, a quarter, goal, goals
  report: report, reports, reporting, reported
  mistake: >-
    biggest mistake*, common mistake*, classic mistake*, big mistake*, huge mistake*, worst mistake*, first mistake,
    one mistake, a mistake to, is a mistake, was a mistake, the mistake of, the mistake i, the mistake we,
    the mistake that, the mistake is, mistakes i, mistakes we, mistakes that, mistake people, mistake founders,
    pitfall*, anti pattern*, antipattern*, common trap, the trap of, fall into the trap, get wrong, gets wrong,
    got wrong, go wrong by, failure mode*, backfire*, the hard way, the worst thing, often fail, most fail,
    made the mistake, make the mistake, makes the mistake, a mistake that, my mistake, our mistake, regret, regrets, regretted,
    fail because, fails because, common error*
  rule: >-
    rule of thumb, rules of thumb, as a rule, general rule, golden rule, my rule, our rule, simple rule, good rule,
    the rule is, as a guideline, general guideline, best practice is, best practice to, as a best practice,
    my advice, good practice
  limit: ideally, avoid, always, never, at least, at most, no more than, no less than, no later than, minimum of, maximum of
  principle: >-
    we believe, i believe that, i believe in, i really believe, i firmly believe, i strongly believe, big believer,
    firm believer, our philosophy, my philosophy, philosophy is, principle is, principles are, guiding principle*,
    core principle*, first principle, the key is, the key to, most important thing, what matters, the lesson,
    i've learned, we've learned, we value
  step: >-
    first step, step one, step 1, first we, first you, start by, begin by, following steps, steps are, three steps, four steps, five steps,
    first thing you, first thing we, first thing to
  # A heading without one of these is not looked at further.
  section: >-
    responsib*, duties, what, mission, interview, hiring, hire, requirements, qualifications, salar*, commission*,
    bonus*, comp, compensation, ote, earnings, pay, equity, quota*, kpi*, metric*, target*, scorecard, indicators,
    report*, mistake*, pitfall*, error*, pattern*, rules, practices

words:
  determiner: the, a, an, our, your, my, each, every, all, any, most, all the, all our
  modifier: >-
    senior, junior, staff, principal, lead, associate, new, first, good, great, best, strong, top, experienced, ramped,
    fully ramped, assigned, dedicated, named, inbound, outbound, enterprise, commercial, mid-market, mid market, smb,
    strategic, regional, technical, full-time, part-time, fractional, really, average, typical, individual, global,
    second, next, last, one, two, three
  function_word: >-
    the, a, an, of, to, for, with, from, by, in, on, at, as, and, or, but, that, which, who, what, when, where, why, how,
    if, is, are, was, were, be, has, have, had, not, other, same, ex, former, previous, only, more, one, way, thing, things,
    reason, time, moment, day, i, you, we, they, it, he, she, word, term
  group: team, teams, role, function, org, organization
  staff: leadership, leaders, management, managers, staff
  adverb: >-
    also, primarily, ultimately, directly, mainly, typically, usually, generally, often, solely, fully, still, now,
    always, jointly, only, really, actively, proactively, regularly, all, both, currently, normally, basically
  duty: >-
    handle, manage, lead, run, drive, oversee, book, qualify, conduct, coordinate, prepare, maintain, define, build,
    create, review, approve, schedule, facilitate, deliver, monitor, track, close, negotiate, prospect, source, write,
    design, set, organize, plan, ensure, coach, train, mentor, guide, develop, identify, prioritize, triage, onboard,
    forecast, present, decide, execute, perform, generate, support, provide, assist, help, cover, answer, resolve
  duties: >-
    handles, manages, leads, runs, drives, oversees, books, qualifies, conducts, coordinates, prepares, maintains,
    defines, builds, creates, reviews, approves, schedules, facilitates, delivers, monitors, tracks, closes, negotiates,
    prospects, sources, writes, designs, sets, organizes, plans, ensures, coaches, trains, mentors, guides, develops,
    identifies, prioritizes, triages, onboards, forecasts, presents, decides, executes, performs, generates, supports,
    provides, assists, helps, covers, answers, resolves, takes, keeps, joins, calls, follows
  hiring_verb: hire, recruit, bring on, bring in
  attitude: want, hate, love, prefer, expect, care about, trust, struggle
  duty_noun: job, role, responsibility, responsibilities, mission, focus, purpose, mandate, duty, duties, function
  pay_noun: >-
    salary, salaries, base salary, commission, commissions, commission rate, bonus, bonuses, compensation, comp, ote,
    on-target earnings, base pay, pay, variable pay, equity, comp plan, compensation plan, commission plan
  metric_noun: quota, quotas, kpi, kpis, metric, metrics, target, targets, scorecard, key performance indicators
  mistake_noun: mistake, mistakes, pitfall, pitfalls, trap, error, errors, failure mode, anti-pattern, anti-patterns
  number_word: one, two, three, four, five, six, seven, eight, nine, ten, twelve, fifteen, twenty, thirty, forty, fifty
  unit: >-
    percent, dollars, bucks, euros, million, billion, thousand, hours, days, weeks, months, years, times, calls, meetings,
    deals, demos, leads, accounts, customers, users, people, employees, seats

patterns:
  filler: ['(?:(?:and|but|so|yeah|yes|well|now|okay|ok|oh|like|right|i mean|you know|um|uh|no(?=,)),? )+']
  # An opening that only the text before it explains.
  leaning:
    - '(?:i think |i feel like |i guess )?(?:that|this|they|these|those|he|she|his|her|their|its|such|both|neither)\b'
    - '(?:i think |i feel like |i guess )?it\b(?!(?:''s| is)(?: \w+){1,4} (?:to|that|of)\b)'
    - '(?:which|because|then|otherwise|also|however|therefore|thus|hence|instead|additionally|furthermore|moreover)\b'
    - '(?:or|plus|whereas|though|similarly|likewise|again|another|meanwhile|alternatively|finally|lastly|here|same)\b'
    - '(?:for example|for instance|in other words|in addition|as a result|as such|if so|if not|e\.g|i\.e|exactly)\b'
    - '(?:the other|the second|the latter|the former|the same|on the other hand|in turn|from there|in which|second,)'
    - '(?:\w+ ){1,2}(?:this|that|these|those)(?:,| (?:case|point|stage|step|way|end|reason|scenario|situation)s?\b)'
    - '(?:if|when|once|after|as|since|while|should|all of|some of|most of|each of|one of) (?:it|this|that|they|them|these|those|he|she)\b'
    - '(?:once|when|if|after) \w+, (?:it|they)\b'
    - '(?:step|month|week|part|stage|phase|round) (?:[2-9]|two|three|four)\b'
    - 'you are (?:the|an?) (?:\w+ ){0,3}(?:agent|assistant)\b'
    - '[^\w"''($]'
  dangling:
    - '[^,;:]{0,90}?\b(?:(?:this|these|those|such|the same|that same|the above) (?!year|quarter|month|week|days|who|as\b)\w+|do that\b)'
    - '.*?(?:\Bing|\bmanage|\binto) (?:this|these|those) (?!year|quarter|month|week|who)\w+'
  # A chat handle or channel.
  chat_name: [' [@#][a-z]']
  stage_label: ['(?:step|month|week|part|stage|phase|round) \d']
  first_step: ['<filler>?first(?:ly)?, ']
  next_step: ['(?:and )?(?:step (?:\d|two|three|four)|then|next|second(?:ly)?|third|after that|finally|the (?:next|second) step)\b']
  # Where a new thought begins in text without punctuation.
  pause: [' (?:so|but|and then|okay|now|if you|when you)(?= )']
  # An opening that carries on the thought before it.
  continuing: ['(?:(?:and|so) )?(?:they|their|this|it|that|these|because|otherwise|instead|for example|in other words)\b']
  figure:
    - '\d ?%|[$] ?\d|\d(?:k|x)\b'
    - '\b(?:\d[\d,.]*|<number_word>) <unit>\b'
  amount: ['\d ?%|[$] ?\d\w*|\dk\b|\b(?:percent|dollars|euros)\b']

  # Around a role's name.
  noun_lead:
    - '(?:<determiner> (?:(?!<function_word> )[\w-]+ ){0,3}|(?:<modifier> ){0,2})'
  peer: ['(?:<role>|[a-z]{2,4})(?: \([^()]{1,12}\))?']
  earlier_peers: ['(?:<peer>(?: ?/ ?|, |,? and |,? or | & )(?:the )?){0,2}']
  tail: ['(?: \([^()]{1,40}\))?(?:, <role>(?=,? (?:and|or) ))?(?:(?: ?/ ?|,? and |,? or | & )(?:the )?(?:<peer>|\w+ <staff>)){0,2}(?: <group>)?']
  possessive: ['<tail>(?:''s|'')?']
  subject_lead: ['<filler>?(?:(?:<adverb>|note|ideally|today|tip|however|therefore|instead|additionally|in other words|in short|in general|in practice)[,:] |(?:i think|i believe|we believe) (?:that )?)?<noun_lead><earlier_peers>']
  # What may stand before a main clause. The passage is then about a narrower case, and ranks lower.
  preamble:
    - '<filler>?(?!in (?:other words|short|general|practice),)(?:in|at|for|as|on|during|after|before|once|when|if|with|to|within|upon|throughout)\b[^,;]{2,110}, '
  be: ['(?: <adverb>)?(?: (?:is|are|remains?|will (?:also )?be|should be|shall be|must be)|''s)(?: <adverb>)?']
  will: ['(?: (?:will|should|must|shall))?(?: <adverb>)?']
  # Tells the verb in "the designer reviews the draft" from the noun in "the designer reviews are late".
  object_start: ['(?=(?:the|an?|with|up|on) |(?!<function_word> ))']
  # "The SDR or the closer sends it" leaves open whose duty it is.
  or_before: ['<role> (?:or|ou) <noun_lead>$']
  or_after: [' (?:or|ou) <noun_lead><role>']
  # One decision that is reported, which is not a duty to decide.
  verdict: ['decides? (?:that|<noun_lead><role>) ']
  # Where a clause begins, in talk that runs several together.
  clause: ['(?:^<filler>?|(?:, (?:and|but|because)|;| -|i think|which is|means is|is that) (?:that )?)']
  object_lead: ['<noun_lead><earlier_peers>']
  phrase_end: ['<tail>(?=[.,;:!]|$| (?:<function_word>|once|until|before|after|too|early|first|without|who|should|must|will|can)\b)']

  # Whole headings. One that names a role is matched with and without the role's name.
  role_heading: ['(?:the )?(?:(?!<function_word> )[\w-]+ ){0,2}<role><tail>']
  document_kind: [' (?:handbook|job description|playbook|overview|profile|guide)$']
  heading_owns:
    - '(?:(?:key|core|main|primary|high-level|job|roles? (?:and|&)) )?(?:responsibilit(?:y|ies)|duties)(?: (?:and|&) \w+)?'
    - '(?:is|are) responsible for|what you(?:''ll| will)? (?:do|own)|(?:core )?mission'
  heading_hiring: ['(?:interview|hiring) (?:process|plan|criteria|profile)|(?:when|how) to hire|hiring|(?:job )?requirements|qualifications']
  heading_pay: ['<pay_noun>(?: (?:and|&) \w+)?(?: structure| plan)?']
  heading_metrics: ['(?:(?:key|success|core|\w+ (?:and|&)) )?(?:<metric_noun>|performance indicators)(?: structure| (?:and|&|for) [\w -]{1,40})?']
  heading_reporting: ['reporting (?:line|lines|structure)|reports to']
  heading_mistakes: ['(?:common )?<mistake_noun>(?: to avoid)?|what not to do']
  heading_rules: ['rules of thumb|best practices|(?:critical |golden )?rules']
  # What the text below such a heading must hold.
  body_owns: ['(?m:^(?:\w+ing|owns?|<duty>|<duties>),? \w)|\bresponsib|^[a-z].{0,30}\b<duties> \w']
  body_hiring: ['(?s:^.{100})']
  body_pay: ['^(?:.*\n)?.*(?:<amount>|\b<pay_noun>\b)']
  body_metrics: ['\d ?%|\b(?:<metric_noun>|rate|percentage|number of|per)\b|\d+ [a-z]+s\b']
  body_reporting: ['\brepo']
  body_mistakes: ['\w']
  body_rules: ['\b(?:should|must|always|never|don''t|do not|avoid)\b']
  heading_joint: ['of|for']
  role_then_facet: ['(?:the )?(?:(?!<function_word> )[\w-]+ ){0,2}?<role><possessive>(?::| -)? (?P<facet>[^(]+?)(?: \(.*\))?']
  facet_then_role: ['(?P<facet>.+?) (?:<heading_joint> )?<noun_lead><role><tail>']

  # Around a concept's name.
  explaining: ['["'')]?(?: \([^()]{1,30}\))?(?:,? which| that|,? where)? (?:is (?:a|an|the|when|where|that|about|this|basically|essentially|simply|how|what)|are the|means|says|states|refers to|stands for|describes)\b']
  naming: ['\b(?:call(?:ed|s)?(?: it| this| that| them)?|known as|coined|refer to (?:it|this) as) (?:the |a |an )?["'']?$']

  # Sentences on a theme.
  # A special case, or an entry in a list of labels.
  narrow: ['(?:\w+: )?(?:if|in case|in the event|for the purposes? of) (?:the|an?) ', '[^,.:]{3,90}(?:\([^()]*\))?: ']
  advice: ['<filler>?(?:always|never|don''t|do not|avoid)\b|.{0,60}\b(?:should|must) ']

# The strongest frame that fits decides the facet. `subject`: the role is the subject of the main clause.
frames:
  - {facet: owns, score: 0.95, subject: true, after: '<tail><be>(?: the \w+)? (?:responsible for|accountable for|in charge of|tasked with)'}
  - {facet: owns, score: 0.9, subject: true, after: '<tail><will> owns? '}
  - {facet: owns, score: 0.9, subject: true, after: '<possessive>(?: \w+)? <duty_noun> (?:is to|is \w+ing|are to|includes?)'}
  - {facet: owns, score: 0.9, needs: [duty], before: '<duty_noun> of <object_lead>', after: '<tail> (?:is to|is \w+ing|are to|includes?)'}
  - {facet: owns, score: 0.8, needs: [duty], before: 'it(?: is|''s) the (?:\w+ )?<duty_noun> of <object_lead>', after: '<tail> to'}
  - {facet: owns, score: 0.8, needs: [duty], before: 'it(?: is|''s) <object_lead>', after: '<possessive> (?:job|responsibility) to'}
  - {facet: owns, score: 0.8, needs: [duty], before: '<clause>as <object_lead>', after: '<tail>,? (?:(?:you|i)(?: are|''re| am|''m| will be) (?:responsible|accountable) for|you(?: will)? own|(?:your|my) (?:\w+ ){0,2}<duty_noun> is (?:to|\w+ing))'}
  - {facet: owns, score: 0.85, needs: [duty], before: '(?:key|important|big|core|main) parts? of <object_lead>', after: '<possessive> <duty_noun> is'}
  - {facet: owns, score: 0.85, subject: true, after: '<tail>(?::| -) (?:someone |the person )?(?:responsible for|owns|<duties>)'}
  - {facet: owns, score: 0.8, subject: true, after: '<tail>, (?:their|his|her) (?:\w+ )?<duty_noun> is'}
  - {facet: owns, score: 0.75, needs: [duty], before: '^<filler>?what <object_lead>', after: '<tail> (?:does|do) is'}
  - {facet: owns, score: 0.75, subject: true, after: '<tail>(?:<be> the (?:\w+ )?(?:dri|owners?|point of contact)|<will> (?:acts?|serves?) as|<be> focused on|<will> (?:looks? after|takes? care of)|<will> focus(?:es)? on)'}
  - {facet: owns, score: 0.85, needs: [duty], before: '(?:my|your|our) (?:\w+ ){0,2}<duty_noun> as <object_lead>', after: '<tail>,? is (?:<adverb> |just )?(?:to|\w+ing)'}
  - {facet: owns, score: 0.8, needs: [duty], before: '(?:that''s|that is|this is|it''s) (?:<adverb> )?the (?:\w+ )?(?:job|responsibility) of <object_lead>', after: '<tail>(?: -|:) \w+'}
  # What a role does not own ranks below what it does.
  - {facet: owns, score: 0.6, subject: true, after: '<tail>(?:<be> not|(?: isn''t| aren''t)) (?:responsible for|accountable for|in charge of)'}
  - {facet: owns, score: 0.6, subject: true, after: '<tail> (?:should|must)(?: <adverb>)? (?:lead|drive|manage|oversee|handle|run) <object_start>', unless: [anecdote, limit, quantity]}
  - {facet: owns, score: 0.65, subject: true, after: '<tail>(?: <adverb>)? (?!answers to|<verdict>)<duties> <object_start>', unless: [anecdote]}
  - {facet: owns, score: 0.65, subject: true, after: '<tail>(?: <adverb>)? (?:do|does) (?:the|all|all of|most of|our) (?!(?:the )?(?:same|following|opposite|rest|best|right|wrong)\b)\w+', unless: [anecdote]}
  - {facet: owns, score: 0.6, needs: [agent], before: '(?<!that )(?<!which )(?:is|are) (?:owned|led|managed|handled|run|driven) by <object_lead>', after: '<phrase_end>'}
  - {facet: owns, score: 0.55, subject: true, after: '<tail>(?: <adverb>)? (?!<verdict>)<duty> <object_start>', unless: [anecdote]}
  - {facet: owns, score: 0.48, subject: true, after: '<tail> will(?: <adverb>)? <duty> <object_start>', unless: [anecdote]}

  - {facet: hiring, score: 0.95, needs: [hire], before: '<hiring_verb> <object_lead>', after: '<tail>,? (?:only |just )?(?:when|once|until|before|after|as soon as|if|unless|too early|too late|too soon|first|(?<!, )who)', unless: [anecdote]}
  - {facet: hiring, score: 0.9, needs: [hire], before: '(?:(?:should|shouldn''t|should not|never|don''t|do not|only|time to|when to|how to|ready to|no need to|(?:before|when) (?:you|we))(?: go)? <hiring_verb>|(?:when|before|^start) (?:you''re )?(?:hiring|interviewing)) <object_lead>', after: '<phrase_end>', unless: [anecdote]}
  - {facet: hiring, score: 0.85, needs: [hire], before: '^<filler>?(?:once|when|after|as soon as|at) [^,]{5,70}, (?:then )?(?:you |we )?(?:can )?<hiring_verb> <object_lead>', after: '<phrase_end>'}
  - {facet: hiring, score: 0.75, needs: [hire, need], before: 'you (?:have|need|want) to <hiring_verb> <object_lead>', after: '<tail> (?:to|who|that|with)', unless: [anecdote]}
  - {facet: hiring, score: 0.7, needs: [hire], before: '(?:^<filler>?|, )(?:we|i) (?:just |only |finally )?hired (?:our|my) first (?:\w+ )?', after: '<tail>(?:, [^,]{1,30},)? (?:when|once|after|before|at|from|in|about)'}
  - {facet: hiring, score: 0.7, needs: [hire], before: '(?:^<filler>?before we hired|avoid hiring|(?:if|when) (?:i''m|we''re|you''re) hiring) <object_lead>', after: '<phrase_end>'}
  - {facet: hiring, score: 0.8, needs: [hire], before: 'first (?:\w+ )?hire (?:should be|is) <object_lead>', after: '<phrase_end>'}
  - {facet: hiring, score: 0.8, needs: [need], before: '(?:you|we)(?: only| don''t| do not|''ll| will)? need <object_lead>', after: '<tail> (?:when|once|until|as soon as|before|after)'}
  - {facet: hiring, score: 0.8, needs: [hire], before: '^<filler>?hiring <object_lead>', after: '<tail> (?:only )?makes sense'}
  - {facet: hiring, score: 0.8, needs: [need], before: 'ready for <object_lead>', after: '<tail> (?:when|once|after)'}
  - {facet: hiring, score: 0.85, needs: [hire], before: 'look for in <object_lead>', after: '<phrase_end>'}
  - {facet: hiring, score: 0.8, subject: true, needs: [hire], after: '<tail>(?: (?:should|must|can) be hired| (?:hiring|interview) (?:plan|process) )'}
  - {facet: hiring, score: 0.6, needs: [hire], before: '^<filler>?(?:we |(?:we|you) need to )?<hiring_verb> <object_lead>', after: '<phrase_end>'}
  - {facet: hiring, score: 0.6, needs: [hire], before: '^<filler>?(?:we|i) hired <object_lead>', after: '<tail> (?:when|once|after|before|too|at [$]?\d\w*)'}

  - {facet: pay, score: 0.95, subject: true, needs: [pay], after: '<tail><will> (?:earns?|makes?|gets?|receives?|takes? home|(?:is|are|gets?|be) paid) .{0,50}?(?:<amount>|<pay_noun>)'}
  - {facet: pay, score: 0.85, subject: true, needs: [quantity], after: '<tail>(?: can|<will>) (?:makes?|gets?|keeps?|takes?) (?:about |around |up to )?(?:[$] ?\d[\w,.]*(?: (?:a|per) |(?<=\.)$)|\d+(?: ?%| percent) (?:of|on) (?:\w+ ){0,2}(?:deals?|sales?|revenue))'}
  - {facet: pay, score: 0.9, subject: true, needs: [pay], after: '<tail>(?:<be> (?:paid|compensated)|<be>(?: not)? eligible for .{0,30}?<pay_noun>)'}
  - {facet: pay, score: 0.9, subject: true, needs: [pay], after: '<possessive> <pay_noun> (?:is|are|should|will|consists|depends|ranges|starts)'}
  - {facet: pay, score: 0.85, needs: [pay], before: '<pay_noun> (?:for|of) <object_lead>', after: '<tail> (?:is|are|should|will|consists|depends|ranges|starts)'}
  - {facet: pay, score: 0.85, needs: [pay], before: '(?:pay|pays|paying|compensate) <object_lead>', after: '<tail> .{0,30}?(?:<amount>|<pay_noun>)'}
  - {facet: pay, score: 0.85, needs: [pay], before: '(?:decides?|decided|agreed?|says?|means?|suggests?|recommends?) (?:that )?<object_lead>', after: '<tail><will> (?:earns?|(?:is|are|gets?|be) paid) .{0,50}?(?:<amount>|<pay_noun>)'}
  - {facet: pay, score: 0.85, needs: [pay], before: '(?:gives?|offers?) <object_lead>', after: '<tail> (?:an? )?(?:(?!<function_word> )\S+ ){0,2}<pay_noun>', unless: [anecdote]}
  - {facet: pay, score: 0.8, needs: [pay], before: '^for <object_lead>', after: '<tail>(?: who [^,]{1,50})?, (?:the )?<pay_noun> (?:is|are)'}

  - {facet: metrics, score: 0.95, subject: true, needs: [metric], after: '<tail><be> (?:measured|evaluated|judged|assessed) (?:on|by|against)'}
  - {facet: metrics, score: 0.9, subject: true, needs: [metric], after: '<possessive>(?: \w+)? (?:<metric_noun>|goal(?= is \d)|performance|success|rate) (?:is|are|should be|will be|includes?)'}
  - {facet: metrics, score: 0.85, needs: [metric], before: '(?:<metric_noun>|measure of success) (?:for|of) <object_lead>', after: '<tail> (?:is|are|should be|includes?)'}
  - {facet: metrics, score: 0.85, needs: [metric], before: '<metric_noun> .{0,30}?\d.{0,25}? (?:for|per) <object_lead>', after: '<phrase_end>'}
  - {facet: metrics, score: 0.85, needs: [metric], before: '(?:^|(?:we|you|to) )(?:measure|evaluate|judge) <object_lead>', after: '<tail> (?:on|by|against)'}
  - {facet: metrics, score: 0.8, subject: true, needs: [metric], after: '<tail><will> (?:carry|carries|has|have|hits?|is on|are on) .{0,30}?<metric_noun>'}
  - {facet: metrics, score: 0.8, subject: true, needs: [quantity], after: '<tail> (?:should|must|needs? to|(?:is|are) expected to) (?:close|convert|win|hit|book|reach|retain) (?:at least |about |around )?(?:<amount>|\d+)'}
  - {facet: metrics, score: 0.75, subject: true, needs: [metric], after: '<tail>(?: (?:should|must|is expected to|are expected to|needs? to))? \w+ (?:at least |about |around )?(?:\d[\d-]*|<number_word>) (?:\w+ ){1,3}(?:per|a|each|every) (?:day|week|month|quarter)'}

  - {facet: reporting, score: 0.95, subject: true, needs: [report], after: '<tail>(?: can|<will>) reports?(?: <adverb>| up)? (?:to|into) <noun_lead><role>'}
  - {facet: reporting, score: 0.85, subject: true, after: '<tail> answers? to <noun_lead><role>'}
  - {facet: reporting, score: 0.8, needs: [report], after: '<tail>,? (?:who |which |that )?report(?:s|ing)(?: <adverb>| up)? (?:to|into) <noun_lead><role>'}
  - {facet: reporting, score: 0.7, subject: true, needs: [report], after: '<tail><will> reports?(?: <adverb>| up)? (?:to|into) '}
  - {facet: reporting, score: 0.6, needs: [report], before: '\w+ reports?(?: <adverb>| up)? (?:to|into) <noun_lead>', after: '<phrase_end>', unless: [anecdote, procedure]}

  - {facet: mistakes, score: 0.97, needs: [mistake], before: '<mistake_noun> (?:that |i see |we see |for |of |with |among |when hiring |in hiring |is hiring |is to hire |to hire )?<object_lead>', after: '<tail>(?: makes?| can make| often make| fall|<phrase_end>)'}
  - {facet: mistakes, score: 0.9, needs: [mistake], before: '<mistake_noun> (?:that )?(?:i see |we see )?(?:a lot of|lots of|many|most) (?:[\w-]+ ){0,2}', after: '<tail>(?: or [\w-]+ <role>)? make'}
  - {facet: mistakes, score: 0.9, needs: [mistake], before: 'the mistake of (?:hiring|promoting) (?:a team of |<object_lead>)', after: '<phrase_end>'}
  - {facet: mistakes, score: 0.96, needs: [mistake], before: '^<filler>?(?:hiring|promoting) <object_lead>', after: '<tail>(?: \w+){0,5} (?:is|was) (?:a|the) (?:\w+ )?<mistake_noun>'}
  - {facet: mistakes, score: 0.96, subject: true, needs: [mistake], after: '<possessive>(?: \w+){0,4} (?:<mistake_noun>|fail|fails|wrong)'}

  - {facet: rules, score: 0.96, subject: true, needs: [rule], after: '<tail> (?:should|must|can|needs?|owns?|is|are|has|have|<duty>|<duties>)'}
  - {facet: rules, score: 0.85, needs: [rule], before: '(?:one|1|per|for every|for each) <object_lead>', after: '<phrase_end>|<tail> per'}
  - {facet: rules, score: 0.8, needs: [need], before: '^<filler>?(?:never|don''t|do not|always) let <object_lead>', after: '<tail> \w+'}
  - {facet: rules, score: 0.8, needs: [need], before: '(?:one|1) ', after: '<tail> for (?:every|each) (?:\d+|<number_word>)'}
  - {facet: rules, score: 0.75, subject: true, after: '<tail> (?:can|should) (?:only )?(?:handle|manage|coach|cover|support) (?:about |up to )?(?:\d+|<number_word>)'}
  - {facet: rules, score: 0.8, subject: true, after: '<tail> (?:(?:should|must) (?:always|never|not|only)|shouldn''t|mustn''t|never|(?:is|are) not (?:permitted|allowed|meant|supposed) to)'}
  - {facet: rules, score: 0.78, subject: true, needs: [limit], after: '<tail> (?:should|must|needs? to|(?:is|are) expected to)(?! be assigned| receive)'}
  - {facet: rules, score: 0.7, needs: [praise], before: '^<filler>?(?:a |the )?(?:really )?(?:good|great|best) ', after: '<tail> (?!<function_word> (?<!is )(?<!are )(?<!has )(?<!have ))\w+', unless: [anecdote]}

  - {facet: general, score: 0.6, subject: true, after: '<tail><be> (?:a|an|the|someone|somebody|people|expected to|encouraged to|required to)', unless: [anecdote]}
  - {facet: general, score: 0.52, subject: true, after: '<tail>(?: <adverb>)? (?:(?:should|must)(?! receive| get| be assigned)|needs? to(?! be assigned)|ha(?:s|ve) to|works? (?:closely )?with|partners? with|collaborates? with)', unless: [anecdote]}
  - {facet: general, score: 0.58, subject: true, before: '^<filler>?(?:i think )?(?:most )?', after: '<tail> (?:always|often|usually|rarely|tend to) (?!<function_word> )\w+(?<!ed)', unless: [anecdote]}
  - {facet: general, score: 0.68, needs: [duty], before: '<clause>as an? (?:<modifier> )?', after: '<tail>,? you (?:<adverb> )?(?:should|must|need to|have to|sometimes|tend to|want (?:to|no))', unless: [anecdote]}
  - {facet: general, score: 0.66, needs: [being], before: '(?:<clause>|(?:things?|parts?) (?:about|of) )being an? (?:<modifier> |solo )?', after: '<tail> (?:is|means) \w+', unless: [anecdote]}
  - {facet: general, score: 0.6, needs: [attitude], before: '(?:<clause>|reasons? why )(?:most |many |a lot of )?', after: '<tail>(?: <adverb>)?(?: don''t| do not)? <attitude> (?!(?:to \w+ )?(?:it|that|this|these|those|them)\b)\w+', unless: [anecdote]}
  - {facet: general, score: 0.48, subject: true, before: '^<filler>?(?:i think )?(?:an? |every |most |all )?', after: '<tail>(?: <adverb>)? (?:is|are|tend to|spends?|provides?|plays?)', unless: [anecdote]}
  - {facet: general, score: 0.4, subject: true, after: '<tail>(?: <adverb>)? (?:is|are|will|can|may|has|have|do|does|don''t|doesn''t|needs?|wants?|tend to|spends?|uses?|gets?)', unless: [anecdote]}
  - {facet: general, score: 0.3, subject: true, after: '<tail>(?: <adverb>)? [a-z]+[^s\W]s (?:the|a|an|every|each|all|our|with|up|on)', unless: [anecdote]}
