# English terms of the packaged themes. docs/themes.md explains the five lists and the notation.
grammar:
  # The longest ending that a word has, and what replaces it.
  plural: {
    "": [s], s: [], ss: [sses], x: [xes], ch: [ches], sh: [shes], y: [ies], ay: [ays], ey: [eys], ed: [], ly: [],
  }
  verb: {
    "": [s, ed, ing], e: [es, ed, ing], y: [ies, ied, ying], ay: [ays, ayed, aying], pay: [pays, paid, paying],
    ey: [eys, eyed, eying], oy: [oys, oyed, oying], ch: [ches, ched, ching], sh: [shes, shed, shing],
    ss: [sses, ssed, ssing], sell: [sells, sold, selling], uild: [uilds, uilt, uilding], hold: [holds, held, holding],
    drop: [drops, dropped, dropping], cut: [cuts, cutting], run: [runs, ran, running], set: [sets, setting],
    hit: [hits, hitting], sit: [sits, sat, sitting], plit: [plits, plitting], give: [gives, gave, given, giving],
    grow: [grows, grew, grown, growing], lead: [leads, led, leading], win: [wins, won, winning],
    make: [makes, made, making], ncel: [ncels, nceled, ncelled, nceling, ncelling], keep: [keeps, kept, keeping],
  }
  # Whether a word takes the plural in front of another noun or adjective.
  plural_modifiers: false
  invariable: [
    and, the, our, your, their, for, per, with, them, that, this, who, you, how, much, more, new, out, into, from, each,
    other, are, not, off, high, low, higher, lower, first, one, top, good, great, bad, right, wrong, annual, sale, big,
    small, large, free, full, total, whole, own, some, too, what, they, were, direct,
  ]

# These count only in capitals, since they are also words: "aí" and "ia" in Portuguese.
acronyms: [ai, ml, rag]

# Words that say nothing of a subject, beside the stop words of concepts-en.yaml. No topic holds one.
empty_words: >-
  able absolutely across actually ago almost along amazing anybody anymore anyone available away awesome bad based
  basically became become began begin believe billion bit bunch call called came care certain certainly click come comes coming
  completely cool couple course create created currently days definitely didn doesn doing don done end enough ensure
  entire especially essentially etc everybody everyone everything exactly fact far feel felt few figure find five folks
  follow found four full give given going gonna got gotta guess guy guys half happen happened happens hard hear heard
  help hey high honestly hours http https huge idea imagine include includes including interesting isn keep kinda knew
  know laughs laughter learn least less link little long longer look looking looks lot lots love made make makes making
  mean mentioned million minutes month months need needed needs nice nobody number obviously ones page part particular
  people perhaps person piece place point possible pretty probably provide put question questions read real reason
  recently remember required saw say saying seem seems seen sense share show slide slides small somebody someone sounds
  start started stuff super sure take takes talk talked talking tell terms thank thanks think thinking thought thousand
  three time times together told took totally tried true try trying type understand unintelligible wanna want wanted
  wants wasn way ways week weeks went whole won work worked working works wouldn www year years

# What follows one of these with no article is often a subject: "about security", "in machine learning".
subject_words: about around for in into of on regarding with
# A word with such an ending is a verb's form, and no part of a subject.
verb_endings: []
# A phrase about one of these is a kind of person, place or thing, and no subject.
vague_words: >-
  account addition agreement answer application area attention business call candidate case channel child children client
  comment company condition connection conversation customer date deal department description detail developer direction
  doc document email employee engineer engagement environment episode event example experience feature field file folder
  form friend functionality group guest implementation information instance issue item leader level line list location
  maintainer manager meeting member message minister moment name note object official opinion opportunity option
  organization organisation owner partner position post problem process product professional project relation report
  request response result review school section session side situation solution stage statement status step
  system team teammate template topic user version world
  activity adult authority benefit board business buyer change citizen committee consumer cost country detail dollar
  effort employer entity family founder goal government institution item job life mind money need outcome parent
  people plan program progress provider purpose rate resource role service size source staff startup student support
  task teacher term tool value view woman women worker
# These tell which one or how much, so a phrase with one is no subject.
grading_words: >-
  average building creating early external future getting higher individual internal large larger late low lower
  multiple particular potential prior short similar single smaller top various young

01-ESTRUTURA-TIME:
  strong_terms: [
    team|org|organization|organisation|organizational|organisational|reporting|company|department|management structure,
    org|organization|organizational|organisational|team design|chart|topology,
    structure~|organize~|organise~|split~|restructure~|reorganize~ the|our|your|a|their team|org|department|organization|company,
    structure of the|our|your|a team|org|organization|company|department,
    team is|are structured|organized|organised|composed|split|divided, reporting line|relationship|chain,
    report~ directly|up to, roles and responsibilities, span of control, chain of command, reorg, re-org,
    flat|matrix|matrixed|functional organization|organisation|org|hierarchy, management layer,
    layer|level of management, division of labor|labour|responsibility, team composition|size|makeup, holacracy,
    org|team|functional|divisional|gm|pod model, centralized|decentralized|embedded model|org|organization,
    structure~|organize~ teams, who reports to, organized by|around function|product|region, hierarchy, headcount,
    reports|reporting to, report to the|a|me|him|her|them, reports|reporting into, cross-functional, business unit,
  ]
  terms: [
    hierarchical, head count, sub-team, build~|grow~|scale~ the|our|your|a|my|their team,
    build~ out the|our|your|a|my team, team of two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|about,
    team consists|comprises, made up of, person team|company, job title|family|level|grade, career ladder|path|track,
    individual contributor, middle management|manager, direct report, wear~ many|multiple hats, division of work,
    dotted line, responsibilities, staffing, silo|siloed, counterpart, pod, general manager,
    product|growth|platform|feature|functional|regional|core|independent|single-threaded team, team lead, ic, two-pizza,
    co-located, distributed|remote team, size of the|our|your team, people on the|my|our|your team, split~|divide~ into,
    sit~ under|within, roll~ up to, role clarity|definition, separate|dedicated role|function, in-house,
    area of responsibility|ownership, span of, reporting manager, ratio of engineers|designers|managers|reps,
    number of employees|engineers, reorganization|reorganisation, restructuring, squad, subteam,
    separate|dedicated|small|central|centralized|autonomous team, start~|form~|create~ the|a team,
    set|setting up a|the team|org|organization,
  ]
  weak_terms: [
    role, team, structure, organization|organisation|organizational, responsible for, function, position, head of,
    region|regional, org-wide, title, scope, assign~, handoff|hand-off, in charge of,
    sales|engineering|marketing|design|support|success|ops|operations|data team, department, division, responsibility,
    ownership, accountable, specialist, generalist, vp, director, centralized, decentralized, embedded, separate,
    dedicated, c-suite, c-level, cto, coo, cpo, cmo, cro, engineers, designers, pms, outsource~, contractor, org,
    founding|executive|leadership team,
  ]
  exclude: [
    data|file|folder|directory|code|class|page|url structure|hierarchy, play~ a|an role,
    play~ a|an big|key|huge|important|critical role, role model|play|playing, bug|expense|error|status report|reports,
  ]

02-PROCESSO-VENDAS:
  strong_terms: [
    sales process|cycle|call|pitch|motion|methodology|playbook|script|conversation|play|stage|strategy|deck|demo|meeting|technique|training|enablement|presentation,
    close~|win~ the|a|more|that|this deal|sale, close~|win~ deals|sales, handle~|overcome~ objection,
    handle~|overcome~ the|an|their|that objection, objection handling, discovery|closing|cold call, cold calling,
    closed won|lost, meddic|meddicc|meddpicc|meddppicc, spin|solution|consultative|value|social selling,
    enterprise|founder-led|outbound|inside|field|b2b|direct sales|selling, mutual action|close plan, economic buyer,
    buying process|committee|decision|signal, sales-led, close~ the|a|an customer|account,
    sales|selling skill|approach|tactic, how to sell, negotiate~ the|a contract|price, challenger sale|selling,
    deal cycle|review|stage|structure, objection, prospect, salesperson|salespeople|salesman, upsell|upselling,
    sales rep|representative|person|people|guy, sales team|leader|manager|org|organization|engineer, buyer, deals,
  ]
  terms: [
    sales, selling, pitch~, up-sell, cross-sell|cross-selling, account executive, sell~ to, sell~ it|them to,
    order form, purchase order, proof of value, procurement, rfp, renewal, value proposition, decision maker,
    go-to-market, negotiate~|negotiation, enterprise|big|large|new deal, sign~ the|a contract|deal, battlecard,
    potential|prospective customer|client|buyer, win|close|closing rate, reseller, poc, qbr,
    account plan|planning|strategy|expansion|owner|team, key|named|strategic|target|enterprise account, close date,
    closed deal, deal size|flow|registration, the|a|each|every|active deal, rep, ae, decision criteria|process,
    success criteria, business case, pre-sales, presales, post-sales, channel partner, land and expand, talk track,
    customer|client call|meeting, buying center, competitive deal|positioning, msa, statement of work, sold to,
    deal desk,
  ]
  weak_terms: [
    closing, closer, sell~, sale, deal, demo, contract, quote, proposal, opportunity, champion, follow-up, purchase~,
    quota, pain point, account, territory, trial, rapport, discovery, proof of concept, pilot,
    competitor|competition|competitive, budget, stakeholder, urgency, next step, deck, enterprise, mid-market, smb,
    forecast~, booking, sign~, pain, expansion, vendor, evaluation, b2b, crm, customer, client, buy, buying, convince~,
    persuade~, salesforce, sfdc,
  ]
  exclude: [
    big|great|good deal, deal~ with, sales tax, selling point, pitch in, a big|huge|good|great|bigger|real deal,
    of a deal, the real|whole deal, here's|what's the deal, deals with,
    sell|sold|selling the|my|our|his|their company|business, the deal with, account for, hard sell,
  ]

03-CONTRATACAO:
  strong_terms: [
    hiring|interview|interviewing|recruiting|recruitment process|manager|plan|panel|loop|team|decision|bar|pipeline|stage|practice|committee,
    job description|posting|interview|offer|opening|board|ad|application|applicant|candidate|search, talent acquisition,
    reference|background check, offer letter, phone screen, screening call|interview,
    technical|behavioral|coding|onsite|final|team|peer interview,
    interview~|source~|screen~|evaluate~|assess~ candidate, employee|hire onboarding, onboarding buddy,
    applicant tracking, candidate experience, employer brand|branding,
    hire~ great|good|better|senior|junior|smart|talented people|engineers, hire~ the right|best|wrong,
    when|who|how to hire, in|during an|the interview, hire~ your|our|their first, 30-60-90, hiring, hire|hired,
    candidate, applicant, recruit~, recruiter, recruitment, new hire, onboard~,
  ]
  terms: [
    interviewer|interviewing|interviewee, interview question, cover letter, open role|position|req,
    apply~ for the|a|this job|role|position, new employee|teammate|joiner|starter, new team member,
    probation|probationary, talent pool, culture|cultural fit, take-home, start date,
    first|early|key|senior|bad|great|wrong|next hire, hire~ for, ats, work trial|sample, whiteboard|whiteboarding,
    get|getting|got|find|finding|land|landing a|the job, job market|hunt|hunting|seeker,
    make|made|extend|accept|accepted an|the offer, candidacy, req, offboarding, interview~ for|with|at,
    top|attract|attracting|retain talent, bar raiser, right person|people, looking for someone|somebody,
    call|check|checking references, the|an|first|second|this|each interview, headhunter, sourcer, resume, cv,
    requisition, vacancy, backfill, internship, apprenticeship,
  ]
  weak_terms: [
    interview~, talent, referral, offer, ramp|ramping, scorecard, apply~, first day|week|month, reference, experience,
    reject~|rejection, linkedin, portfolio, join~, employer, rubric, opening, shortlist, orientation, buddy, look~ for,
    greenhouse, sourcing, screening, job, position, role, junior, senior, intern, skill, qualification, assessment,
    assignment, exercise,
  ]
  against: [
    podcast, episode, election, new users|customers,
  ]
  exclude: [
    release|good|great|perfect candidate for, release|presidential candidate,
    customer|user|client|product onboarding|interview, onboard~ customer|user|client,
    onboard~ new|the|a customer|user|client, onboarding flow|customer|user, hired gun,
  ]

04-COMISSIONAMENTO:
  strong_terms: [
    ote, on-target earnings, sales|earn|earned|pay|paid commission, base salary|pay, variable pay|comp,
    total comp|rewards, stock option, equity grant|package|refresh,
    pay|salary raise|rise|increase|cut|gap|equity|transparency|review|negotiation,
    signing|sign-on|performance|referral|annual|discretionary|retention|quarterly bonus, profit sharing, merit increase,
    quota attainment|relief|credit,
    commission|comp|compensation|bonus|pay|salary plan|structure|rate|scheme|package|band|range|scale|review|philosophy|model|component,
    incentive plan|pay|compensation, commission-based, negotiate~ salary|compensation|comp,
    negotiate~ your|my|their|a salary|compensation|comp|raise, spiff, clawback, compensation, salary, commission, comp,
  ]
  terms: [
    bonus|bonuses, wage, paycheck, remuneration, compensate~,
    pay~ people|employees|them|reps|engineers|developers|staff, a raise, payroll, quota,
    severance, market rate, hourly rate, cost of living, 401k, total|cash compensation, incentive structure|scheme,
    pay|paid|paying well|fairly|competitively, annual|merit|promotional raise, option pool|grant, strike|exercise price,
    employee|founder|more equity, rev|revenue share, salaried, stipend, overtime, take-home pay, minimum wage,
    get|got|gets equity, vesting|vested, rsu, underpaid, overpaid,
  ]
  weak_terms: [
    pay~, equity, incentive|incentivize~, accelerator, earn~, attainment, cliff, percentile, reward, employee, money,
    cash, income, raise, options, grant, vest, promotion, negotiate~, employer, per|a year, band, eligible, offer,
    benefits, perk, stock, shares, payout, get|gets|getting|got paid,
  ]
  exclude: [
    european|trade|exchange|communications commission, bonus point|episode|content|question|round, added|nice bonus,
    storage|disk|api|usage|compute quota, compensate~ for, comp sci, as a bonus,
  ]

05-METRICAS:
  strong_terms: [
    kpi, performance|leading|lagging indicator, acquisition cost, lifetime value,
    conversion|churn|retention|win|close|growth|renewal|response|open|click-through|activation|attrition|engagement|bounce|show rate,
    north star metric, key|success|business|vanity|sales|product|growth|usage|performance|core metric, unit economics,
    net|gross|dollar|revenue retention, payback period, net promoter,
    measure~|track~ success|performance|progress|productivity|impact,
    measure~ the|our|your success|performance|impact|effectiveness, daily|weekly|monthly active user, cac, ltv, metric,
    churn,
  ]
  terms: [
    conversion, okr, key result, recurring revenue, burn|run rate, active user, measure~, measurement|measurable,
    month-over-month, cohort, cycle time, cost per, revenue growth|target|goal, a/b test|testing,
    input|output|proxy|guardrail|health metric, retention curve|cohort, user|customer retention,
    statistical significance, statistically significant, move~ the needle, data-driven,
    quantify~|quantitative|quantifiable, look~ at the numbers|data, hit~ the|our|your|their number|target|goal,
    scorecard, time to value, sales|pipeline|deal velocity, average order|deal|contract value|size, satisfaction score,
    page view, dora, lead time, arr, mrr, acv, arpu, nrr, tcv, nps, csat, roi, roas, cpl, cpc, ctr, mau, dau,
  ]
  weak_terms: [
    dashboard, analytics, retention, revenue, percent|percentage, track~, forecast~, indicator, growth, number of,
    numbers, score, trend, experiment, actionable, optimize~, impact, outcome, success, report|reporting,
    statistic|stats, threshold, correlate~|correlation, calculate~, engagement, usage, velocity, data, survey, ebitda,
    gross|profit|operating|net margin, year-over-year, quarter-over-quarter, return on investment|equity, rate, ratio,
    target, goal, benchmark, baseline, average, median, margin, profit, chart, graph, increase~, decrease~, monthly,
    weekly, activation,
  ]
  against: [
    prometheus, opentelemetry, cpu, traces|tracing, kubernetes, grafana, observability, logs, latency, profiling, training data,
    false positive,
  ]
  exclude: [
    type|file|format|currency conversion, metric system|ton, security|safety|preventive measure, tape measure,
    for good measure,
  ]

06-FUNIL-APLICACAO:
  strong_terms: [
    sales|marketing|conversion|lead|application|acquisition|webinar funnel, top|bottom|middle of funnel,
    top|bottom|middle of the funnel,
    lead generation|gen|scoring|score|qualification|magnet|nurturing|routing|source|flow|capture|form|status|list,
    qualified|inbound|outbound|warm|cold|hot|unqualified|sales|marketing lead|opportunity|pipeline,
    qualify~|generate~|nurture~|route~|convert~|disqualify~ lead|prospect|opportunity|pipeline,
    qualify~ the|a|an|every|each lead|prospect|opportunity, demand generation|gen, pipeline generation|coverage|review,
    deal pipeline, qualification criteria|call|question|process|framework, bant, ideal customer, sales accepted,
    prospecting, cold email|outreach|outbound, account-based marketing, mql, pql, funnel,
  ]
  terms: [
    sales|business development rep|representative, icp, nurture~, disqualify~, new|more|the|of|our|these|those leads,
    landing page, customer|user acquisition, outreach, drip|email|marketing campaign|sequence, buyer|customer journey,
    book~ a|the demo, appointment setter|setting, call to action, qualification,
    lead conversion|volume|quality|response, pipeline creation|quality|health|management|stage,
    build~|create~|fill~ pipeline, of|in pipeline, acquisition channel, paid acquisition|ads|marketing,
    sign-up|signup flow, drop-off, top-of-funnel, unqualified, intent signal|data, waitlist, trial conversion,
    free to paid, sdr, bdr, inbound, outbound, qualify~ them|out, qualifying,
  ]
  weak_terms: [
    lead, qualify~, pipeline, sql, prospect, opportunity, campaign, convert~, conversion, signup, sign-up, webinar,
    marketing, stage, attribution, awareness, traffic, sales, visitor, ads, seo, channel, routing, sequence, touchpoint,
    acquisition, segment, persona, contact,
  ]
  against: [
    database, query, postgres, mysql, schema, deploy~, compiler, ci, candidate, applicant, recruiter,
  ]
  exclude: [
    data|ci|cd|build|deployment|release|delivery|etl|ml|training|rendering|hiring|candidate pipeline, lead|leads to,
    team|tech|technical|engineering|design|project lead|leads, lead time|developer|engineer|designer|maintainer,
    sql query|server|database|injection, lead|leads us|me|you|into|people|them, product pipeline,
    lead singer|investor|author, qualify|qualified|qualifies for|to|as, well|highly qualified,
  ]

07-PRICING:
  strong_terms: [
    price point|increase|list|tag|sensitivity|war|change|anchoring|hike|cut|elasticity,
    raise~|lower~|increase~|cut~|set~|drop~ price, raise~|lower~|increase~|cut~|set~|drop~ the|our|your|their|a price,
    list|sticker|unit|premium|purchase price, willingness to pay, volume|annual|multi-year discount,
    discount approval|policy|code, how much to charge, charge~ more|less|per, freemium,
    usage-based|seat-based|value-based billing,
    pricing model|strategy|page|tier|plan|change|structure|power|decision|experiment|research, pricing and packaging,
    value-based|usage-based|seat-based|dynamic|per-seat|tiered pricing, give~|offer~ discount, give~|offer~ a discount,
    price~ it|yourself, price~ your|our|the product|service, van westendorp, paid|premium|pro tier, pricing, discount~,
  ]
  terms: [
    charge~ for|them|people|customers|money|you, per seat|user|month, monetize~|monetise~|monetization,
    subscription|license|licensing|monthly|annual|flat fee|model|cost, revenue model, willing to pay,
    paying|paid customer|user|version|feature|product, free trial|version, dollars|bucks a|per month|year, coupon,
    overage, sku, paywall, high-ticket, charge|charges|charged|charging, pay|paying for it|this|that,
    hourly|day|flat|published rate, revenue|take rate, transaction|platform|service|setup fee, too expensive|cheap,
    price-sensitive, free product|user|users, pay as you go, per-seat, usage-based, how much does it cost,
    annual|monthly plan|subscription, open core, free|paid|premium|enterprise|pro tier|plan, price|priced,
    undercharge~|underpriced, overcharge~|overpriced,
  ]
  weak_terms: [
    value, cost, fee, subscription, tier, pay~, billing|billed, premium, seat, margin, for free, free, upgrade~,
    revenue, money, budget, worth, a|per month, per hour, commercial, afford, invoice, undercut, customers, expensive,
    cheap|cheaper, affordable, packaging, bundle, dollar, bucks, business model,
  ]
  against: [
    battery, charger,
  ]
  exclude: [
    stock|share|strike|exercise price, in charge, in charge of|for, free of charge, take|took|taking charge,
    lead~ the charge,
  ]

08-FERRAMENTAS:
  strong_terms: [
    tech|technology|tool|software|sales|marketing|martech stack, tool we|they|i|you use, tool that we|they|i|you use,
    marketing automation, system of record, crm tool|system|software|platform|data, crm, hubspot,
  ]
  terms: [
    tools|tool, tooling|toolset|toolchain|toolkit, google docs|sheets|drive|calendar|analytics|workspace|meet,
    microsoft teams|excel, power bi, vs code, use~ slack|notion|zoom|excel|github|linear, spreadsheet, dialer,
    sales|marketing|productivity|collaboration|internal|management|automation|analytics|communication|saas|tracking|recording|sourcing tool|tooling,
    looker studio, google doc|sheet|form, chrome|browser extension, favorite|favourite tool|app, greenhouse,
    salesforce|salesloft, sfdc, pipedrive, marketo, zoominfo, gainsight, clari, chorus, gong, zoho, pardot, mailchimp,
    zendesk, intercom, freshdesk, servicenow, jira, asana, trello, clickup, confluence, basecamp, airtable, figma, miro,
    calendly, zapier, docusign, looker, tableau, mixpanel, sisense, metabase, netsuite, quickbooks, zuora, bamboohr,
    expensify, okta, 1password, workday, erp,
  ]
  weak_terms: [
    software, platform, integration|integrate~, automation|automate~, app, dashboard, vendor, workflow, stack, saas,
    license, sync~, we|i use, click~, log|logging|logged in, login, slack, zoom, notion, excel, plugin, extension,
    configure~, install~, tab, button, sidebar,
  ]
  against: [
    compiler, debugger, javascript, kubernetes, command line, programming language, runtime, library, codebase, llm,
  ]
  exclude: [
    software engineer|engineering|developer|development|company|industry,
    developer|dev|build|cli|testing tool|tooling, tool call|calling,
  ]

09-GESTAO:
  strong_terms: [
    people|performance|team management,
    management|leadership style|skill|training|philosophy|principle|development|practice|role,
    manage~|lead~ a|the|your|my|their team, "1:1|1-1|1-on-1 meeting",
    performance review|improvement|evaluation|feedback, micromanage~|micromanagement|micromanager, skip-level,
    as|being|become|becoming a manager|leader, constructive|360|critical feedback,
    team|staff|weekly|leadership|recurring|daily meeting, run~ a|the|effective meeting,
    underperformer|underperformance|underperforming, servant leadership, succession planning, manage~ up,
    manage~ someone|somebody|performance, manager's job|role, be a manager|leader, engineering management,
    first-time|new|frontline managers, manage~ by|through, lead~ by example, hold~ people|them|someone accountable,
    radical candor, decision-making process|framework, operating cadence|rhythm, set~ okrs,
    management|leadership lesson|advice|book|coaching, good|great|bad|first-time|effective|better manager|leader|boss,
    manage~ people|teams|others|managers|engineers, lead~ teams|managers|engineers, coach~, direct report,
    people management, a|the|every|each manager, your|their|my manager|boss, one-on-one,
  ]
  terms: [
    leadership, delegate~|delegation, mentoring|mentorship, people manager|leader, "1:1s", "your|our|their|weekly|regular|each 1:1", all-hands, stand-up,
    decision-making, make~ decisions, accountability, okr, goal setting, set~ goals|expectations|priorities|direction,
    career development|growth|conversation, strategic|quarterly|annual|sprint planning, project|change|time management,
    fire~ people|someone|somebody, layoff, lay|laid|laying off, meeting agenda|cadence, difficult|hard conversation,
    managers, leaders,
    managing, as|being a|the ceo|founder|executive, run~ the|a|your company|team|business,
    lead~ the|this|that team|company|organization, hard|tough|big|difficult|important decision,
    make~ a|the decision|call, impact|talent|annual|quarterly review, high|low|top performer, your|their|my reports,
    top-down, bottom-up, buy-in, goal-setting, planning process|cycle, offsite, development|growth|action plan,
    let|letting someone|people|them go, empower~ people|teams|employees,
    honest|direct|negative|positive|regular|peer feedback, leadership team, exec|executive team, meetings,
    set~ clear goals|expectations, calibration, trust~ your|the team|people, standup, retrospective,
    give~|receive~ feedback, leading people, team development|performance|health, high-performing team,
  ]
  weak_terms: [
    management, meeting, manage~, feedback, agenda, priority|prioritize~|prioritization, decision, goal,
    alignment|align~, cadence, expectation, planning, promotion, empower~, stakeholder, check-in, mentor, lead|leading,
    your|my team, direction, performance, behavior|behaviour, conflict, autonomy, trust, communicate~, influence, board,
    career, status update, responsibility, listen|listening, clarity, async|asynchronous, manager, leader, executive,
    "1:1", ceo, boss, strategy, vision, strengths, weaknesses, fired, firing,
  ]
  exclude: [
    package|password|memory|state|file|dependency|content|configuration|secrets|window|asset|wealth|key|identity|access manager|management,
    product|account manager|management, manage~ to, market|industry|thought leader|leadership,
    incident|cable|risk|error|data|device|cluster|order|vulnerability|source|code management,
    customer|user|product|community|instant feedback, feedback loop, hiring manager,
  ]

10-CULTURA-GAMIFICACAO:
  strong_terms: [
    gamification|gamify~, company|core|our|shared values, psychological safety,
    employee|team engagement|morale|recognition|happiness|satisfaction|motivation, team building|bonding|spirit,
    motivate~ people|employees|teams|reps, motivate~ the|your|our|their team, intrinsic|extrinsic motivation,
    sales contest|competition, president's club, leaderboard, diversity and inclusion, sense of belonging,
    work-life balance,
    company|team|corporate|organizational|workplace|work|engineering|sales|remote|startup|strong|toxic|great|good|healthy|product|winning|internal|feedback culture,
    build~|create~|foster~|change~|shape~|scale~|define~ a|the|our|your culture, a culture of|where|that,
    culture and values, culture pillar|deck|carrier|change, celebrate~ wins|success|failure, celebrate~ the wins,
    operating principle, culture, our culture, morale,
  ]
  terms: [
    motivation, motivate~, burnout, burned|burnt out, recognition, celebrate~|celebration, kudos, diversity,
    camaraderie, ritual, well-being, wellbeing, code of conduct, work environment, blameless,
    demotivated|demotivating|demoralizing, coffee chat, happy hour, cultural, mission-driven,
    sense of purpose|ownership|community|urgency, feel~ safe|valued|included|appreciated|welcome, hackathon,
    hack day|week, team lunch|dinner|event|outing, company dna|mission|retreat, way of working, remote-first,
    all-remote, harassment, toxic, high-performing, streak, team|employee|people happy, high standards,
    unconscious bias, perk, belonging, inclusion|inclusivity, offsite, retreat,
    inclusive environment|team|workplace|language|behavior|leadership|company, be|being|more|an|and inclusive,
  ]
  weak_terms: [
    values, trust, transparency|transparent, engagement|engaged, fun, collaboration|collaborative, autonomy, diverse,
    inspire~, norms, workplace, culturally, encourage~, behavior|behaviour, principle, dna, ethos, mindset,
    happy|happiness, passion|passionate, energy, appreciate~|appreciation, environment, safe, curiosity, friendship,
    foster~, vibe, shout-out, shoutout, reward~, award, prize, badge, contest, competition, mission, purpose, empathy,
    kindness, respect, gratitude, proud, pride, employee, teammate, coworker, colleague, humility, humble,
  ]
  exclude: [
    pop|popular|internet|cancel culture,
    speech|voice|image|facial|face|pattern|revenue|brand|name|character recognition, counter-culture,
    motivation behind|for,
  ]

21-RETENTION:
  strong_terms: [
    customer|user|revenue|dollar|net|gross|logo|cohort|subscriber|client retention|churn,
    retention rate|curve|cohort|problem|strategy|metric|number, churn rate|risk|reason|prevention,
    retain~ customers|users|subscribers|clients, retain~ the|our|your|their|those|existing customers|users|clients,
    keep~|lose|losing|lost customers|subscribers|clients, lose|losing|lost a|the|our|your customer|client,
    customer loyalty|attrition|lifetime, renewal rate|risk|conversation|forecast, at-risk customer|account|renewal,
    leaky bucket, win-back, cancellation flow|rate|reason|survey, cancel~ their|the|my|your subscription,
    resurrected|dormant|lapsed|retained|returning user|customer,
  ]
  terms: [
    retention, churn|churned, renewal, stickiness, sticky product|feature, repeat customer|purchase|usage|business, loyal customer|user,
    keep~ coming back, re-engage~|re-engagement|reactivation, habit-forming, habit loop, nrr, lifetime value, ltv,
    switching cost, stop|stopped using the|our|your product, user|customer engagement, customer health, downsell,
  ]
  weak_terms: [
    renew~, retain~, cancel~|cancellation, cohort, sticky, loyalty|loyal, subscription|subscriber, engagement, habit,
    churning, activation, downgrade~, contraction, stick around, existing customer|user, active user,
    customers, users,
  ]
  against: [
    backup, logs, storage, vesting, employees, database,
  ]
  exclude: [
    data|log|record|document|email|backup|message|knowledge retention, retention policy|period|bonus|grant,
    employee|talent|staff|team|member|contributor|developer retention|churn|turnover, code|api|dependency|framework churn,
    churn~ out|through|away, hiring|recruiting|recruitment and retention, certificate|visa|domain renewal,
  ]

22-POSITIONING:
  strong_terms: [
    product|brand|market|competitive|company positioning, positioning statement|exercise|strategy|work,
    positioning and messaging, messaging and positioning, position~ the|our|your|their|a product|company|brand,
    position~ ourselves|yourself|themselves|itself|it as|against, value proposition|prop,
    unique selling point|proposition, category creation|design|creator, create~ a category, create~ a new category,
    market category, competitive alternative|differentiation, differentiated value, key|unique|competitive differentiator,
    differentiate~ ourselves|yourself|themselves|us, strategic|sales|company|brand narrative,
    brand promise|story|identity|strategy, core|key|product|brand messaging, messaging framework|house, positioning,
  ]
  terms: [
    differentiator, differentiation, tagline, elevator pitch, target market|audience|customer|segment|buyer,
    reposition~, rebrand~, market segment|segmentation, buyer persona, ideal customer, competitive landscape,
    set~ us|you|them apart, stand~ out from, new category, value driver, niche market, best-fit customer,
  ]
  weak_terms: [
    messaging, differentiate~, brand|branding, narrative, competitor|competition, category, niche, persona, resonate~,
    audience, storytelling, unique, alternative,
  ]
  against: [
    css, pixel, gps,
  ]
  exclude: [
    absolute|relative|fixed|global|cursor|camera positioning, automatic differentiation,
    employee|employer|employment value proposition, instant|direct|text messaging, messaging app|queue|system|protocol|service,
  ]

23-GROWTH:
  strong_terms: [
    growth loop|model|strategy|channel|lever|engine|experiment|team|hack|hacking|hacker|tactic|marketing|motion|playbook,
    product-led|sales-led|marketing-led|community-led|viral|organic|user|paid growth, plg,
    viral loop|coefficient, virality, user|customer acquisition, acquisition|distribution channel|loop|strategy,
    acquire~ users|customers, acquire~ new|more users|customers, referral loop, network effect, word of mouth,
    activation rate|metric|moment|milestone, user activation, grow~ the|our|your|their business|revenue|audience,
    grow~ the|our|your|their user|customer base, drive|drives|driving|drove|accelerate growth, head of growth,
    first 10|ten|100|hundred|1000|thousand customers|users, hypergrowth|hyper-growth, self-serve funnel|motion,
  ]
  terms: [
    growth rate|curve|stage|target|goal, revenue|company|business|rapid|exponential|explosive|customer growth,
    go|goes|going|went viral, flywheel, hockey stick, get|getting|got|gain|gaining|gained traction, early traction,
    paid acquisition, bottom-up|bottoms-up adoption, onboarding flow, sign-up|signup flow, aha moment,
    get|getting|got|attract|attracting more|new users|customers, grow~ organically, scale~ the|our|your|a business|company,
    conversion optimization, referral program, freemium,
  ]
  weak_terms: [
    growth, traction, viral, signup|sign-up, activation, organic|organically, referral, adoption, self-serve, user base,
    new users|customers, funnel, conversion, grow~, experiment, channel,
  ]
  against: [
    career, candidate, employee,
  ]
  exclude: [
    personal|career|professional|economic|population|gdp|individual growth, growth mindset|plan|area|opportunity,
    growth and development, grow~ up, employee|candidate referral program,
  ]

24-FUNDRAISING:
  strong_terms: [
    fundraising|fundraise|fund-raising, raise~ money|capital|funding|funds|venture|vc,
    raise~ a|the|our|your|their|that|another round|seed|series, raise~ more|some money|capital,
    seed|funding|financing|angel|pre-seed|bridge|venture round, round of funding|financing|investment,
    series a|b|c|d round|funding, a|our|the|their|your series a|b|c|d, seed funding|money|investor|investment|stage,
    venture capital|capitalist|funding|fund|firm|money|debt|backed, vc, angel investor|investment|investing,
    term sheet, cap table, convertible note, safe note, pre-money|post-money, liquidation preference, lead investor,
    pitch~ investors, pitch~ to investors, investor update|meeting|pitch|deck, outside funding|capital|money|investment,
    take|took|taking|taken funding|investment, down round,
  ]
  terms: [
    investor, valuation, dilution, pitch deck, pre-seed, y combinator, yc, crowdfunding, bootstrapped, self-funded,
    get|got|getting funded|funding, private equity, board seat, due diligence, limited partner, funding,
  ]
  weak_terms: [
    raise~, round, capital, invest~|investment, equity, runway, fund~, angel, seed, pitch~, million, ipo, accelerator,
    bootstrap~, dilute~, startup, venture,
  ]
  against: [
    donation, charity, nonprofit|non-profit, maintainer, grant, government,
  ]
  exclude: [
    investor relations,
  ]

25-PRODUCT:
  strong_terms: [
    product strategy|management|discovery|roadmap|vision|sense|development|decision|thinking|requirement|design|review|spec|principle,
    product-market fit, pmf, minimum|minimal viable product, user|customer research|discovery|interview|development,
    talk~ to customers|users, talk~ to|with our|your|the|their customers|users, listen~ to customers|users,
    listen~ to our|your|the|their customers|users, jobs to be done, feature prioritization|creep|factory,
    prioritize~ features, what to build, build~ the right|wrong thing|product, usability test|testing|study,
    build~ a|the great|good|better product, prd, continuous discovery,
  ]
  terms: [
    roadmap, mvp, feature request, user|customer|product feedback, product manager|team|leader|org|idea|launch,
    user|customer need|problem|pain, build~ products, build~ a|the|our|your product, user story|journey,
    validate~ the|an|your|our idea|assumption|hypothesis, early adopter, beta user|tester|customer, design partner,
    ship|shipping|shipped|launch|launching features|products, user experience, product people|person,
  ]
  weak_terms: [
    product, feature, prototype~, prioritize~|prioritization, backlog, iterate~|iteration, usability, ux, launch~, beta,
    pain point, validate~, hypothesis, pm,
  ]
  exclude: [
    microsoft mvp, dot product, career roadmap,
  ]

26-LEADERSHIP:
  strong_terms: [
    leadership style|skill|philosophy|principle|lesson|development|training|advice|coaching|quality,
    servant|situational|good|great|strong|effective|authentic leadership, as|being|become|becoming|be a leader|ceo,
    as|being the ceo|leader, good|great|bad|effective|better|best|strong|first-time leader|ceo,
    lead~ by example, ceo's|leader's job|role, job|role of a|the ceo|leader, founder mode, executive coach|coaching|presence,
    lead~ a|the|your|my company|organization, lead~ people, inspire~ people|others, inspire~ the|your|their team,
    set~ the|a vision|direction|tone, communicate~ the|a|your vision, lead~ through|with change|crisis|empathy,
    influence without authority,
  ]
  terms: [
    leadership, hard|tough|difficult decision|conversation|call, build~|earn~ trust, emotional intelligence,
    self-awareness, empower~ people|teams|others, delegate~|delegation, disagree and commit, company|shared vision,
    step|stepped|stepping down as, run~ a|the company, rally~ the|your team, micromanage~|micromanagement,
  ]
  weak_terms: [
    leader, ceo, vision, trust, vulnerable|vulnerability, humility|humble, empathy, inspire~, accountability, courage,
    empower~, conviction, influence,
  ]
  against: [
    raft, replica, cluster, approval,
  ]
  exclude: [
    market|industry|thought|category|technology|cost leader|leadership, leader election, a leader in,
    leadership team|group|meeting|approval|sync|page,
    sales|marketing|senior|executive|engineering|department|regional|cs|product|finance|division leadership,
  ]

27-STRATEGY:
  strong_terms: [
    company|business|corporate|competitive|good|bad|long-term|winning strategy, competitive advantage|moat,
    strategic planning|plan|bet|choice|decision|priority|direction|thinking|advantage, moat, business model,
    unfair|first-mover|sustainable advantage, barrier to competition, where to play, blue ocean, innovator's dilemma,
    total addressable market, addressable market, pivot~ the|our|your company|business, mission and vision,
    vision and strategy, strategy and execution, strategy document|doc, disruptive innovation,
  ]
  terms: [
    market size|share|opportunity|timing|entry, tam, defensible|defensibility, incumbent, commoditize~|commoditization,
    beachhead, go|going|move|moving|moved upmarket, enter~ a|the market, new market, big bet, pivot~, economies of scale,
    vertical integration, compete~ with|against, competitive landscape, our|your|their strategy, long-term vision,
  ]
  weak_terms: [
    strategy, strategic, competitor|competition, compete~, market, bet, vision, long-term, disrupt~|disruption, wedge,
    advantage, trade-off|tradeoff,
  ]
  exclude: [
    pivot table|point, deployment|branching|caching|testing|backup|merge|migration strategy,
    strategic account|customer|enterprise,
  ]

28-MARKETING:
  strong_terms: [
    content|email|product|digital|performance|developer|brand|influencer|affiliate|event|inbound|growth marketing,
    marketing strategy|campaign|channel|plan|budget|spend|program|mix|message|effort|tactic|activity,
    brand awareness|campaign|marketing|voice, build~ a|the|our|your brand|audience, search engine optimization, seo,
    paid ads|media|search|social|advertising|marketing, ad campaign|spend|copy, google|facebook|linkedin ads,
    content strategy|calendar, editorial calendar, public|media|analyst relations, press release|coverage,
    social media strategy|marketing|campaign, demand generation|gen, thought leadership, copywriting,
  ]
  terms: [
    marketing, marketer, advertising|advertise~, email|social|nurture|integrated|launch campaign, landing page,
    target audience, organic traffic|search|social, product hunt, call to action, influencer, adwords, branding,
    launch plan|day|post, trade show, field marketing,
  ]
  weak_terms: [
    campaign, brand, audience, ads, newsletter, blog, social media, webinar, content, traffic, awareness, press,
    sponsorship, impressions, keyword, promote~,
  ]
  exclude: [
    marketing team|department|ops|operations|manager|handbook|site|website|project|label, sales and marketing,
  ]

29-CUSTOMER-SUCCESS:
  strong_terms: [
    customer success|support|service|onboarding|satisfaction|health|experience|adoption|outcome|escalation|care,
    client|user onboarding, onboard~ customers|clients, onboard~ new|the|a customer|client, success plan|planning,
    health score|scoring, executive|quarterly business review, time to value, time to first value, csat,
    support ticket|request|queue|case, angry|unhappy|upset customer, voice of the customer,
  ]
  terms: [
    ebr, qbr, nps, net promoter, help desk|center, support team|agent|rep, cadence call,
    customer relationship|journey|lifecycle|complaint|advocacy|goal, account health, happy customer, product adoption,
    post-sales|post-sale, trusted advisor, technical support, delight~ customers|users, help~ customers,
  ]
  weak_terms: [
    adoption, escalation|escalate~, ticket, renewal, sla, response time, onboarding, kickoff, satisfaction,
    enablement, complaint, csm, support engineer,
  ]
  exclude: [
    customer success manager|engineer|team|leadership|department|operations|ops|handbook,
  ]

30-FOUNDING:
  strong_terms: [
    start~|found~|co-found~ a|my|your|their|our company|startup|business, start~ my|your|their|our own company|business,
    startup|business idea, solo|first-time|technical|second-time|repeat founder|co-founder|cofounder,
    find|finding|found|choose|choosing a co-founder|cofounder, co-founder|cofounder|founder relationship|conflict|breakup,
    founder-market fit, founding story|team, being|become|becoming|be a|an founder|entrepreneur, entrepreneurship,
    quit|quitting|left|leave|leaving my|your|their job, indie hacker, bootstrap~ a|the|my|your company|business|startup,
    early-stage startup|company|founder, equity split, lifestyle business,
  ]
  terms: [
    entrepreneur|entrepreneurial, my|your co-founder|cofounder, start~|found~ the|this company|business, as a founder,
    side project|hustle|business, bootstrapped|bootstrapper, build~ a company|business|startup, day job,
    first customer, y combinator, ramen profitable, solopreneur, take|took|taking the leap|plunge,
  ]
  weak_terms: [
    founder, co-founder|cofounder, startup, founded, early days, founding, savings, incorporate~, bootstrap~, full-time,
  ]
  against: [
    episode, joined by, listeners,
  ]
  exclude: [
    startup time|script|cost, founders talk,
  ]

31-CASH:
  strong_terms: [
    cash flow|burn|management|position|reserve|runway|balance, burn rate|multiple, months|years of runway,
    extend~ our|your|the|their runway, run~ out of money|cash|runway, burn~ cash|money, burn~ through cash|money,
    path to profitability, default alive|dead, financial model|plan|planning|forecast|statement|projection,
    profit and loss, p&l, working capital, make|made|making|meet payroll, cut~|reduce~ costs|expenses|burn|spending,
    become|became|becoming|be|being|were|are profitable, unit economics, money|cash in the bank,
  ]
  terms: [
    runway, profitability, profitable, break-even|breakeven, break|broke|breaking even, gross|profit|operating margin,
    balance sheet, operating expense|cost, bookkeeping, budgeting, annual|operating budget, ebitda, capital efficient|efficiency,
    accounts receivable|payable, cost cutting|structure, line of credit, cogs,
  ]
  weak_terms: [
    cash, profit, revenue, expense, budget, margin, burn, debt, accounting|accountant, cfo, payroll, spend|spending,
    finances, loan,
  ]
  exclude: [
    technical|tech debt, error budget, burn~ out,
  ]

32-AI:
  strong_terms: [
    artificial|general intelligence, machine|deep|reinforcement learning, large language model, language|foundation model,
    llm, generative|gen|agentic|applied ai, genai, agi, neural network|net, prompt|context engineering, system prompt,
    ai agent|model|tool|product|system|assistant|feature|application|app|lab|safety|research|company|startup|coding,
    ai-native|ai-powered|ai-generated, use~|with ai, retrieval augmented generation, context window, training data,
    fine-tune~ a|the|your model, train~ a|the|your|these model, vibe coding, natural language processing, computer vision,
  ]
  terms: [
    chatgpt, gpt, openai, anthropic, copilot, chatbot, hallucination|hallucinate~, evals, embeddings, fine-tuning, rag, ml,
    prompting, reasoning|frontier model, vector database, agentic, mlops, nlp,
  ]
  weak_terms: [
    model, prompt, agent, inference, token, gpu, dataset, claude, gemini, transformer, automation,
  ]

33-CAREERS:
  strong_terms: [
    career path|growth|development|advice|ladder|progression|goal|move|change|decision|plan|planning|coach|trajectory,
    get|gets|got|getting promoted, job search|hunt|hunting|hopping, change~|switch~ jobs|careers,
    grow~|advance~|build~|manage~|accelerate~ your|their|a career, early in your|their career, professional development|growth,
    ask~ for a raise|promotion, negotiate~ your|an|a offer|salary, land~ a|your|the job, individual growth plan,
    ic|management|manager|contributor track, promotion process|case|packet|document|cycle|criteria,
  ]
  terms: [
    your|their career, next job|role, mentorship, find~ a mentor|job, dream job, internal mobility|transfer, skill gap,
    personal brand, look~ for a job, up for promotion, stretch assignment|project, your resume,
  ]
  weak_terms: [
    career, promotion, promoted, mentor, job, skill, resume, networking, senior, junior,
  ]
  exclude: [
    career page|site|fair|opportunities,
  ]

34-EXPERIMENTATION:
  strong_terms: [
    a/b|ab|split|multivariate test|testing|experiment, run~ experiments, run~ an|the|more|this|that|these experiment,
    experimentation, controlled|growth|product|pricing|failed experiment, experiment result|design|velocity|platform,
    statistical significance|power, statistically significant, control|holdout|treatment group, p-value,
    test~ a|the|your|our|that hypothesis|assumption, fake|painted door, stat sig,
  ]
  terms: [
    experiments, holdout, sample size, guardrail metric, confidence interval, null hypothesis, test and learn,
    validate~ a|the|your|our hypothesis|assumption|idea, riskiest assumption,
  ]
  weak_terms: [
    experiment, experimenting, hypothesis|hypotheses, variant, test~, lift, baseline, false positive,
  ]
  exclude: [
    thought|science experiment,
  ]

35-USER-RESEARCH:
  strong_terms: [
    user|customer|ux|qualitative|market|usability research, user|customer|discovery interview, usability test|testing|study,
    customer|product|continuous discovery, customer development, user testing|study, interview~ customers|users,
    talk~ to|with customers|users, talk~ to|with your|our customers|users, focus group, research question|participant|finding,
  ]
  terms: [
    user|customer feedback|insight, user|ux researcher, user|customer survey, listen~ to customers|users, unmet need,
    understand~ your|our|the customers|users, leading|open-ended question, diary study, ethnography|ethnographic, user need,
  ]
  weak_terms: [
    research, researcher, survey, qualitative, persona, insight, pain point, prototype, participant, observe~,
  ]

36-DESIGN:
  strong_terms: [
    product|ux|ui|visual|interaction|interface|graphic|web|good|great|bad design, user experience|interface,
    design system|review|critique|process|principle|sprint|language|thinking|quality|leadership, information architecture,
    user|human centered design,
  ]
  terms: [
    ux, usability, wireframe, mockup|mock-up, typography, user flow, product|ux designer, design team|tool|work,
    look and feel, color palette, high|low fidelity, pixel perfect,
  ]
  weak_terms: [
    design~, designer, ui, prototype, figma, layout, craft, intuitive, aesthetic, font, pixel, accessibility,
  ]
  exclude: [
    design partner|pattern|doc|document, by design,
  ]

37-ENGINEERING:
  strong_terms: [
    software engineering|development|architecture|design|delivery|quality|testing, code review|quality, technical|tech debt,
    continuous integration|delivery|deployment, ci/cd, unit|integration|automated|regression test|testing, pair programming,
    test-driven development, engineering practice|culture|productivity|velocity|excellence, developer productivity|experience,
    legacy code|codebase, distributed system, incident response|management, site reliability, deploy~ to production,
  ]
  terms: [
    refactor~, codebase|code base, microservice, monolith, devops, test suite|coverage, feature flag, observability,
    deployment|build pipeline, version control, write|writes|wrote|writing code|tests, maintainability, design pattern,
  ]
  weak_terms: [
    engineering, code, deploy~|deployment, bug, architecture, pull request, production, debug|debugging, outage, rewrite,
  ]

38-COMMUNICATION:
  strong_terms: [
    communication skill|style, clear|effective|written|executive|internal|async|asynchronous|nonviolent communication,
    communicate~ clearly|effectively|better|well, public speaking, storytelling, tell|tells|telling a good|great|compelling story,
    give~ a|the|your presentation|speech, active listening, difficult|hard|crucial conversation, body language,
    business|clear|good writing, write|writing clearly|well, over-communicate~|overcommunicate~, presentation skill,
  ]
  terms: [
    storyteller, communicator, miscommunication, know~ your audience, stage fright, persuasion|persuasive, good listener,
    tell|tells|telling stories, tell|tells|telling a story, small talk, get|getting buy-in,
  ]
  weak_terms: [
    communication, communicate~, presentation, audience, story, narrative, listen~, writing, concise, persuade~, memo, tone,
  ]

39-DECISIONS:
  strong_terms: [
    decision making|quality|framework|log|rights|fatigue, make~ good|better|hard|tough|big|bad|fast|important|quick decisions,
    make~ a good|better|hard|tough|bad decision, reversible|irreversible decision, one-way|two-way door, disagree and commit,
    cognitive|confirmation|hindsight bias, sunk cost, pre-mortem|premortem, analysis paralysis, kill criteria,
  ]
  terms: [
    make~ decisions, good|bad|right|wrong|hard|tough decision, first principles, opportunity cost, expected value,
    gut feel|feeling|instinct, second-order effect|consequence, good judgment|judgement, pros and cons, by consensus,
  ]
  weak_terms: [
    decision, decide~, consensus, intuition, trade-off|tradeoff, judgment|judgement, uncertainty, bias, reversible,
  ]
  exclude: [
    decision maker|criteria, buying|purchase|purchasing|hiring decision,
  ]

40-PRODUCTIVITY:
  strong_terms: [
    time|energy management, personal productivity, deep work, time blocking|boxing|audit, manage~|protect~ your time|calendar,
    productivity hack|tip|system|tool, to-do|todo list, calendar audit, morning routine, inbox zero, procrastinate~|procrastination,
    focus time, block~ time, block~ off|out time, context switching, build~|form~ a habit, pomodoro,
  ]
  terms: [
    more|most productive, be|being|stay|staying productive, multitask~, flow state, daily routine|habit, your calendar,
    get|getting things done, good|bad|new habit, too many meetings, spend|spending your time,
  ]
  weak_terms: [
    productivity, productive, habit, routine, distraction|distracted, calendar, focus, interruption, notification,
  ]
  exclude: [
    sales|rep productivity,
  ]

41-WELLBEING:
  strong_terms: [
    burnout, burn~|burnt out, mental|emotional health|illness, work-life balance, self-care, panic|anxiety attack,
    manage~|reduce~|handle~ stress|anxiety, take|takes|taking care of yourself|myself|themselves, chronic stress,
  ]
  terms: [
    wellbeing|well-being, therapy|therapist, meditation|meditate~, mindfulness, depression|depressed, anxiety, overwork~,
    nervous system, stressed out, self-compassion, loneliness, enough sleep, inner critic, workaholic,
  ]
  weak_terms: [
    stress|stressed|stressful, anxious, sleep, exhausted|exhaustion, overwhelmed, emotion, exercise, rest, healthy, wellness,
  ]
  exclude: [
    great depression, stress test|testing,
  ]

99-SECUNDARIO:
  terms: [
    miscellaneous,
  ]
  weak_terms: [
    other, outros, diversos, secundário,
  ]
