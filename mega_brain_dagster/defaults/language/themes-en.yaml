# English terms of the packaged themes. docs/themes.md explains the five lists and the notation.
grammar:
  # The longest ending that a word has, and what replaces it.
  plural: {"": [s], s: [], ss: [sses], x: [xes], ch: [ches], sh: [shes], y: [ies], ay: [ays], ey: [eys], ed: [], ly: [], ing: [ings], al: [als], ive: [ives]}
  verb: {"": [s, ed, ing], e: [es, ed, ing], y: [ies, ied, ying], ay: [ays, aid, aying], ey: [eys, eyed, eying], oy: [oys, oyed, oying], ch: [ches, ched, ching], sh: [shes, shed, shing], ss: [sses, ssed, ssing], ell: [ells, old, elling], uild: [uilds, uilt, uilding], un: [uns, an, unning], et: [ets, etting], it: [its, itting], ive: [ives, ave, iven, iving], row: [rows, rew, rown, rowing], ead: [eads, ed, eading], win: [wins, won, winning], ake: [akes, ade, aking]}
  invariable: [and, the, our, your, their, for, per, with, them, that, this, who, you, how, much, more, new, out, into, from, each, other, are, not, off, high, low, higher, lower, first, one, top, good, great, bad, right, wrong, annual, sale, big, small, large, free, full, total, whole, own, some, too, what, they, were, direct]

01-ESTRUTURA-TIME:
  strong_terms:
    - team|org|organization|organisation|organizational|organisational|reporting|company|department|management structure
    - org|organization|organizational|organisational|team design|chart|topology
    - structure~|organize~|organise~|split~|restructure~|reorganize~ the|our|your|a|their team|org|department|organization|company
    - structure of the|our|your|a team|org|organization|company|department
    - team is|are structured|organized|organised|composed|split|divided
    - reporting line|relationship|chain
    - report~ directly|up to
    - report~ into
    - roles and responsibilities
    - span of control
    - chain of command
    - reorg
    - re-org
    - flat|matrix|matrixed|functional organization|organisation|org|hierarchy
    - management layer
    - layer|level of management
    - division of labor|labour|responsibility
    - team composition|size|makeup
    - holacracy
  terms:
    - hierarchy
    - hierarchical
    - headcount
    - head count
    - org
    - reports|reporting to
    - report to the|a|me|him|her|them
    - reorganization|reorganisation|restructuring
    - cross-functional
    - squad|subteam
    - sub-team
    - build~|grow~|scale~ the|our|your|a|my|their team
    - build~ out the|our|your|a|my team
    - team of two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|about
    - separate|dedicated|different|small|smaller|two|three|four|multiple|central|centralized|autonomous|own team
    - team consists|comprises
    - made up of
    - person team|company
    - job title|family|level|grade
    - career ladder|path|track
    - individual contributor
    - business unit
    - middle management|manager
    - direct report
    - wear~ many|multiple hats
    - division of work
    - dotted line
    - responsibilities
    - staffing
    - silo|siloed
    - counterpart
  weak_terms:
    - role
    - team
    - structure
    - department|division
    - organization|organisation|organizational
    - responsible for
    - responsibility|ownership|accountable
    - function
    - position
    - specialist|generalist
    - sales|product|engineering|marketing|design|support|platform|success|ops|operations team
    - head of
    - vp|director
    - centralized|decentralized|embedded
    - employee|staff
  exclude:
    - data|file|folder|directory|code|class|page|url structure|hierarchy
    - play~ a|an role
    - play~ a|an big|key|huge|important|critical role
    - role model|play|playing
    - bug|expense|error|status report|reports

02-PROCESSO-VENDAS:
  strong_terms:
    - sales process|cycle|call|pitch|motion|methodology|playbook|script|conversation|play|stage|strategy|deck|demo|meeting|technique|training|enablement|presentation
    - close~|win~ the|a|more|that|this deal|sale
    - close~|win~ deals|sales
    - handle~|overcome~ objection
    - handle~|overcome~ the|an|their|that objection
    - objection handling
    - discovery|closing|cold call
    - cold calling
    - closed won|lost
    - deal desk|cycle|review|stage|structure
    - meddic|meddicc|meddpicc|meddppicc
    - spin|solution|consultative|value|social selling
    - enterprise|founder-led|outbound|inside|field|b2b|direct sales|selling
    - mutual action|close plan
    - economic buyer
    - buying process|committee|decision|signal
  terms:
    - sales
    - selling
    - objection
    - pitch~
    - prospect
    - upsell|upselling
    - up-sell
    - cross-sell|cross-selling
    - salesperson|salespeople|salesman
    - sales rep|representative|person|people|guy
    - account executive
    - sell~ to
    - sell~ it|them to
    - order form
    - purchase order
    - proof of value
    - procurement
    - rfp
    - renewal
    - value proposition
    - decision maker
    - go-to-market
    - negotiate~|negotiation
    - enterprise|big|large|new deal
    - deals
    - sign~ the|a contract|deal
    - buyer
    - battlecard
    - potential|prospective customer|client|buyer
    - win|close|closing rate
    - reseller
  weak_terms:
    - closing
    - closer
    - sell~
    - sale
    - deal
    - demo
    - customer|client
    - contract
    - quote
    - proposal
    - opportunity
    - champion
    - follow-up
    - purchase~
    - buy|buying
    - quota
    - pain point
    - account
    - territory
    - trial
    - convince~|persuade~
    - rapport
    - ae
  exclude:
    - big|great|good deal
    - deal~ with
    - sales tax
    - selling point
    - pitch in

03-CONTRATACAO:
  strong_terms:
    - hiring|interview|interviewing|recruiting|recruitment process|manager|plan|panel|loop|team|decision|bar|pipeline|stage|practice|committee
    - job description|posting|interview|offer|opening|board|ad|application|applicant|candidate|search
    - talent acquisition
    - reference|background check
    - offer letter
    - phone screen
    - screening call|interview
    - technical|behavioral|coding|onsite|final|team|peer interview
    - interview~|source~|screen~|evaluate~|assess~ candidate
    - employee|hire onboarding
    - onboarding buddy
    - new hire
    - hire~ people|someone|somebody|engineers|developers|for|more
    - hire~ a|an|the|our|your|my
    - applicant tracking
    - candidate experience
    - recruiting|recruitment
    - employer brand|branding
  terms:
    - hire|hired
    - hiring
    - recruit~
    - recruiter|headhunter|sourcer
    - candidate|applicant
    - onboard~
    - interviewer|interviewing|interviewee
    - interview question
    - resume|cv
    - cover letter
    - open role|position|req
    - requisition|vacancy|backfill
    - apply~ for the|a|this job|role|position
    - new employee|teammate|joiner|starter
    - new team member
    - probation|probationary
    - talent pool
    - culture|cultural fit
    - take-home
    - internship|apprenticeship
    - start date
  weak_terms:
    - interview~
    - talent
    - referral
    - sourcing|screening
    - job|position|role
    - offer
    - ramp|ramping
    - scorecard
    - apply~
    - first day|week|month
    - junior|senior|intern
    - skill|qualification
    - greenhouse|linkedin
  against:
    - podcast|episode|election
  exclude:
    - release|good|great|perfect candidate for
    - release|presidential candidate
    - customer|user|client|product onboarding|interview
    - onboard~ customer|user|client
    - onboard~ new|the|a customer|user|client
    - onboarding flow|customer|user

04-COMISSIONAMENTO:
  strong_terms:
    - compensation
    - ote
    - on-target earnings
    - commission|comp|bonus|incentive|pay|salary plan|structure|rate|scheme|package|band|range|scale
    - sales|earn|earned|pay|paid commission
    - base salary|pay
    - variable pay|comp
    - total comp|rewards
    - stock option
    - equity grant|package|refresh
    - pay|salary raise|rise|increase|cut|gap|equity|transparency|review|negotiation
    - signing|sign-on|performance|referral|annual|discretionary|retention|quarterly bonus
    - profit sharing
    - spiff|clawback
    - merit increase
    - quota attainment|relief|credit
  terms:
    - commission
    - bonus|bonuses
    - salary
    - wage
    - payout
    - paycheck
    - remuneration
    - compensate~
    - comp
    - vesting|vested|rsu
    - underpaid|overpaid
    - pay~ people|employees|them|reps|engineers|developers|staff
    - get|gets|getting|got paid
    - a raise
    - payroll
    - quota
    - severance
    - market rate
    - hourly rate
    - cost of living
    - 401k
  weak_terms:
    - pay~
    - equity
    - incentive|incentivize~
    - accelerator
    - benefits|perk
    - earn~
    - attainment
    - cliff
    - stock|shares
    - percentile
    - reward
    - employee
  exclude:
    - european|trade|exchange|communications commission
    - bonus point|episode|content|question|round
    - added|nice bonus
    - storage|disk|api|usage|compute quota
    - compensate~ for
    - comp sci

05-METRICAS:
  strong_terms:
    - kpi
    - performance|leading|lagging indicator
    - cac|ltv
    - acquisition cost
    - lifetime value
    - conversion|churn|retention|win|close|growth|renewal|response|open|click-through|activation|attrition|engagement|bounce|show rate
    - north star metric
    - key|success|business|vanity|sales|product|growth|usage|performance|core metric
    - unit economics
    - net|gross|dollar|revenue retention
    - payback period
    - net promoter
    - measure~|track~ success|performance|progress|productivity|impact
    - measure~ the|our|your success|performance|impact|effectiveness
    - daily|weekly|monthly active user
  terms:
    - metric
    - conversion
    - churn
    - arr|mrr|acv|arpu|nrr|tcv
    - nps|csat
    - roi|roas|cpl|cpc|ctr
    - mau|dau
    - okr
    - key result
    - recurring revenue
    - gross|profit|operating|net margin
    - ebitda
    - burn|run rate
    - active user
    - measure~
    - measurement|measurable
    - year-over-year
    - month-over-month
    - quarter-over-quarter
    - cohort
    - cycle time
    - return on investment|equity
    - cost per
    - revenue growth|target|goal
    - a/b test|testing
  weak_terms:
    - dashboard
    - analytics
    - retention
    - revenue
    - percent|percentage
    - rate|ratio
    - target|goal
    - track~
    - benchmark|baseline
    - forecast~
    - average|median
    - indicator
    - growth
    - number of
    - numbers
    - quarterly|quarter
    - margin|profit
    - score
    - trend
  against:
    - prometheus|opentelemetry|cpu|traces|tracing|kubernetes
  exclude:
    - type|file|format|currency conversion
    - metric system|ton
    - security|safety|preventive measure

06-FUNIL-APLICACAO:
  strong_terms:
    - mql|pql
    - sales|marketing|conversion|lead|application|acquisition|webinar funnel
    - top|bottom|middle of funnel
    - top|bottom|middle of the funnel
    - lead generation|gen|scoring|score|qualification|magnet|nurturing|routing|source|flow|capture|form|status|list
    - qualified|inbound|outbound|warm|cold|hot|unqualified|sales|marketing lead|opportunity|pipeline
    - qualify~|generate~|nurture~|route~|convert~|disqualify~ lead|prospect|opportunity|pipeline
    - qualify~ the|a|an|every|each lead|prospect|opportunity
    - demand generation|gen
    - pipeline generation|coverage|review
    - deal pipeline
    - qualification criteria|call|question|process|framework
    - bant
    - ideal customer
    - sales accepted
    - prospecting
    - cold email|outreach|outbound
    - account-based marketing
  terms:
    - funnel
    - sdr|bdr
    - sales|business development rep|representative
    - icp
    - inbound|outbound
    - nurture~
    - disqualify~
    - new|more|the|of|our|these|those leads
    - landing page
    - customer|user acquisition
    - outreach
    - drip|email|marketing campaign|sequence
    - buyer|customer journey
    - book~ a|the demo
    - appointment setter|setting
    - call to action
  weak_terms:
    - lead
    - qualify~
    - qualification
    - pipeline
    - sql
    - prospect
    - opportunity
    - campaign
    - convert~
    - conversion
    - signup
    - sign-up
    - webinar
    - marketing
    - stage
    - attribution
    - awareness
    - traffic
    - sales
  against:
    - database|query|postgres|mysql|schema|deploy~|compiler|ci
  exclude:
    - data|ci|cd|build|deployment|release|delivery|etl|ml|training|rendering|hiring|candidate pipeline
    - lead|leads to
    - team|tech|technical|engineering|design|project lead|leads
    - lead time|developer|engineer|designer|maintainer
    - sql query|server|database|injection

07-PRICING:
  strong_terms:
    - pricing
    - price point|increase|list|tag|sensitivity|war|change|anchoring|hike|cut|elasticity
    - raise~|lower~|increase~|cut~|set~|drop~ price
    - raise~|lower~|increase~|cut~|set~|drop~ the|our|your|their|a price
    - list|sticker|unit|premium|purchase price
    - willingness to pay
    - volume|annual|multi-year discount
    - discount approval|policy|code
    - how much to charge
    - charge~ more|less|per
    - freemium
    - free|paid|premium|enterprise|pro tier|plan
    - usage-based|seat-based|value-based billing
  terms:
    - price~
    - discount~
    - charge~ for|them|people|customers|money|you
    - per seat|user|month
    - monetize~|monetise~|monetization
    - subscription|license|licensing|monthly|annual|flat fee|model|cost
    - business|revenue model
    - willing to pay
    - paying|paid customer|user|version|feature|product
    - free trial|version
    - dollars|bucks a|per month|year
    - coupon
    - overage
    - sku
    - paywall
    - open core
    - undercharge~|overcharge~|overpriced|underpriced
    - high-ticket
  weak_terms:
    - value
    - charge~
    - cost
    - fee
    - subscription
    - tier
    - expensive|cheap|cheaper|affordable
    - pay~
    - billing|billed
    - packaging|bundle
    - premium
    - dollar|bucks
    - seat
    - margin
    - for free
  exclude:
    - stock|share|strike|exercise price
    - in charge
    - in charge of|for

08-FERRAMENTAS:
  strong_terms:
    - crm
    - tech|technology|tool|software|sales|marketing|martech stack
    - sales|marketing|productivity|collaboration|internal|management|automation|analytics|communication|saas tool|tooling|software
    - tool we|they|i|you use
    - tool that we|they|i|you use
    - marketing automation
    - system of record
  terms:
    - tools|tool
    - tooling|toolset|toolchain|toolkit
    - salesforce|sfdc|hubspot|pipedrive|marketo|salesloft|zoominfo|gainsight|clari|chorus|gong|zoho|pardot|mailchimp
    - zendesk|intercom|freshdesk|servicenow
    - jira|asana|trello|clickup|confluence|basecamp|airtable|figma|miro|calendly|zapier|docusign
    - looker|tableau|mixpanel|sisense|metabase
    - netsuite|quickbooks|zuora|bamboohr|expensify|okta|1password|workday|erp
    - google docs|sheets|drive|calendar|analytics|workspace|meet
    - microsoft teams|excel
    - power bi
    - vs code
    - use~ slack|notion|zoom|excel|github|linear
    - spreadsheet
    - dialer
  weak_terms:
    - software
    - slack|zoom|notion|excel
    - platform
    - integration|integrate~
    - automation|automate~
    - app
    - plugin|extension
    - dashboard
    - vendor
    - workflow
    - we use
    - stack
    - saas
    - license
    - configure~|install~
    - sync~
  exclude:
    - software engineer|engineering|developer|development|company|industry

09-GESTAO:
  strong_terms:
    - people|performance|team management
    - management|leadership style|skill|training|philosophy|principle|development|practice|role
    - manage~|lead~ people|teams|others|managers|engineers
    - manage~|lead~ a|the|your|my|their team
    - one-on-one
    - 1:1|1-1|1-on-1 meeting
    - performance review|improvement|evaluation|feedback
    - micromanage~|micromanagement|micromanager
    - skip-level
    - good|great|bad|new|first-time|effective|better manager|leader|boss
    - as|being|become|becoming a manager|leader
    - give~|receive~ feedback
    - constructive|360|critical feedback
    - team|staff|weekly|leadership|recurring|daily meeting
    - run~ a|the|effective meeting
    - underperformer|underperformance|underperforming
    - servant leadership
    - succession planning
    - manage~ up
  terms:
    - leadership
    - delegate~|delegation
    - coaching
    - mentoring|mentorship
    - direct report
    - your|their|my manager|boss
    - people manager|leader
    - 1:1|1:1s|1-1s
    - all-hands
    - standup|retrospective
    - stand-up
    - decision-making
    - make~ decisions
    - accountability
    - okr
    - goal setting
    - set~ goals|expectations|priorities|direction
    - career development|growth|conversation
    - strategic|quarterly|annual|sprint planning
    - project|change|time management
    - fire~ people|someone|somebody
    - layoff
    - meeting agenda|cadence
    - difficult|hard conversation
    - managers
    - leaders
  weak_terms:
    - management
    - meeting
    - manager|leader
    - manage~
    - feedback
    - coach|mentor
    - agenda
    - priority|prioritize~|prioritization
    - decision
    - goal
    - alignment|align~
    - cadence
    - executive|ceo|boss
    - expectation
    - planning
    - strategy|vision
    - promotion
    - empower~
    - stakeholder
    - check-in
  exclude:
    - package|password|memory|state|file|dependency|content|configuration|secrets|window|asset|wealth|key|identity|access manager|management
    - product|account manager|management
    - manage~ to
    - market|industry|thought leader|leadership

10-CULTURA-GAMIFICACAO:
  strong_terms:
    - gamification|gamify~
    - company|team|corporate|organizational|workplace|work|engineering|sales|remote|startup|strong|toxic|our culture
    - culture of
    - company|core|our|shared values
    - psychological safety
    - employee|team engagement|morale|recognition|happiness|satisfaction|motivation
    - team building|bonding|spirit
    - motivate~ people|employees|teams|reps
    - motivate~ the|your|our|their team
    - intrinsic|extrinsic motivation
    - sales contest|competition
    - president's club
    - leaderboard
    - diversity and inclusion
    - sense of belonging
    - work-life balance
  terms:
    - culture
    - motivation
    - motivate~
    - morale
    - burnout
    - burned|burnt out
    - recognition
    - celebrate~|celebration
    - kudos
    - belonging|inclusion|inclusive|inclusivity
    - diversity
    - camaraderie
    - offsite|retreat
    - ritual
    - well-being
    - wellbeing
    - code of conduct
    - work environment
    - blameless
    - demotivated|demotivating|demoralizing
    - coffee chat
    - happy hour
  weak_terms:
    - cultural|culturally
    - values
    - trust
    - transparency|transparent
    - reward~|award|prize|badge
    - contest|competition
    - mission|purpose
    - empathy|kindness|respect|gratitude
    - engagement|engaged
    - fun
    - collaboration|collaborative
    - autonomy
    - diverse
    - inspire~
    - norms
    - workplace
  exclude:
    - pop|popular|internet|cancel culture
    - speech|voice|image|facial|face|pattern|revenue|brand|name|character recognition

99-SECUNDARIO:
  terms: [miscellaneous]
  weak_terms: [other, outros, diversos, secundário]
