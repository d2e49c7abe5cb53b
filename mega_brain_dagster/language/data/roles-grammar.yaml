# The word lists of the role grammar, English and Portuguese together.
# Words are in lower case with no accents, parted by spaces; "+" joins the words of a phrase.

# Roles that take a field: "sales manager", "head of sales", "gerente de vendas".
heads: >-
  MANAGER DIRECTOR VP SVP EVP AVP HEAD LEAD OFFICER ENGINEER DEVELOPER DESIGNER ANALYST SPECIALIST COORDINATOR
  SUPERVISOR SUPERINTENDENT CONSULTANT ARCHITECT ADMINISTRATOR ASSISTANT ASSOCIATE REP EXECUTIVE STRATEGIST SCIENTIST
  RESEARCHER TECHNICIAN ADVISOR COACH TRAINER PLANNER GENERALIST AUDITOR
# Those that are named with the field last: HEAD-OF-SALES.
of_heads: VP SVP EVP AVP HEAD
# Those that may be named after the role that they lead: "SDR manager".
team_heads: MANAGER DIRECTOR LEAD
# Those that take a field after "em": "especialista em SEO".
expert_heads: SPECIALIST CONSULTANT TECHNICIAN
# Words that are no title without a field.
bound_words: head chefe lead leader lider officer associate person guy professional profissional

# Jobs outside the shipped domains, with their Portuguese names.
occupations:
  actuary: [Atuário]
  agronomist: [Agrônomo]
  animator: [Animador]
  artist: [Artista]
  astronaut: [Astronauta]
  athlete: [Atleta]
  babysitter: [Babá]
  bank teller: [Caixa de Banco]
  barber: [Barbeiro]
  barista: [Barista]
  bartender: [Barman]
  biologist: [Biólogo]
  blogger: [Blogueiro]
  bus driver: [Motorista de Ônibus]
  call center operator: [Operador de Call Center]
  cardiologist: [Cardiologista]
  carpenter: [Carpinteiro, marceneiro]
  cashier: [Operador de Caixa]
  chemist: []
  chiropractor: [Quiropraxista]
  office clerk: [Escriturário]
  comedian: [Comediante]
  counselor: []
  cryptographer: [Criptógrafo]
  dentist: [Dentista]
  dermatologist: [Dermatologista]
  doctor: [Médico]
  educator: [Educador]
  electrician: [Eletricista]
  filmmaker: [Cineasta]
  firefighter: [Bombeiro]
  flight attendant: [Comissário de Bordo]
  hairdresser: [Cabeleireiro]
  historian: [Historiador]
  insurance agent: [Corretor de Seguros]
  janitor: [Zelador, faxineiro]
  journalist: [Jornalista]
  lecturer: []
  librarian: [Bibliotecário]
  machinist: []
  mathematician: []
  mortgage broker: [Corretor de Crédito]
  musician: []
  nurse: [Enfermeiro]
  nutritionist: [Nutricionista]
  paramedic: [Socorrista]
  pediatrician: [Pediatra]
  personal trainer: []
  pharmacist: [Farmacêutico]
  photographer: [Fotógrafo]
  physical therapist: [Fisioterapeuta]
  physicist: []
  plumber: [Encanador]
  podcaster: []
  police officer: [Policial Militar]
  professor: [Professor, docente]
  psychiatrist: [Psiquiatra]
  psychologist: [Psicólogo]
  real estate agent: [Corretor de Imóveis]
  realtor: []
  receptionist: [Recepcionista]
  security guard: [Vigilante]
  social worker: [Assistente Social]
  statistician: []
  stockbroker: [Corretor de Valores]
  surgeon: [Cirurgião]
  taxi driver: [Taxista]
  teacher: []
  technologist: [Tecnólogo]
  telemarketer: [Operador de Telemarketing]
  therapist: [Terapeuta]
  truck driver: [Caminhoneiro]
  underwriter: []
  veterinarian: [Veterinário]
  waiter: [Garçom, garçonete]
  welder: [Soldador]
  youtuber: []

# Kept apart from the role, as the mention's detail.
seniority:
  junior: junior jr juniores entry+level
  associate: associate
  mid-level: mid+level intermediate pleno
  senior: senior sr seniores
  staff: staff
  principal: principal
  distinguished: distinguished
  lead: lead
  chief: chief chefe
  deputy: deputy assistant

# Part of the title's span, but not of the role: "enterprise account executive" is ACCOUNT-EXECUTIVE.
qualifiers: >-
  enterprise mid+market midmarket smb strategic named major regional global national international worldwide corporate
  emea apac apj latam amer americas federal public+sector territory inbound outbound interim acting fractional founding
  area district country frontline freelance in+house full+time part+time group dedicated
  regionais nacional nacionais globais interino interina adjunto adjunta corporativo corporativa

# Words of a title that are shown with more than one capital.
capitals: >-
  VP SVP EVP AVP HR IT QA UX UI AI ML SEO CRM BI PR API DevOps iOS JavaScript TypeScript PHP SaaS ESG PMO GTM

connectors: of for
connectors_pt: de da do das dos em

determiners: >-
  a an the our your my their his her its each every any another this these those some all both no one two three four
  five six seven eight nine ten several many few
determiners_pt: >-
  o a os as um uma uns umas do da dos das ao aos no na nos nas pelo pela pelos pelas nosso nossa nossos nossas seu sua
  seus suas meu minha meus minhas cada esse essa esses essas este esta estes estas todo toda todos todas dois duas tres
  algum alguma alguns algumas outro outra outros outras varios varias

possessives: our my nosso nossa nossos nossas
articles: the o a os as
# Before a title in lower case, these show that its unknown modifier names the job: "a blockchain engineer".
openers: a an our as nosso nossa
prepositions_pt: de para pra com como por entre sem
# What may stand before a verb.
subjects: i we you he she they who to will can should must would have has had i've we've they've and also personally
negations: not never don't doesn't didn't can't cannot won't without nao nunca sem

# Modifiers that are also verbs, whose object may be a plural title: "we support engineers".
verbal_modifiers: support lead staff partner associate recruiting training onboarding test testing

function_words: >-
  about above across after against also although always among and are aren't around as at be because been before behind
  being below between but by can can't cannot could couldn't did didn't do does doesn't don't during either else even ever
  for from had has hasn't have he here how however i if in inside instead into is isn't it it's just like may might must
  never nor not now of off often on once only onto or out over per really shall she should shouldn't since so still
  such than that that's then there they though through to too toward under unless until up upon us usually versus very via
  vs was wasn't we were what when where whether which while who who's whom whose why will with within without won't would
  wouldn't yet you yes okay please thus them him me something anything everything nothing someone anyone everyone &
  whatever whoever whichever whenever wherever somebody anybody everybody nobody blah etc xyz
  e ou de em com sem para pra por que se nao como mais mas ja quando onde sobre entre ate apos quem ser sao foi era
  eh tem ter deve pode vai sera ele ela eles elas voce eu isso isto aqui tambem muito ainda

# Verbs that their ending does not give away.
verbs: >-
  said took made got went came gave told left sold sent spoke ran won lost kept knew thought brought met paid quit wrote
  found felt became began built bought chose hit led put set saw
# Verbs that often take a title as their object, and so are no part of it.
base_verbs: >-
  need ask tell become get give let make see use contact notify assign add select ping tag include meet call want find help
  pay

# Words that describe a title's holder and not the work: "a great engineer".
adjectives: >-
  new first second third last next good great best better bad worse worst top strong weak solid excellent amazing awesome
  fantastic brilliant smart talented experienced skilled seasoned successful effective competent capable average mediocre
  poor terrible real true actual typical normal regular traditional classic modern former current previous future past
  original existing prospective potential aspiring incoming outgoing young younger old older early late other same
  different single sole solo lone only own more most less fewer additional extra main primary secondary direct immediate
  respective relevant appropriate assigned responsible specific particular certain given right wrong perfect ideal big
  small little large huge tiny busy lazy happy nice cool fellow female male woman women black white local remote external
  internal outside independent individual professional proper decent random famous whole entire key core favorite hardcore
  beginner novice veteran expert star rockstar everyday working practicing functioning longtime lifelong serious high low
  middle full half kind sort super pretty crazy cheap expensive fast slow lousy killer pure mere fake secret backup
  temporary permanent daily weekly monthly annual couple dozen hundred thousand million bunch much enough multiple various
  similar clever stupid dumb sharp kind kinder smarter stronger bigger faster secure standard mature superstar elite
  hobbyist amateur humble eager keen fine tough hard soft quick cheaper fourth fifth ex non indirect
  novo nova novos novas primeiro primeira bom boa bons boas melhor melhores otimo otima grande grandes proprio propria
  proprios mesmo mesma antigo antiga atual unico unica principais excelente proximo proxima

# After these, a singular title only modifies: "developer tools".
modified_nouns: >-
  experience experiences tool tools tooling productivity community communities ecosystem portal platform platforms
  conference conferences mode console account accounts environment environments workflow workflows documentation docs
  edition preview kit survey surveys happiness ergonomics velocity adoption mindshare audience friendly centric focused
  first facing oriented led driven marketing relations advocacy evangelism education program programs license guide
  handbook dashboard server servers machine machines laptop laptops box build branch dependency dependencies
  container containers summary summaries order orders suite market world culture space land setup product products
  plan plans metric metrics story stories infrastructure services event events meetup meetups website site blog podcast network brand clothes

# Only a job has these, so they settle an ambiguous word before them: "the closer commission".
job_terms: commission commissions compensation salary salaries quota quotas bonus bonuses

# Words that show a text to be about a domain's work. They vouch for that domain's acronyms, and for "reps".
domain_words:
  SALES: >-
    sales sell sells selling sold seller sellers quota quotas pipeline leads prospect prospects prospecting outbound
    inbound deal deals commission commissions crm salesforce demo demos opportunity opportunities account accounts
    territory buyer buyers forecast revenue outreach
    vendas venda vender comercial prospeccao comissao funil fechamento proposta
  MARKETING: marketing campaign campaigns launch positioning messaging brand events campanha campanhas lancamento
  PRODUCT: >-
    product products roadmap feature features backlog design designer designers engineer engineers engineering research
    produto produtos
  ENGINEERING: >-
    engineer engineers engineering software code database databases infrastructure production team teams engenharia
    codigo
  CUSTOMER-SUCCESS: customer customers support renewal renewals onboarding account accounts cliente clientes suporte
  OPERATIONS: calendar schedule scheduling travel meeting meetings project projects program programs agenda projeto
  FINANCE: finance financial investor investors accounting financeiro investidores
  PEOPLE: >-
    hiring hire candidate candidates interview interviews recruiting hr employee employees manager managers performance
    vaga candidato rh
  LEGAL: legal privacy gdpr compliance law lgpd privacidade juridico
# Next to an acronym, these show that it names a method or a thing: "I call it SDR", "the SDR framework".
thing_before: >-
  call+it call+this call+that called acronym mnemonic use using apply applying
  chamo+de chamamos+de chamado chamada sigla metodo metodologia tecnica ferramenta uso usar aplicar
thing_after: >-
  framework method methodology technique formula principle rule exercise acronym mnemonic matrix stands+for means
  radio dongle receiver video
# Between an acronym and its spelling: "SDR, which stands for ...", "..., or SDR".
spelling_links: >-
  which that that's it it's is as a an the or stands stand for short means known called aka so
  que e o ou significa quer dizer sigla de para

# Ranks that also name programs, and the words before them that say so: "package manager".
software_heads: MANAGER ASSISTANT ADVISOR PLANNER SUPERVISOR COORDINATOR
software_kinds: >-
  package packages file files window password passwords task memory process session state secret secrets device display
  dependency version connection download cache plugin extension context layout tag clipboard cluster container config
  configuration cert certificate credential credentials boot bookmark tab queue job lock pool resource resources volume
  buffer heap reference workspace transaction key ads app controller system systems node virtual voice ai coding code writing
  form query theme screen terminal environment runtime toolchain snippet log update install
# Words that mostly name something else. In a long source they are jobs only near the words of their domain.
seldom_jobs: setter controller

hiring: >-
  hire hires hired hiring recruit recruits recruited recruiting promote promoted appoint appointed onboard
  contratar contrata contratam contratamos contratou contratei contrate contratando contrataram contrato recrutar
  recrutamos recrutando promover promovemos
strong_before: >-
  role+of position+of job+of responsibilities+of team+of hiring+for promoted+to hired+as recruiting+for
  time+de times+de equipe+de equipes+de vaga+de vagas+de vaga+para cargo+de papel+de papel+do papel+da funcao+de funcao+do
  funcao+da contratacao+de contratacao+do responsabilidades+do responsabilidades+da
strong_after: >-
  team teams role roles position positions is+responsible are+responsible is+accountable are+accountable reports+to
  job+description job+family e+responsavel sao+responsaveis

# Before one of a role's `duties`, these say that someone has it.
duty_verbs: >-
  responsible+for accountable+for charge+of job+is job+was role+is role+was care+of time+on time+to tasked+with
  do does did done doing handle handles handled handling own owns owned owning run runs ran running lead led leading
  oversee oversees oversaw overseeing manage manages managed managing head heads headed heading
  responsavel+por responsavel+pelo responsavel+pela responsaveis+por cuida cuidar cuido cuidava cuidando
  cuida+de cuidar+de cuido+de faz faco fazia fazem toca tocar tocava tocando
# Between a verb and its object: "source for candidates", "respond to tickets".
particles: for up down out to at on with through por para com
# Only these take their object across "on", "with", "to" or "at": "work on features", but not "run on servers".
linked_verbs: >-
  work works worked working get gets got getting follow follows followed following meet meets met meeting negotiate
  negotiates negotiated negotiating respond responds responded responding speak speaks spoke speaking contribute
  contributes contributed contributing reach reaches reached reaching connect connects connected connecting
amounts: >-
  of lot lots bunch ton tons that tens dozens hundreds thousands millions much plenty couple number bit half majority rest
  hours enough
# After an object, these start no compound noun.
activity_ends: >-
  today again together now full well faster back right anymore day all using based rather either hoje sempre bem
# Work that these do is no one's job.
machines: >-
  it ai llm llms agent agents model models copilot chatgpt claude gpt bot bots tool tools machine computer compiler script
  system software automatically ia robo sistema ferramenta

# Frames for emergent roles. After a duty cue the subject may be any noun but a non-role; after an action cue it must
# be a person noun.
duty_cues: >-
  handles is+responsible+for are+responsible+for is+in+charge+of takes+care+of
  e+responsavel+por e+responsavel+pelo e+responsavel+pela e+responsavel+pelos e+responsavel+pelas sao+responsaveis+por
  cuida+de cuida+do cuida+da cuida+dos cuida+das lida+com
action_cues: >-
  handle manages owns oversees coordinates runs reports+to is+accountable+for will+be+responsible+for looks+after
  gerencia coordena supervisiona conduz
# Here the role follows the cue, and must be a person noun or have an agent ending.
opening_cues: >-
  hire+a hire+an hired+a hired+an hiring+a hiring+an work+as+a work+as+an worked+as+a worked+as+an works+as+a works+as+an
  working+as+a working+as+an job+as+a job+as+an contratar+um contratar+uma contratamos+um contratamos+uma contratou+um
  contratou+uma contratei+um contratei+uma trabalho+como trabalha+como trabalhei+como trabalhou+como
person_endings: >-
  ist ian eer man person smith wright keeper maker worker grapher lier ista eiro logo cultor grafo euta iatra
agent_endings: er or ist ian ista eiro eira ora logo loga
abstract_endings: ion ment ing ware ity ness ance ence ship ics ogy cao mento dade ia gem
adjective_endings: ed ly ful ous ive able ible ish less est ic ant ent al an ing dy ky ny py zy
person_nouns: >-
  captain champion wrangler czar guru ninja wizard sherpa shepherd steward owner master keeper chief commander marshal
  ambassador concierge curator evangelist liaison facilitator moderator organizer dispatcher gatekeeper buddy hunter
  farmer scout pilot navigator custodian guardian chef clerk aide apprentice boss foreman deputy sheriff hero hacker
  capitao capita guardiao guardia embaixador embaixadora curador curadora facilitador facilitadora mestre dono dona
  padrinho madrinha encarregado encarregada
non_roles: >-
  software system platform tool app application product service server client browser compiler parser router scheduler
  runtime kernel library framework module package function method class component code script program bot engine api sdk
  database backend frontend website site page pipeline process workflow automation integration algorithm model machine
  computer device driver handler controller worker runner container cluster proxy gateway balancer layer plugin extension
  agent daemon job task queue cache network cloud infrastructure stack crm erp cms spreadsheet dashboard form template
  calendar email inbox chatbot assistant editor interpreter linker loader collector processor renderer provider operator
  orchestrator indexer executor sensor monitor adapter wrapper helper filter folder printer scanner tracker builder
  language protocol interface endpoint repo repository project feature thread object file node instance host hardware
  team group department company business organization org division unit office board committee council squad pod crew
  staff firm agency vendor supplier partner bank government state city country school university community foundation
  startup store shop factory warehouse center circle family household brain body mind market industry leadership side
  customer user buyer prospect candidate applicant employee member person people individual guest visitor student child
  kid parent mother father mom dad wife husband friend brother sister son daughter dog cat guy folk one other rest thing
  part piece approach solution policy plan contract budget strategy rule law step stage phase section document report
  playbook checklist funnel webinar course video content data author reviewer requester requestor assignee approver
  submitter sender receiver recipient party employer owner's former latter following above way time day year week month
  line list point case type number level world work steam household cattle hair
  sistema plataforma ferramenta aplicativo aplicacao produto servico servidor cliente navegador compilador programa robo
  codigo banco processo modelo maquina computador equipe time grupo departamento empresa companhia area setor negocio
  conselho comite diretoria governo mercado usuario pessoa gente candidato fornecedor parceiro projeto circulo papel
  camada funcao modulo planilha pagina membro colaborador funcionario financeiro dinheiro primeiro terceiro brasileiro
  janeiro fevereiro inteiro verdadeiro roteiro catalogo dialogo analogo paragrafo entrevista revista conquista
  successor predecessor response request contractor freelancer number computer matter order whole lot bunch ton couple
  checklist playlist assist persist resist consist insist waitlist wishlist tourist guardian median pioneer volunteer
  career christian canadian australian italian indian russian brazilian german human roman

# By ending.
irregular_plurals:
  salesperson: salespeople
  man: men

irregular_verbs:
  write: wrote written
  run: ran
  build: built
  take: took taken
  make: made
  do: did done does
  give: gave given
  send: sent
  lead: led
  set: setting
  keep: kept
  pay: paid
  buy: bought
  sell: sold
  teach: taught
  hold: held
  find: found
  draw: drew drawn
  shoot: shot
  speak: spoke spoken
  win: won
  bring: brought
  meet: met
  get: got gotten
  oversee: oversaw overseeing
  fazer: faz faco fez fiz fizemos fizeram faca
  gerir: gere
  dar: da dao deu dei demos deram
  conduzir: conduz
  produzir: produz
  construir: constroi constroem
  manter: mantem mantenho manteve
  redigir: redijo
  corrigir: corrijo
