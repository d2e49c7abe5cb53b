# The role vocabulary. To add to it, put a file of this name and shape in your home's config/ folder:
# your roles, fields and list items are added to these. docs/roles.md explains each key.
version: 1

roles:
  # Ranks. Alone they name no particular work; with a field they make a role: "sales manager".
  MANAGER:
    title_pt: Gerente
    generic: true
    aliases: [people manager, people leader, line manager, middle manager, mgr]
    aliases_pt: [gestor]
    exclude:
      [gestora de recursos, gestora de ativos, gestora de fundos, nossa gestora, gestoras, comitê gestor,
       conselho gestor]
  DIRECTOR:
    title_pt: Diretor
    generic: true
    acronyms: [RD]
    ambiguous: [RD]
    exclude: [conselho diretor, plano diretor, board of directors]
  VP:
    title: VP
    generic: true
    acronyms: [VP, RVP]
    aliases: [vice president]
    aliases_pt: [vice-presidente, diretor vice-presidente]
  SVP:
    title: SVP
    generic: true
    acronyms: [SVP]
    aliases: [senior vice president, senior vp, sr vp]
  EVP:
    title: EVP
    generic: true
    acronyms: [EVP]
    aliases: [executive vice president, executive vp]
    aliases_pt: [vice-presidente executivo]
  AVP:
    title: AVP
    generic: true
    acronyms: [AVP]
    aliases: [area vice president, associate vice president, assistant vice president, area vp]
  HEAD:
    generic: true
    aliases_pt: [chefe]
    exclude: [heads of people, in the head of, in the heads of, into the head of, into the heads of, head of steam]
  LEAD:
    title_pt: Líder
    generic: true
    aliases: [leader]
    exclude:
      [partner leads, campaign leads, event leads, content leads, channel leads, quality leads, business leads,
       web leads, account leads, commercial leads, email leads, social media leads, technology leader in, lead to,
       leads to, lead time, lead times, lead generation, lead gen, lead source, lead sources, lead scoring,
       lead score, lead magnet, lead routing, lead list, lead status, lead record, lead management, lead flow,
       sales leads, marketing leads, growth leads, leads de, lead de vendas]
  OFFICER:
    generic: true
  ASSOCIATE:
    generic: true
  EXECUTIVE:
    title_pt: Executivo
    generic: true
    aliases: [exec]
    ambiguous: [executive, exec, executivo]
    exclude:
      [executive team, exec team, executive summary, comitê executivo, comitês executivos, diretoria executiva,
       resumo executivo, sumário executivo, poder executivo, conselho executivo]
  ENGINEER:
    title_pt: Engenheiro
    generic: true
    exclude:
      [reverse engineer, over engineer, re engineer, to engineer, can engineer, we engineer, you engineer,
       they engineer, social engineer]
  ANALYST:
    title_pt: Analista
    generic: true
  SPECIALIST:
    title_pt: Especialista
    generic: true
    aliases: [person, guy, professional]
    aliases_pt: [profissional]
    exclude:
      [business person, business guy, business guys, technical person, people person, creative person,
       community person, culture person, career person, career professional, quality person, quality guy, web person,
       professional services, professional development]
  COORDINATOR:
    title_pt: Coordenador
    generic: true
  SUPERVISOR:
    title_pt: Supervisor
    generic: true
  SUPERINTENDENT:
    title_pt: Superintendente
    generic: true
  CONSULTANT:
    title_pt: Consultor
    generic: true
  ADVISOR:
    title_pt: Assessor
    generic: true
    aliases: [adviser]
    exclude: [trusted advisor, trusted advisors, trusted adviser]
  ARCHITECT:
    title_pt: Arquiteto
    generic: true
    ambiguous: [architect]
  ADMINISTRATOR:
    title_pt: Administrador
    generic: true
    aliases: [admin]
    ambiguous: [admin]
    exclude: [administradora de, administradoras de]
  ASSISTANT:
    title_pt: Assistente
    generic: true
    aliases_pt: [auxiliar]
    ambiguous: [assistant, assistente, auxiliar]
    other_senses: [chatbot, chatbots, chatgpt, copilot, llm, llms, inteligência artificial]
    exclude:
      [google assistant, home assistant, assistente virtual, assistentes virtuais, a auxiliar, para auxiliar,
       de auxiliar, pode auxiliar, e auxiliar, vai auxiliar, em auxiliar]
  REP:
    title_pt: Representante
    generic: true
    aliases: [representative]
    ambiguous: [representative, representante]
    exclude:
      [done your reps, do your reps, rep max, rep range, rep for being, do reps, reps of, high reps, get your reps,
       get reps, getting reps, put in the reps, sets and reps, reps and sets, house of representatives,
       representative of, bad rep, reps under]
  STRATEGIST:
    title_pt: Estrategista
    generic: true
  SCIENTIST:
    title_pt: Cientista
    generic: true
  RESEARCHER:
    title_pt: Pesquisador
    generic: true
  TECHNICIAN:
    title_pt: Técnico
    generic: true
    ambiguous: [técnico]
    exclude: [técnica, técnicas]
  COACH:
    generic: true
    ambiguous: [coach]
  TRAINER:
    title_pt: Treinador
    generic: true
    aliases: [instructor]
    aliases_pt: [instrutor]
  PLANNER:
    title_pt: Planejador
    generic: true
    ambiguous: [planner]
    other_senses: [sql, postgres, database]
  GENERALIST:
    title_pt: Generalista
    generic: true
    ambiguous: [generalist, generalista]
  INTERN:
    title_pt: Estagiário
    generic: true
    aliases: [trainee]
  INDIVIDUAL-CONTRIBUTOR:
    title_pt: Contribuidor Individual
    generic: true
    acronyms: [IC]
    ambiguous: [IC]
    other_senses: [integrated circuit, investment committee]
  TEAM-LEAD:
    title_pt: Líder de Equipe
    generic: true
    aliases: [team leader, squad lead, group lead]
    aliases_pt: [líder de time, líder do time, líder da equipe, team lead]
  DEPARTMENT-HEAD:
    title_pt: Chefe de Departamento
    generic: true
    aliases: [head of department, department leader, division head]

  CEO:
    title: CEO
    domains: [LEADERSHIP]
    acronyms: [CEO]
    aliases: [chief executive officer, chief executive]
    aliases_pt: [diretor-presidente, presidente executivo, presidente-executivo]
    activities: [set/define company vision/company strategy]
    activities_pt: [definir visão da empresa/estratégia da empresa]
  FOUNDER:
    title_pt: Fundador
    domains: [LEADERSHIP]
    aliases: [co-founder, cofounder]
    aliases_pt: [cofundador, co-fundador, sócio-fundador]
    activities:
      - found/cofound company/startup/companies/startups
      - raise seed round/series a/series b/venture capital/venture funding
      - pitch investors/vcs
      - raise money/funding/capital/round
    activities_pt: [fundar empresa/startup, captar rodada/investimento anjo, levantar capital/rodada]
    duties: [fundraising]
  PRESIDENT:
    title_pt: Presidente
    domains: [LEADERSHIP]
    exclude: [president of the united states, presidente da república, "president's club", presidents club]
    activities: [preside company]
    activities_pt: [presidir empresa/companhia]
  COO:
    title: COO
    domains: [LEADERSHIP, OPERATIONS]
    acronyms: [COO]
    aliases: [chief operating officer, chief operations officer]
    activities: [run/oversee day-to-day operations]
    activities_pt: [tocar/comandar operação da empresa]
  CFO:
    title: CFO
    domains: [LEADERSHIP, FINANCE]
    acronyms: [CFO]
    aliases: [chief financial officer, chief finance officer]
    activities: [set/own/define financial strategy/capital structure]
    activities_pt: [definir estratégia financeira/estrutura de capital]
  CTO:
    title: CTO
    domains: [LEADERSHIP, ENGINEERING]
    acronyms: [CTO]
    aliases: [chief technology officer, chief technical officer]
    activities: [set/own/define technical vision/technology strategy]
    activities_pt: [definir visão técnica/estratégia de tecnologia]
  CMO:
    title: CMO
    domains: [LEADERSHIP, MARKETING]
    acronyms: [CMO]
    aliases: [chief marketing officer]
    activities: [set/own/define marketing strategy]
    activities_pt: [definir estratégia de marketing]
  CRO:
    title: CRO
    domains: [LEADERSHIP, SALES]
    acronyms: [CRO]
    aliases: [chief revenue officer]
    other_senses: [conversion rate optimization, otimização de conversão, otimização da taxa de conversão]
    activities: [set/own/define revenue strategy]
    activities_pt: [definir estratégia de receita]
  CPO:
    title: CPO
    domains: [LEADERSHIP, PRODUCT]
    acronyms: [CPO]
    aliases: [chief product officer]
    activities: [set/own/define product vision]
    activities_pt: [definir visão de produto/visão do produto]
  CIO:
    title: CIO
    domains: [LEADERSHIP, OPERATIONS]
    acronyms: [CIO]
    aliases: [chief information officer]
    activities: [set/own/define it strategy]
    activities_pt: [definir estratégia de ti]
  CISO:
    title: CISO
    domains: [LEADERSHIP, ENGINEERING]
    acronyms: [CISO]
    aliases: [chief information security officer, chief security officer]
    activities: [set/own/define security strategy]
    activities_pt: [definir estratégia de segurança]
  CHRO:
    title: CHRO
    domains: [LEADERSHIP, PEOPLE]
    acronyms: [CHRO]
    aliases: [chief human resources officer, chief people officer, chief hr officer]
    activities: [set/own/define people strategy]
    activities_pt: [definir estratégia de pessoas]
  CSO:
    title: CSO
    domains: [LEADERSHIP]
    acronyms: [CSO]
    aliases: [chief strategy officer]
    activities: [set/own/define corporate strategy]
    activities_pt: [definir estratégia corporativa]
  CCO:
    title: CCO
    domains: [LEADERSHIP, CUSTOMER-SUCCESS]
    acronyms: [CCO]
    aliases: [chief customer officer]
    activities: [set/own/define customer strategy]
    activities_pt: [definir estratégia de clientes]
  CDO:
    title: CDO
    domains: [LEADERSHIP]
    acronyms: [CDO]
    aliases: [chief data officer]
    ambiguous: [CDO]
    activities: [set/own/define data strategy]
    activities_pt: [definir estratégia de dados]
  CAO:
    title: CAO
    domains: [LEADERSHIP, FINANCE]
    acronyms: [CAO]
    aliases: [chief accounting officer]
    ambiguous: [CAO]
    activities: [set/own/define accounting policy]
    activities_pt: [definir política contábil]
  CHIEF-OF-STAFF:
    title_pt: Chefe de Gabinete
    domains: [LEADERSHIP]
    activities: [run executive offsites/leadership offsites]
    activities_pt: [organizar/conduzir reuniões de diretoria]
  GENERAL-MANAGER:
    title_pt: Gerente Geral
    domains: [LEADERSHIP]
    acronyms: [GM]
    aliases: [managing director, country manager]
    aliases_pt: [diretor geral]
    ambiguous: [GM]
    other_senses: [general motors]
    activities: [run/own business unit/p&l]
    activities_pt: [gerir/tocar unidade de negócio]
  EXECUTIVE-DIRECTOR:
    title_pt: Diretor Executivo
    domains: [LEADERSHIP]
    activities: [run/lead nonprofit/non-profit]
    activities_pt: [dirigir ong]
  BOARD-MEMBER:
    title_pt: Conselheiro
    domains: [LEADERSHIP]
    aliases: [board director, member of the board]
    aliases_pt: [membro do conselho, conselheiro de administração]
    activities: [join/attend board meetings]
    activities_pt: [integrar conselho de administração]
  CHAIRPERSON:
    title_pt: Presidente do Conselho
    domains: [LEADERSHIP]
    aliases: [chairman, chairwoman, board chair, chair of the board]
    aliases_pt: [presidente do conselho de administração]
    activities: [chair board]
    activities_pt: [presidir conselho]

  CLOSER:
    domains: [SALES]
    aliases: [sales closer, high-ticket closer]
    aliases_pt: [fechador]
    ambiguous: [closer]
    exclude:
      [closer to, closer and closer, closer together, closer than, closer you, closer we, closer they, closer i,
       closer it, closer the, little closer, bit closer, step closer, lot closer, door closer]
    activities: [take/run/handle closing calls/closing call]
    activities_pt: [fazer/conduzir calls de fechamento/call de fechamento/reunião de fechamento/reuniões de fechamento]
  SETTER:
    domains: [SALES]
    aliases: [appointment setter]
    aliases_pt: [agendador]
    ambiguous: [setter]
    exclude:
      [getters and setters, getter and setter, getters setters, getter setter, setters and getters, trend setter,
       trend setters, property setter, setter method, setter function]
    other_senses:
      [getter, getters, accessor, accessors, constructor, construtor, javascript, typescript, ecmascript, java, python,
       prototype, undefined, typeerror, strict mode, return value, private field, class field, property descriptor,
       volleyball, vôlei]
    activities: [set/book sales appointments/appointments]
    activities_pt: [agendar calls de vendas/reuniões de vendas]
  SDR:
    title: SDR
    domains: [SALES]
    acronyms: [SDR]
    aliases: [sales development representative, pre-seller]
    aliases_pt: [pré-vendedor, analista de pré-vendas]
    exclude: [internal meetings, team meetings]
    activities:
      - qualify/nurture inbound leads/leads/mqls
      - book discovery calls/qualified meetings/meetings
      - qualify prospects
      - generate/build/create qualified pipeline/outbound pipeline/sales pipeline/new pipeline
      - call/contact/chase/follow leads
      - convert/sequence/email/research/triage leads/mqls
      - set/schedule/secure sales meetings/intro calls/qualified meetings
    activities_pt:
      - qualificar leads/prospects
      - agendar/marcar reuniões qualificadas/reuniões comerciais
      - gerar pipeline qualificado
      - ligar/abordar/contatar leads
      - converter/nutrir leads
    duties: [lead qualification, qualificação de leads, pré-venda]
  BDR:
    title: BDR
    domains: [SALES]
    acronyms: [BDR]
    aliases: [business development representative]
    activities:
      - make/do cold calls/cold outreach/outbound prospecting
      - send/write cold emails/outbound emails/outreach emails
      - call/contact prospects
      - build prospect lists/lead lists
      - email/reach/target/identify prospects
      - make/craft/send/write cold call/cold email/outreach sequences/outbound sequences
    activities_pt:
      - fazer prospecção ativa/cold calls/ligações frias
      - prospectar clientes/empresas/leads
      - abordar/contatar prospects
    duties: [prospecting, outbound, outreach, cold calling, cold emailing, prospecção]
  SDR-MANAGER:
    title: SDR Manager
    title_pt: Gerente de Pré-Vendas
    domains: [SALES]
    aliases: [sales development manager, bdr manager, sdr lead, sales development lead]
    activities: [manage/coach prospecting team/outbound team]
    activities_pt: [gerenciar/liderar time de pré-vendas]
  ACCOUNT-EXECUTIVE:
    title_pt: Executivo de Contas
    domains: [SALES]
    acronyms: [AE, SAE]
    aliases: [sales executive, account exec]
    aliases_pt: [executivo de conta]
    activities:
      - run/give/do/lead/conduct sales demos/discovery calls/discovery call/product demos
      - negotiate deals/deal/renewal terms/pricing
      - give/present/deliver/run/do/conduct demos
      - send/build/prepare quotes/sales proposals
    activities_pt:
      - conduzir/fazer demos/reuniões de descoberta
      - negociar propostas
      - enviar/apresentar proposta comercial/propostas comerciais
  ACCOUNT-MANAGER:
    title_pt: Gerente de Contas
    domains: [SALES]
    acronyms: [AM, KAM]
    aliases: [key account manager]
    ambiguous: [AM]
    activities:
      - manage/grow key accounts/existing accounts/client accounts/customer accounts/book of business
      - upsell customers/accounts
      - own/manage/expand/grow/handle accounts
    activities_pt: [gerenciar/gerir/atender contas-chave/carteira de clientes]
    duties: [account management, upselling]
  STRATEGIC-ACCOUNT-LEADER:
    title_pt: Líder de Contas Estratégicas
    domains: [SALES]
    acronyms: [SAL]
    aliases: [account leader]
    ambiguous: [SAL]
    other_senses: [sales accepted lead, sales accepted leads]
    activities: [lead/run strategic accounts]
    activities_pt: [liderar contas estratégicas]
  SALES-REP:
    title: Sales Rep
    title_pt: Vendedor
    domains: [SALES]
    acronyms: [ISR]
    aliases:
      [sales representative, salesperson, sales person, sales people, sales professional, salesman, saleswoman,
       sales guy, sales agent, sales associate, sales consultant, seller, inside sales rep, field sales rep,
       account rep, sales hire, sales folk]
    aliases_pt: [vendedor, representante comercial, consultor comercial]
    ambiguous: [seller]
    other_senses: [marketplace, marketplaces, ebay, etsy, amazon, real estate, acquirer, adquirência, maquininha]
    exclude: [best seller, best sellers, buyers and sellers, buyer and seller, short seller, short sellers]
    activities:
      - make/take/do/get/join sales calls/sales call
      - carry/hit/make/miss quota
      - close/win/land deals/contracts/sales
      - sell ads/sponsorships/advertising/licenses
      - pitch customers/prospects/clients
      - close/win opportunities/opportunity/customers/new business
      - work new business/deals/opportunities/territory
      - sell product/products/software/solutions/subscriptions
    activities_pt:
      - fazer ligações de vendas/visitas comerciais
      - bater meta de vendas
      - fechar vendas/negócios/deals
      - visitar clientes
      - vender produtos/serviços/soluções
    duties: [selling, sales, vendas]
  SALES-MANAGER:
    title_pt: Gerente de Vendas
    domains: [SALES]
    acronyms: [ASM]
    aliases: [area sales manager, ae manager, isr manager]
    activities: [manage/coach/run sales team/sales reps/sales floor, run pipeline reviews/forecast calls]
    activities_pt: [gerenciar/gerir/liderar/treinar time de vendas/equipe de vendas/time comercial/equipe comercial]
  SALES-LEAD:
    title_pt: Líder de Vendas
    domains: [SALES]
    aliases: [sales team lead, sales team leader]
    activities: [lead sales team]
    activities_pt: [coordenar time de vendas/equipe de vendas]
  VP-OF-SALES:
    title_pt: VP de Vendas
    domains: [SALES]
    activities: [build/scale sales org/sales organization]
    activities_pt: [estruturar/escalar área de vendas/área comercial]
  HEAD-OF-SALES:
    title_pt: Head de Vendas
    domains: [SALES]
    aliases: [sales chief, sales boss]
    activities: [run/head/own/oversee/lead sales]
    activities_pt: [comandar/tocar/liderar vendas/área comercial]
  SALES-DIRECTOR:
    title_pt: Diretor Comercial
    domains: [SALES]
    activities: [set/define sales strategy/sales quotas]
    activities_pt: [definir estratégia comercial/metas de vendas]
  BUSINESS-DEVELOPMENT-MANAGER:
    title_pt: Gerente de Novos Negócios
    domains: [SALES]
    aliases: [bizdev person, business developer]
    activities: [do/run business development/bizdev/biz dev]
    activities_pt: [desenvolver/buscar novos negócios]
  SOCIAL-SELLER:
    domains: [SALES]
    activities: [do social selling]
    activities_pt: [fazer social selling]
  SALES-ENGINEER:
    title_pt: Engenheiro de Vendas
    domains: [SALES]
    acronyms: [SE]
    aliases: [solutions engineer, presales engineer, solutions consultant]
    ambiguous: [SE]
    activities: [give/run technical demos]
    activities_pt: [fazer/conduzir demos técnicas/demonstrações técnicas]
  SOLUTIONS-ARCHITECT:
    title_pt: Arquiteto de Soluções
    domains: [SALES]
    acronyms: [SA]
    ambiguous: [SA]
    activities: [run/lead proof of concept/proofs of concept/proof of value/technical evaluations]
    activities_pt: [conduzir prova de conceito/provas de conceito]
  REVENUE-OPERATIONS:
    title_pt: Operações de Receita
    domains: [SALES]
    aliases: [revops, rev ops, revenue ops]
    activities: [maintain/clean/administer crm data/crm, design/plan sales territories]
    activities_pt: [manter/administrar/limpar crm]
  SALES-OPERATIONS-ANALYST:
    title_pt: Analista de Operações de Vendas
    domains: [SALES]
    aliases: [sales operations specialist]
    activities: [calculate commissions/sales commissions]
    activities_pt: [calcular comissões de vendas]
  SALES-ENABLEMENT-MANAGER:
    title_pt: Gerente de Capacitação de Vendas
    domains: [SALES]
    aliases: [sales trainer]
    activities: [build/write/create sales playbooks/sales playbook/sales training]
    activities_pt: [criar/escrever playbook de vendas/treinamento de vendas]
  CHANNEL-MANAGER:
    title_pt: Gerente de Canais
    domains: [SALES]
    acronyms: [CAM]
    aliases: [channel account manager, channel sales manager]
    ambiguous: [CAM]
    activities: [manage/recruit/enable resellers/channel partners]
    activities_pt: [gerenciar/recrutar revendas/revendedores]
  PARTNER-MANAGER:
    title_pt: Gerente de Parcerias
    domains: [SALES]
    aliases: [partner account manager]
    activities: [manage/build/negotiate strategic partnerships/partner relationships, recruit/onboard/enable partners]
    activities_pt: [gerenciar/fechar/negociar parcerias estratégicas]
    duties: [partnerships, parcerias]
  RENEWALS-MANAGER:
    title_pt: Gerente de Renovações
    domains: [SALES]
    activities: [manage/handle/negotiate/close/process renewals/renewal opportunities]
    activities_pt: [gerenciar/negociar renovações]
    duties: [renewals]
  STORE-MANAGER:
    title_pt: Gerente de Loja
    domains: [SALES]
    aliases: [shop manager]
    aliases_pt: [gerente da loja]
    activities: [manage/run retail store]
    activities_pt: [gerenciar/gerir loja]

  MARKETER:
    title_pt: Profissional de Marketing
    domains: [MARKETING]
    aliases: [marketeer, marketing person, marketing guy, digital marketer, marketing hire, marketing folk]
    aliases_pt: [marqueteiro]
    activities:
      - run/launch/plan/create/build/execute/manage marketing campaigns/marketing campaign/campaigns
      - generate leads/demand
      - develop/design/implement/do campaigns/marketing plan/marketing plans
    activities_pt:
      - criar/rodar/lançar/planejar/desenvolver/gerenciar campanhas de marketing/campanhas
      - gerar leads/demanda
      - implementar/desenvolver/criar estratégias de marketing/plano de marketing
    duties: [marketing, lead generation]
  MARKETING-MANAGER:
    title_pt: Gerente de Marketing
    domains: [MARKETING]
    activities: [manage marketing team/marketing budget]
    activities_pt: [gerenciar/gerir time de marketing/equipe de marketing/verba de marketing]
  VP-OF-MARKETING:
    title_pt: VP de Marketing
    domains: [MARKETING]
    activities: [build/scale marketing org/marketing organization]
    activities_pt: [estruturar/escalar área de marketing]
  HEAD-OF-MARKETING:
    title_pt: Head de Marketing
    domains: [MARKETING]
    aliases: [marketing chief]
    activities: [run/head/lead/own/oversee marketing]
    activities_pt: [comandar/tocar/liderar marketing]
  MARKETING-DIRECTOR:
    title_pt: Diretor de Marketing
    domains: [MARKETING]
    activities: [set/approve marketing plan]
    activities_pt: [definir/aprovar plano de marketing]
  MARKETING-ANALYST:
    title_pt: Analista de Marketing
    domains: [MARKETING]
    activities: [measure/analyze campaign performance/campaign results]
    activities_pt: [medir/analisar resultados de campanhas]
  HEAD-OF-GROWTH:
    title_pt: Head de Growth
    domains: [MARKETING]
    activities: [run/lead/head growth team]
    activities_pt: [comandar/liderar time de growth]
    duties: [growth]
  DEMAND-GENERATION-MANAGER:
    title_pt: Gerente de Geração de Demanda
    domains: [MARKETING]
    aliases: [demand generation specialist, demand generation marketer]
    activities: [run/do/own demand generation/demand gen]
    activities_pt: [fazer/tocar geração de demanda]
  EMAIL-MARKETING-MANAGER:
    title_pt: Gerente de E-mail Marketing
    domains: [MARKETING]
    aliases: [email marketer, lifecycle marketer, email marketing specialist]
    activities: [run/build/send/do/create email campaigns/drip campaigns/nurture campaigns]
    activities_pt: [criar/disparar campanhas de e-mail/e-mail marketing]
    duties: [email marketing]
  PUBLIC-RELATIONS-MANAGER:
    title_pt: Assessor de Imprensa
    domains: [MARKETING]
    aliases: [publicist, press officer, pr person]
    activities: [write/draft/issue press releases/press release, pitch journalists/reporters]
    activities_pt: [escrever/enviar releases, atender imprensa]
  LAUNCH-MANAGER:
    title_pt: Gestor de Lançamentos
    domains: [MARKETING]
    aliases: [launch strategist]
    aliases_pt: [estrategista de lançamentos]
    activities: [coordinate/orchestrate product launches]
    activities_pt: [coordenar/planejar lançamentos digitais]
  COPYWRITER:
    domains: [MARKETING]
    aliases: [copy writer]
    aliases_pt: [redator, redator publicitário]
    activities:
      - write/draft sales page copy/sales copy/ad copy/email copy/landing page copy/marketing copy/sales pages/sales letters/copy
    activities_pt:
      - escrever/redigir/criar copy/copys/página de vendas/páginas de vendas/carta de vendas/textos de vendas
    duties: [copywriting]
  PAID-MEDIA-SPECIALIST:
    title_pt: Gestor de Tráfego
    domains: [MARKETING]
    aliases: [media buyer, paid media manager, traffic manager, performance marketer]
    aliases_pt: [gestor de tráfego pago, analista de mídia paga, analista de tráfego]
    activities:
      - run/manage/buy/optimize paid ads/paid media/facebook ads/google ads/meta ads/ad campaigns/paid campaigns/paid traffic
      - run/buy ads
    activities_pt: [rodar/gerenciar/gerir/fazer/otimizar/comprar tráfego pago/anúncios/mídia paga/campanhas pagas]
    duties: [paid acquisition, paid traffic, media buying, tráfego]
  PRODUCT-MARKETING-MANAGER:
    title_pt: Gerente de Marketing de Produto
    domains: [MARKETING, PRODUCT]
    acronyms: [PMM]
    aliases: [product marketer]
    activities:
      - write/craft/define/develop/refine product positioning/product messaging/battlecards/positioning/messaging
    activities_pt: [definir/escrever/criar posicionamento do produto/posicionamento de produto/battlecards]
    duties: [product marketing]
  FIELD-MARKETING-MANAGER:
    title_pt: Gerente de Marketing de Campo
    domains: [MARKETING]
    acronyms: [FMM]
    aliases: [field marketer]
    activities: [run/plan field events/trade shows]
    activities_pt: [organizar feiras/eventos regionais]
  CONTENT-CREATOR:
    title_pt: Produtor de Conteúdo
    domains: [MARKETING]
    aliases_pt: [criador de conteúdo]
    activities:
      - record/produce/make/create youtube videos/tutorials/screencasts/videos/online courses
      - create/produce content
    activities_pt: [gravar/produzir/criar conteúdo/conteúdos/aulas/vídeos]
    duties: [content creation]
  CONTENT-MARKETER:
    title_pt: Analista de Conteúdo
    domains: [MARKETING]
    aliases: [content marketing manager, content writer]
    activities: [plan/run/manage content calendar/editorial calendar, produce/create marketing content]
    activities_pt: [produzir/criar conteúdo de marketing, planejar calendário editorial, escrever conteúdo/conteúdos]
    duties: [content marketing, marketing de conteúdo]
  SEO-SPECIALIST:
    title_pt: Especialista em SEO
    domains: [MARKETING]
    aliases: [seo analyst, seo expert, seo consultant]
    activities: [do/run keyword research/seo/link building]
    activities_pt: [fazer pesquisa de palavras-chave/seo/link building]
  SOCIAL-MEDIA-MANAGER:
    title_pt: Gerente de Redes Sociais
    domains: [MARKETING]
    aliases: [social media specialist, social media analyst]
    activities: [manage/run/handle social media/social accounts]
    activities_pt: [gerenciar/gerir/administrar redes sociais]
  COMMUNITY-MANAGER:
    title_pt: Gerente de Comunidade
    domains: [MARKETING]
    activities: [moderate/manage community forum/forums/online community]
    activities_pt: [moderar/gerenciar comunidade/fórum]
    duties: [community management, moderation]
  GROWTH-MARKETER:
    title_pt: Profissional de Growth
    domains: [MARKETING]
    aliases: [growth hacker, growth marketing manager]
    activities: [run growth experiments/acquisition experiments]
    activities_pt: [rodar/fazer experimentos de growth/experimentos de crescimento]
  BRAND-MANAGER:
    title_pt: Gerente de Marca
    domains: [MARKETING]
    activities: [define/manage/own brand guidelines/brand strategy]
    activities_pt: [definir/gerir estratégia de marca/identidade da marca]
  EVENT-MANAGER:
    title_pt: Gerente de Eventos
    domains: [MARKETING]
    aliases: [event planner]
    aliases_pt: [produtor de eventos]
    activities:
      - plan/organize/organise/host/run corporate events/company events/events/conferences/meetups
      - organize/organise conference/event
    activities_pt: [organizar/produzir eventos corporativos/eventos/conferências]
    duties: [event planning]
  DEVELOPER-ADVOCATE:
    title_pt: Developer Advocate
    domains: [MARKETING]
    aliases:
      [developer evangelist, dev advocate, technical evangelist, tech evangelist, developer relations engineer,
       developer relations person, devrel person, devrel, dev rel, developer relations, developer advocacy,
       developer educator]
    aliases_pt: [evangelista técnico, evangelista de tecnologia]
    activities: [give/do conference talks, give talks, speak conferences, educate/teach developer community]
    activities_pt: [dar palestras técnicas]
  VIDEO-EDITOR:
    title_pt: Editor de Vídeo
    domains: [MARKETING]
    aliases: [videographer, video producer]
    activities: [edit/shoot videos]
    activities_pt: [editar/filmar vídeos]
    duties: [video editing]
  WRITER:
    title_pt: Escritor
    domains: [MARKETING]
    aliases: [staff writer, ghostwriter]
    ambiguous: [writer]
    other_senses: [mutex, database, buffer]
    exclude: [ia writer, single writer]
    activities: [write/draft articles/blog posts/posts/essays/books/newsletters, write blog post/article/essay]
    activities_pt: [escrever/publicar artigos/posts/livros]
  EDITOR-IN-CHIEF:
    title_pt: Editor-Chefe
    domains: [MARKETING]
    aliases: [managing editor]
    activities: [edit/proofread articles/manuscripts]
    activities_pt: [revisar/editar artigos/manuscritos]
  GRAPHIC-DESIGNER:
    title_pt: Designer Gráfico
    domains: [MARKETING]
    aliases: [visual designer, illustrator]
    aliases_pt: [ilustrador]
    exclude: [adobe illustrator, in illustrator, or illustrator, and illustrator]
    activities: [design logos/brochures/banners/ad creatives]
    activities_pt: [criar/desenhar logotipos/criativos/peças gráficas]
  CREATIVE-DIRECTOR:
    title_pt: Diretor de Criação
    domains: [MARKETING]
    aliases: [art director]
    aliases_pt: [diretor de arte, diretor criativo]
    activities: [set/give/own creative direction/art direction]
    activities_pt: [fazer/definir direção de arte/direção criativa]

  PRODUCT-MANAGER:
    title_pt: Gerente de Produto
    domains: [PRODUCT]
    acronyms: [PM, GPM, APM]
    aliases: [product person, technical product manager, product hire, product folk, growth pm]
    ambiguous: [PM, APM]
    other_senses: [prime minister, polícia militar]
    activities:
      - own/prioritize/define/manage/set/plan/build/write product roadmap/product backlog/roadmap/roadmaps
      - write prds/prd/product requirements/product specs/specs
      - prioritize features/backlog/feature requests
      - make product decisions
      - decide what to build
      - gather/collect/triage product feedback/feature requests
      - define/scope features/requirements
    activities_pt: [priorizar/definir roadmap/backlog do produto/funcionalidades, escrever requisitos do produto]
    duties: [product, product management, product strategy, gestão de produto]
  VP-OF-PRODUCT:
    title_pt: VP de Produto
    domains: [PRODUCT]
    activities: [build/scale product org/product organization]
    activities_pt: [estruturar/escalar área de produto]
  HEAD-OF-PRODUCT:
    title_pt: Head de Produto
    domains: [PRODUCT]
    aliases: [product chief]
    activities: [run/lead/head product team/product teams]
    activities_pt: [comandar/liderar time de produto]
  PRODUCT-DIRECTOR:
    title_pt: Diretor de Produto
    domains: [PRODUCT]
    activities: [manage/oversee product portfolio]
    activities_pt: [gerir/gerenciar portfólio de produtos]
  PRODUCT-LEAD:
    title_pt: Líder de Produto
    domains: [PRODUCT]
    activities: [lead product area]
    activities_pt: [liderar frente de produto]
  PRODUCT-OPERATIONS-MANAGER:
    title_pt: Gerente de Operações de Produto
    domains: [PRODUCT]
    aliases: [product ops person]
    activities: [run/do product operations/product ops]
    activities_pt: [tocar/fazer operações de produto]
  PRODUCT-ANALYST:
    title_pt: Analista de Produto
    domains: [PRODUCT]
    activities: [analyze/analyse product metrics/product usage]
    activities_pt: [analisar métricas de produto]
  PRODUCT-OWNER:
    domains: [PRODUCT]
    acronyms: [PO]
    aliases_pt: [dono do produto]
    ambiguous: [PO]
    other_senses:
      [purchase order, purchase orders, invoice, invoices, procurement, order form, financing, ordem de compra]
    exclude: [PO number, PO box]
    activities: [groom/refine backlog, write user stories]
    activities_pt: [refinar backlog, escrever histórias de usuário]
  DESIGNER:
    domains: [PRODUCT]
    activities: [create/make/design/draw mockups/mock-ups, design screens/website/websites/icons/landing pages]
    activities_pt: [criar/fazer/desenhar mockups/layouts]
    duties: [design, visual design, web design, graphic design]
  PRODUCT-DESIGNER:
    title_pt: Designer de Produto
    domains: [PRODUCT]
    aliases: [ux designer, ui designer, interaction designer]
    activities: [design/create wireframes/user flows/user interfaces, design ui/ux/interface/interfaces/user experience]
    activities_pt: [desenhar/criar wireframes/fluxos de usuário/interfaces de usuário]
    duties: [product design, ux design, ui design, ux, user interface]
  HEAD-OF-DESIGN:
    title_pt: Head de Design
    domains: [PRODUCT]
    activities: [run/lead/head design team/design org]
    activities_pt: [comandar/liderar time de design]
  DESIGN-MANAGER:
    title_pt: Gerente de Design
    domains: [PRODUCT]
    activities: [manage design team]
    activities_pt: [gerenciar/gerir time de design]
  CONTENT-DESIGNER:
    title_pt: Designer de Conteúdo
    domains: [PRODUCT]
    aliases: [ux writer]
    aliases_pt: [redator de ux]
    activities: [write microcopy/ui copy/ui text]
    activities_pt: [escrever microcopy/textos de interface]
  UX-RESEARCHER:
    title_pt: Pesquisador de UX
    domains: [PRODUCT]
    acronyms: [UXR]
    aliases: [user researcher, design researcher]
    activities: [do/run/conduct user research/user interviews/usability tests/usability testing]
    activities_pt: [fazer/conduzir pesquisa com usuários/entrevistas com usuários/testes de usabilidade]
  TECHNICAL-WRITER:
    title_pt: Redator Técnico
    domains: [PRODUCT]
    aliases: [tech writer, documentation writer]
    activities:
      - write/maintain/improve/create/edit documentation/technical documentation/user guides/docs
      - work/update/add/contribute documentation
    activities_pt: [escrever/redigir/manter documentação, criar/atualizar documentação]
    duties: [documentation, docs, technical writing, documentação]
  DATA-ANALYST:
    title_pt: Analista de Dados
    domains: [PRODUCT]
    aliases: [bi analyst, analytics analyst]
    activities: [build/create/maintain/develop dashboards, analyze/analyse usage data/data, write sql queries]
    activities_pt: [criar/montar/construir dashboards, analisar dados]
    duties: [data analysis, analytics, análise de dados]
  DATA-SCIENTIST:
    title_pt: Cientista de Dados
    domains: [PRODUCT, ENGINEERING]
    activities:
      - build/train/tune/fit/evaluate predictive models/statistical models/models
      - train model/classifier/neural network/neural networks
    activities_pt: [criar/treinar/construir modelos preditivos/modelos estatísticos, treinar modelos]
    duties: [data science, modeling, ciência de dados]
  HEAD-OF-DATA:
    title_pt: Head de Dados
    domains: [PRODUCT]
    activities: [run/lead/head data team/analytics team]
    activities_pt: [comandar/liderar time de dados]
  BUSINESS-ANALYST:
    title_pt: Analista de Negócios
    domains: [PRODUCT, OPERATIONS]
    activities: [gather/document business requirements, translate/analyze business requirements, gather requirements]
    activities_pt: [levantar/documentar requisitos]

  DEVELOPER:
    title_pt: Desenvolvedor
    domains: [ENGINEERING]
    aliases:
      [dev, programmer, coder, software developer, application developer, open source developer, computer programmer]
    aliases_pt: [programador, pessoa desenvolvedora]
    ambiguous: [dev]
    exclude:
      [sales dev, biz dev, business dev, dev to, in dev, web dev, dev and prod, dev ops, dev rel, dev team,
       dev teams, dev null]
    activities:
      - write/ship/refactor/debug code
      - fix/squash/debug bugs/bug
      - write/develop software/backend/frontend
      - implement/code features
      - build/ship/deliver/develop features
      - build/develop/write/code apps/applications/apis/libraries
      - write tests/unit tests/scripts
      - review/commit code
    activities_pt:
      - escrever/refatorar código
      - corrigir bugs
      - desenvolver software/sistemas
      - desenvolver/implementar funcionalidades/aplicações/aplicativos
      - consertar bugs
    duties: [coding, programming, software development, programação]
  SOFTWARE-ENGINEER:
    title_pt: Engenheiro de Software
    domains: [ENGINEERING]
    acronyms: [SWE, SDE]
    aliases: [software development engineer, engineering hire]
    activities: [review pull requests/merge requests, ship production code]
    activities_pt: [revisar pull requests/código]
  FRONTEND-ENGINEER:
    title_pt: Desenvolvedor Frontend
    domains: [ENGINEERING]
    aliases: [frontend developer, ui engineer, ui developer]
    activities: [build/write ui components/react components]
    activities_pt: [criar/construir componentes de interface/componentes react]
  BACKEND-ENGINEER:
    title_pt: Desenvolvedor Backend
    domains: [ENGINEERING]
    aliases: [backend developer]
    activities: [build/write backend services/rest apis]
    activities_pt: [criar/construir/desenvolver apis]
  FULL-STACK-ENGINEER:
    title_pt: Desenvolvedor Full Stack
    domains: [ENGINEERING]
    aliases: [full stack developer]
    activities: [build full stack apps/full stack applications]
    activities_pt: [desenvolver aplicações full stack]
  MOBILE-DEVELOPER:
    title_pt: Desenvolvedor Mobile
    domains: [ENGINEERING]
    aliases: [mobile engineer, app developer, ios developer, ios engineer, android developer, android engineer]
    activities: [build/develop mobile apps/ios apps/android apps]
    activities_pt: [criar/desenvolver aplicativos móveis/aplicativos mobile]
  WEB-DEVELOPER:
    title_pt: Desenvolvedor Web
    domains: [ENGINEERING]
    aliases: [web engineer, webmaster]
    activities: [build/develop websites/web apps]
    activities_pt: [criar/desenvolver sites/aplicações web]
  ENGINEERING-MANAGER:
    title_pt: Gerente de Engenharia
    domains: [ENGINEERING]
    acronyms: [EM]
    aliases: [software engineering manager, development manager, developer manager]
    ambiguous: [EM]
    activities: [manage engineering team/engineering teams]
    activities_pt: [gerenciar/gerir time de engenharia/equipe de engenharia]
  VP-OF-ENGINEERING:
    title_pt: VP de Engenharia
    domains: [ENGINEERING]
    acronyms: [VPE]
    activities: [build/scale engineering org/engineering organization]
    activities_pt: [estruturar/escalar área de engenharia]
  HEAD-OF-ENGINEERING:
    title_pt: Head de Engenharia
    domains: [ENGINEERING]
    activities: [run/head/lead/oversee engineering]
    activities_pt: [comandar/tocar/liderar engenharia]
  ENGINEERING-DIRECTOR:
    title_pt: Diretor de Engenharia
    domains: [ENGINEERING]
    activities: [run/lead engineering department]
    activities_pt: [dirigir departamento de engenharia]
  TECH-LEAD:
    title_pt: Líder Técnico
    domains: [ENGINEERING]
    aliases: [technical lead, technology lead]
    activities: [set technical direction, lead design reviews]
    activities_pt: [definir direção técnica]
  SOFTWARE-ARCHITECT:
    title_pt: Arquiteto de Software
    domains: [ENGINEERING]
    aliases: [systems architect, technical architect]
    activities: [design/define system architecture/software architecture]
    activities_pt: [desenhar/definir arquitetura do sistema/arquitetura de software]
  DEVOPS-ENGINEER:
    title_pt: Engenheiro DevOps
    domains: [ENGINEERING]
    aliases: [devops person, operations engineer]
    activities:
      - build/maintain/manage ci pipelines/ci cd pipelines/deployment pipelines
      - automate deployments
      - run/manage/maintain/provision/operate infrastructure/clusters/kubernetes clusters
    activities_pt: [manter/criar pipelines de ci/esteira de deploy, automatizar deploys]
    duties: [devops, infrastructure, infraestrutura]
  SRE:
    title: SRE
    domains: [ENGINEERING]
    acronyms: [SRE]
    aliases: [site reliability engineer, reliability engineer]
    activities: [handle/manage/resolve production incidents/outages, carry pager, define slos]
    activities_pt: [tratar/resolver incidentes de produção, definir slos]
    duties: [reliability, uptime, incident response, on-call]
  SECURITY-ENGINEER:
    title_pt: Engenheiro de Segurança
    domains: [ENGINEERING]
    aliases: [application security engineer, penetration tester, pentester, pen tester]
    activities:
      - run/do/perform penetration tests/security reviews/threat modeling/security audits
      - triage/patch vulnerabilities
      - manage/handle/investigate/respond security incidents
      - ensure security
    activities_pt: [fazer/realizar testes de invasão/pentests/modelagem de ameaças]
    duties: [security, application security, segurança da informação]
  QA-ENGINEER:
    title_pt: Analista de QA
    domains: [ENGINEERING]
    acronyms: [SDET]
    aliases:
      [qa analyst, quality engineer, test engineer, software tester, qa tester, qa person, software engineer in test]
    aliases_pt: [analista de testes, testador]
    activities: [write/run test plans/test cases/regression tests]
    activities_pt: [escrever/executar casos de teste/planos de teste/testes de regressão]
    duties: [qa, quality assurance]
  DATA-ENGINEER:
    title_pt: Engenheiro de Dados
    domains: [ENGINEERING]
    activities: [build/maintain data pipelines/data warehouse/etl jobs]
    activities_pt: [construir/criar/manter pipelines de dados/data warehouse]
  MACHINE-LEARNING-ENGINEER:
    title_pt: Engenheiro de Machine Learning
    domains: [ENGINEERING]
    acronyms: [MLE]
    activities: [train/deploy machine learning models/ml models]
    activities_pt: [treinar/implantar modelos de machine learning]
  AI-ENGINEER:
    title_pt: Engenheiro de IA
    domains: [ENGINEERING]
    aliases: [llm engineer, ai developer]
    activities: [build llm apps/llm applications/rag pipelines]
    activities_pt: [construir/criar aplicações de ia/agentes de ia]
  ANALYTICS-ENGINEER:
    title_pt: Engenheiro de Analytics
    domains: [ENGINEERING]
    activities: [build/write dbt models]
    activities_pt: [criar/escrever modelos dbt]
  PLATFORM-ENGINEER:
    title_pt: Engenheiro de Plataforma
    domains: [ENGINEERING]
    activities: [build/maintain internal platform/internal developer platform]
    activities_pt: [construir/manter plataforma interna]
  PRODUCT-ENGINEER:
    title_pt: Engenheiro de Produto
    domains: [ENGINEERING]
    activities: [prototype product features]
    activities_pt: [prototipar funcionalidades]
  GROWTH-ENGINEER:
    title_pt: Engenheiro de Growth
    domains: [ENGINEERING]
    activities: [build/implement growth experiments]
    activities_pt: [implementar experimentos de growth]
  SYSTEM-ADMINISTRATOR:
    title_pt: Administrador de Sistemas
    domains: [ENGINEERING, OPERATIONS]
    aliases: [sysadmin, sys admin, systems administrator, it administrator]
    activities: [administer/patch/maintain/manage/provision/rack/configure/build linux servers/servers, run/set servers]
    activities_pt: [administrar/manter servidores]
    duties: [system administration]
  DATABASE-ADMINISTRATOR:
    title_pt: Administrador de Banco de Dados
    domains: [ENGINEERING]
    acronyms: [DBA]
    activities: [administer/tune databases]
    activities_pt: [administrar/otimizar bancos de dados]
  SCRUM-MASTER:
    domains: [ENGINEERING]
    aliases: [agile coach]
    aliases_pt: [agilista]
    activities: [run/facilitate sprint planning/retrospectives/standups]
    activities_pt: [facilitar/conduzir retrospectivas/dailies/cerimônias ágeis]

  CUSTOMER-SUCCESS:
    title_pt: Sucesso do Cliente
    domains: [CUSTOMER-SUCCESS]
    exclude:
      [o sucesso do cliente, ao sucesso do cliente, no sucesso do cliente, pelo sucesso do cliente,
       drive customer success, driving customer success, ensure customer success, ensuring customer success]
    activities: [handle/do/provide/run/manage customer support/customer service, onboard customers/clients/customer]
    activities_pt: [fazer/prestar/dar suporte ao cliente/atendimento ao cliente/onboarding de clientes]
    duties: [customer onboarding, pós-venda]
  CUSTOMER-SUCCESS-MANAGER:
    title_pt: Gerente de Sucesso do Cliente
    domains: [CUSTOMER-SUCCESS]
    acronyms: [CSM]
    aliases: [success manager, customer success rep, customer success person]
    aliases_pt: [analista de sucesso do cliente]
    activities:
      - run/hold/lead/conduct/deliver business reviews/business review/quarterly business reviews/qbrs/ebrs/cadence calls
      - build/create/develop/maintain success plans/success plan
      - drive adoption
      - monitor/track/assess customer health/account health
      - reduce/prevent/mitigate churn
      - retain customers
      - manage/own/build customer relationships/customer relationship
    activities_pt:
      - conduzir/fazer qbrs
      - criar planos de sucesso
      - reduzir/evitar churn/cancelamentos
      - reter/fidelizar clientes
    duties: [customer retention, customer health]
  CUSTOMER-SUCCESS-ENGINEER:
    title_pt: Engenheiro de Sucesso do Cliente
    domains: [CUSTOMER-SUCCESS]
    acronyms: [CSE]
    activities: [run/deliver enablement sessions/customer workshops]
    activities_pt: [conduzir workshops com clientes]
  VP-OF-CUSTOMER-SUCCESS:
    title_pt: VP de Sucesso do Cliente
    domains: [CUSTOMER-SUCCESS]
    activities: [build/scale post-sales org/post-sales organization]
    activities_pt: [estruturar/escalar área de pós-venda]
  HEAD-OF-CUSTOMER-SUCCESS:
    title_pt: Head de Sucesso do Cliente
    domains: [CUSTOMER-SUCCESS]
    activities: [run/lead post-sales team]
    activities_pt: [comandar/liderar time de pós-venda]
  TECHNICAL-ACCOUNT-MANAGER:
    title_pt: Gerente Técnico de Contas
    domains: [CUSTOMER-SUCCESS]
    acronyms: [TAM]
    ambiguous: [TAM]
    other_senses: [addressable market, market size, mercado endereçável]
    exclude: [TAM SAM, large TAM, big TAM, huge TAM, TAM of]
    activities: [manage technical relationship/customer escalations]
    activities_pt: [gerenciar relacionamento técnico]
  CUSTOMER-ENGINEER:
    title_pt: Engenheiro de Clientes
    domains: [CUSTOMER-SUCCESS]
    acronyms: [CE]
    ambiguous: [CE]
    other_senses: [community edition, ceará]
    activities: [run/lead customer trials]
    activities_pt: [conduzir pilotos com clientes]
  FORWARD-DEPLOYED-ENGINEER:
    title_pt: Engenheiro de Implantação em Campo
    domains: [CUSTOMER-SUCCESS]
    acronyms: [FDE]
    activities: [build customer integrations]
    activities_pt: [construir integrações para clientes]
  SUPPORT-ENGINEER:
    title_pt: Engenheiro de Suporte
    domains: [CUSTOMER-SUCCESS]
    aliases: [technical support engineer]
    activities:
      - troubleshoot/debug/reproduce/resolve/investigate customer issues/customer problems
      - solve/troubleshoot/resolve technical issues
      - answer technical questions
    activities_pt: [diagnosticar/investigar problemas de clientes]
    duties: [technical support, tech support]
  SUPPORT-AGENT:
    title_pt: Atendente
    domains: [CUSTOMER-SUCCESS]
    aliases:
      [support rep, support specialist, support analyst, support person, customer support agent,
       customer service agent, call center agent]
    aliases_pt: [agente de suporte, agente de atendimento]
    activities:
      - answer/resolve/handle/triage/close/take/work/solve/respond support tickets/customer tickets/tickets
      - answer/handle/respond support requests/support emails/customer questions/customer emails/customer complaints
      - support customers
    activities_pt: [responder/resolver/atender chamados/tickets/solicitações/reclamações, atender clientes]
    duties: [support, atendimento, suporte]
  SUPPORT-MANAGER:
    title_pt: Gerente de Suporte
    domains: [CUSTOMER-SUCCESS]
    activities: [manage support team]
    activities_pt: [gerenciar/gerir time de suporte/equipe de atendimento]
  HEAD-OF-SUPPORT:
    title_pt: Head de Suporte
    domains: [CUSTOMER-SUCCESS]
    activities: [run/lead/head support team/support org]
    activities_pt: [comandar/liderar área de suporte/área de atendimento]
  ONBOARDING-SPECIALIST:
    title_pt: Especialista em Onboarding
    domains: [CUSTOMER-SUCCESS]
    aliases: [onboarding analyst]
    activities: [run/lead onboarding calls]
    activities_pt: [conduzir/fazer reuniões de onboarding]
  IMPLEMENTATION-SPECIALIST:
    title_pt: Especialista em Implantação
    domains: [CUSTOMER-SUCCESS]
    aliases: [implementation consultant, implementation analyst]
    activities: [run/lead/manage customer implementations]
    activities_pt: [conduzir/fazer implantação no cliente/implantações]

  OPERATIONS-MANAGER:
    title_pt: Gerente de Operações
    domains: [OPERATIONS]
    activities: [manage/run daily operations, write/document sops]
    activities_pt: [gerenciar/gerir operações diárias, documentar processos]
  HEAD-OF-OPERATIONS:
    title_pt: Head de Operações
    domains: [OPERATIONS]
    activities: [run/lead/head operations team]
    activities_pt: [comandar/liderar time de operações]
  BUSINESS-OPERATIONS-MANAGER:
    title_pt: Gerente de Operações de Negócios
    domains: [OPERATIONS]
    aliases: [bizops person]
    activities: [run/do business operations/bizops]
    activities_pt: [tocar operações de negócios]
  PROJECT-MANAGER:
    title_pt: Gerente de Projetos
    domains: [OPERATIONS]
    activities:
      - manage/track project timelines/project plans/project plan/project schedule
      - develop/create/build/maintain project plan/project plans/project timeline
      - manage/coordinate projects
    activities_pt: [gerenciar/gerir/acompanhar cronograma/cronogramas/projetos]
    duties: [project management, gestão de projetos]
  PROGRAM-MANAGER:
    title_pt: Gerente de Programas
    domains: [OPERATIONS]
    activities: [coordinate/run cross-functional programs/cross-functional initiatives]
    activities_pt: [coordenar programas/iniciativas transversais]
  TECHNICAL-PROGRAM-MANAGER:
    title_pt: Gerente Técnico de Programas
    domains: [OPERATIONS, ENGINEERING]
    acronyms: [TPM]
    activities: [coordinate/track technical programs/cross-team dependencies]
    activities_pt: [coordenar programas técnicos]
  EXECUTIVE-ASSISTANT:
    title_pt: Assistente Executivo
    domains: [OPERATIONS]
    acronyms: [EA, EBA]
    aliases: [executive business administrator, personal assistant, executive business partner]
    aliases_pt: [secretário executivo]
    ambiguous: [EA]
    other_senses: [electronic arts, effective altruism, video game, video games]
    activities: [manage executive calendars/executive calendar, book executive travel]
    activities_pt: [organizar/gerenciar agenda da diretoria/agenda do executivo]
  ADMINISTRATIVE-ASSISTANT:
    title_pt: Assistente Administrativo
    domains: [OPERATIONS]
    aliases: [secretary, admin assistant, office assistant]
    aliases_pt: [secretária]
    exclude: [secretary of, secretaria de, secretaria da, secretaria do]
    activities: [file/handle paperwork]
    activities_pt: [arquivar/organizar documentos/papelada]
  OFFICE-MANAGER:
    title_pt: Gerente de Escritório
    domains: [OPERATIONS]
    activities: [order office supplies, manage/run office]
    activities_pt: [comprar material de escritório, administrar escritório]
  PROCUREMENT-MANAGER:
    title_pt: Gerente de Compras
    domains: [OPERATIONS]
    activities: [negotiate/manage vendor contracts/supplier contracts]
    activities_pt: [negociar contratos com fornecedores, homologar fornecedores]
  LOGISTICS-MANAGER:
    title_pt: Gerente de Logística
    domains: [OPERATIONS]
    activities: [manage/coordinate shipments/inventory/supply chain]
    activities_pt: [gerenciar/controlar estoque/entregas/cadeia de suprimentos]
  IT-MANAGER:
    title_pt: Gerente de TI
    domains: [OPERATIONS]
    activities: [provision/manage laptops/company devices]
    activities_pt: [gerenciar parque de máquinas/infraestrutura de ti]

  ACCOUNTANT:
    title_pt: Contador
    domains: [FINANCE]
    aliases: [chartered accountant]
    aliases_pt: [contabilista]
    activities: [close books, prepare/file tax returns/financial statements]
    activities_pt: [fazer fechamento contábil, apurar impostos, elaborar demonstrações financeiras]
    duties: [accounting, contabilidade]
  BOOKKEEPER:
    title_pt: Auxiliar Contábil
    domains: [FINANCE]
    aliases: [book keeper]
    activities: [do/handle bookkeeping, do/keep/balance books, reconcile bank accounts/bank statements]
    activities_pt: [fazer conciliação bancária/lançamentos contábeis]
  CONTROLLER:
    domains: [FINANCE]
    aliases: [financial controller, corporate controller, assistant controller, comptroller]
    ambiguous: [controller]
    other_senses: [kubernetes, mvc, rails, hardware, firmware, server, servers, apex, gdpr, xbox, playstation, json,
                   endpoint, endpoints]
    activities: [oversee/own internal controls/monthly close]
    activities_pt: [supervisionar controles internos/fechamento mensal]
  FINANCIAL-ANALYST:
    title_pt: Analista Financeiro
    domains: [FINANCE]
    aliases: [fp&a analyst]
    activities: [build/maintain financial models/financial model/financial forecasts]
    activities_pt: [montar/construir/fazer modelos financeiros/modelagem financeira/projeções financeiras]
  FINANCE-MANAGER:
    title_pt: Gerente Financeiro
    domains: [FINANCE]
    activities: [manage cash flow/company budget]
    activities_pt: [gerenciar/gerir/controlar fluxo de caixa/orçamento da empresa]
    duties: [company finances, budgeting, financeiro]
  VP-OF-FINANCE:
    title_pt: VP de Finanças
    domains: [FINANCE]
    activities: [build/scale finance org/finance function]
    activities_pt: [estruturar área financeira]
  HEAD-OF-FINANCE:
    title_pt: Head de Finanças
    domains: [FINANCE]
    aliases: [finance chief]
    activities: [run/head/lead/oversee finance]
    activities_pt: [comandar/tocar/liderar área financeira]
  FINANCE-DIRECTOR:
    title_pt: Diretor Financeiro
    domains: [FINANCE]
    activities: [set/approve annual budget]
    activities_pt: [definir/aprovar orçamento anual]
  TREASURER:
    title_pt: Tesoureiro
    domains: [FINANCE]
    activities: [manage treasury/cash reserves]
    activities_pt: [gerir/gerenciar tesouraria]
  AUDITOR:
    title_pt: Auditor
    domains: [FINANCE]
    aliases: [internal auditor, external auditor]
    aliases_pt: [auditor interno, auditor independente]
    activities: [audit financial statements/books, conduct/perform internal audits]
    activities_pt: [auditar demonstrações financeiras/contas]
  PAYROLL-SPECIALIST:
    title_pt: Analista de Folha de Pagamento
    domains: [FINANCE, PEOPLE]
    aliases: [payroll analyst]
    activities: [run/process payroll]
    activities_pt: [rodar/processar/fechar folha de pagamento]
    duties: [payroll, folha de pagamento]
  BILLING-SPECIALIST:
    title_pt: Analista de Faturamento
    domains: [FINANCE]
    aliases: [billing analyst]
    activities: [send/issue/chase/process/generate invoices]
    activities_pt: [emitir notas fiscais/faturas/boletos]
    duties: [invoicing, billing, faturamento]
  INVESTOR-RELATIONS-DIRECTOR:
    title_pt: Diretor de Relações com Investidores
    domains: [FINANCE]
    acronyms: [IRO]
    aliases: [investor relations officer]
    activities: [run/host earnings calls]
    activities_pt: [conduzir teleconferência de resultados]
  FINANCIAL-ADVISOR:
    title_pt: Assessor de Investimentos
    domains: [FINANCE]
    aliases: [financial planner, wealth manager]
    aliases_pt: [consultor financeiro, consultor de investimentos, agente autônomo]
    activities: [manage client portfolios]
    activities_pt: [recomendar investimentos]
  RELATIONSHIP-MANAGER:
    title_pt: Gerente de Relacionamento
    domains: [FINANCE, SALES]
    activities: [manage client relationships]
    activities_pt: [gerenciar relacionamento com clientes]
  BANKER:
    title_pt: Banqueiro
    domains: [FINANCE]
    aliases: [investment banker]
    activities: [underwrite ipos/bond offerings]
    activities_pt: [estruturar emissões/ofertas públicas]
  ECONOMIST:
    title_pt: Economista
    domains: [FINANCE]
    exclude: [in the economist]
    activities: [forecast inflation/gdp]
    activities_pt: [projetar inflação/pib]

  RECRUITER:
    title_pt: Recrutador
    domains: [PEOPLE]
    aliases: [headhunter, head hunter, talent acquisition partner, talent acquisition specialist, talent partner]
    aliases_pt: [analista de recrutamento]
    activities:
      - screen/review/read resumes/applicants/cvs
      - screen/recruit/reject/decline/vet/shortlist candidates
      - extend job offers
      - run/do/conduct screening calls/phone screens
      - contact/engage/close candidates
      - negotiate/extend/prepare offers
    activities_pt: [triar/analisar currículos, triar/recrutar/selecionar candidatos, abordar/atrair candidatos]
    duties: [recruiting, recruitment, recrutamento]
  SOURCER:
    domains: [PEOPLE]
    activities: [source/search/find/identify/attract/reach/connect candidates, source prospects/talent]
    activities_pt: [buscar/mapear candidatos]
    duties: [sourcing]
  RECRUITING-COORDINATOR:
    title_pt: Coordenador de Recrutamento
    domains: [PEOPLE]
    aliases: [candidate experience specialist]
    activities: [schedule/reschedule/coordinate interviews/interview]
    activities_pt: [agendar entrevistas]
  HIRING-MANAGER:
    title_pt: Gestor da Vaga
    domains: [PEOPLE]
    acronyms: [HM]
    aliases_pt: [gestor contratante, gerente de contratação]
    ambiguous: [HM]
    activities: [make hiring decision/hiring decisions, write job description/job descriptions]
    activities_pt: [tomar decisão de contratação, escrever descrição da vaga]
  HR-MANAGER:
    title_pt: Gerente de RH
    domains: [PEOPLE]
    aliases: [people operations manager]
    activities: [handle/manage employee relations/hr policies]
    activities_pt: [gerenciar/gerir políticas de rh/relações trabalhistas]
    duties: [hr, human resources, people operations, people ops, rh]
  VP-OF-PEOPLE:
    title_pt: VP de Pessoas
    domains: [PEOPLE]
    activities: [build/scale people function/hr function]
    activities_pt: [estruturar área de pessoas/área de rh]
  HEAD-OF-PEOPLE:
    title_pt: Head de Pessoas
    domains: [PEOPLE]
    activities: [run/head/lead hr/people team]
    activities_pt: [comandar/tocar/liderar rh]
  HEAD-OF-TALENT:
    title_pt: Head de Talentos
    domains: [PEOPLE]
    activities: [run/head/lead recruiting team/talent team]
    activities_pt: [comandar/liderar time de recrutamento]
  EXECUTIVE-COACH:
    title_pt: Coach Executivo
    domains: [PEOPLE]
    aliases: [leadership coach, ceo coach]
    activities: [provide/do executive coaching]
    activities_pt: [fazer coaching executivo]
  HR-BUSINESS-PARTNER:
    title_pt: Business Partner de RH
    domains: [PEOPLE]
    acronyms: [HRBP, PBP]
    aliases: [people business partner, people partner, hr partner]
    activities: [run/facilitate talent reviews/calibration sessions]
    activities_pt: [conduzir calibração/ciclo de avaliação]
  HR-SPECIALIST:
    title_pt: Analista de RH
    domains: [PEOPLE]
    aliases: [hr generalist, hr analyst, hr person, people operations specialist, people operations generalist]
    activities: [onboard employees/hires, administer benefits]
    activities_pt: [fazer onboarding de funcionários/integração de funcionários, administrar benefícios]

  LAWYER:
    title_pt: Advogado
    domains: [LEGAL]
    aliases: [attorney, legal counsel, corporate counsel, solicitor, in-house counsel]
    exclude: [power of attorney, advogado do diabo, attorney client]
    activities: [draft/review/redline/write contracts/legal agreements/ndas, give/provide legal advice]
    activities_pt: [redigir/revisar/analisar contratos]
    duties: [legal work]
  GENERAL-COUNSEL:
    title_pt: Diretor Jurídico
    domains: [LEGAL, LEADERSHIP]
    acronyms: [CLO]
    aliases: [chief legal officer]
    activities: [oversee/own legal strategy/litigation]
    activities_pt: [definir estratégia jurídica]
  PARALEGAL:
    title_pt: Assistente Jurídico
    domains: [LEGAL]
    activities: [prepare/file legal documents/court filings]
    activities_pt: [protocolar petições]
  COMPLIANCE-OFFICER:
    title_pt: Analista de Compliance
    domains: [LEGAL]
    activities: [ensure/monitor regulatory compliance]
    activities_pt: [garantir/monitorar conformidade regulatória]
  DATA-PROTECTION-OFFICER:
    title_pt: Encarregado de Dados
    domains: [LEGAL]
    acronyms: [DPO]
    aliases: [privacy officer]
    activities: [handle data subject requests]
    activities_pt: [atender solicitações de titulares]

# Areas of work, by domain. Each joins any rank: "head of X", "X manager", "gerente de X".
# The first spelling in a list is the Portuguese name; the rest are other spellings in either language.
fields:
  SALES:
    Sales: [Vendas, comercial, venda]
    Sales Development: [Desenvolvimento de Vendas, pré-vendas, sales dev]
    Business Development: [Desenvolvimento de Negócios, bizdev, biz dev, novos negócios]
    Account: [Contas, accounts, conta]
    Sales Operations: [Operações de Vendas, sales ops]
    Revenue: [Receita]
    Revenue Operations: [Operações de Receita, revops, revenue ops]
    Sales Enablement: [Capacitação de Vendas, field enablement, enablement]
    Inside Sales: [Vendas Internas]
    Field Sales: [Vendas Externas]
    Presales: [Engenharia de Pré-Venda, pre-sales]
    Solutions: [Soluções, solution]
    Channel: [Canais, channels]
    Partner: [Parcerias, partnerships, partnership, alliances, alliance]
    Renewals: [Renovações, renewal]
    Deal Desk: [Deal Desk]
    Commercial: [Área Comercial]
    Sales Strategy: [Estratégia de Vendas]
    GTM: [Go-to-Market, go to market]
    Pricing: [Precificação]
    Retail: [Varejo]
    Wholesale: [Atacado]
    Field: [Campo]
    Customer: [Clientes]
    Ecommerce: [E-commerce]
  MARKETING:
    Marketing: [Marketing, digital marketing, marketing digital]
    Product Marketing: [Marketing de Produto]
    Field Marketing: [Marketing de Campo]
    Content Marketing: [Marketing de Conteúdo]
    Growth Marketing: [Marketing de Crescimento]
    Partner Marketing: [Marketing de Parceiros, channel marketing]
    Email Marketing: [E-mail Marketing, lifecycle marketing]
    Marketing Operations: [Operações de Marketing, marketing ops]
    Marketing Program: [Programas de Marketing, marketing programs]
    Demand Generation: [Geração de Demanda, demand gen]
    Growth: [Growth, crescimento]
    Brand: [Marca, branding]
    Content: [Conteúdo]
    Campaign: [Campanhas, campaigns]
    Communications: [Comunicação, comms, communication, internal communications]
    Public Relations: [Relações Públicas, pr, imprensa]
    Social Media: [Redes Sociais, mídias sociais]
    Paid Media: [Mídia Paga, paid ads, paid search, paid social, ppc, performance marketing, tráfego pago, tráfego]
    Advertising: [Publicidade]
    SEO: [SEO]
    CRM: [CRM]
    Community: [Comunidade]
    Event: [Eventos, events]
    Developer Relations: [Relações com Desenvolvedores, devrel, developer advocacy]
    Creative: [Criação]
    Market Research: [Pesquisa de Mercado, inteligência de mercado]
  PRODUCT:
    Product: [Produto, produtos, product management]
    Product Operations: [Operações de Produto, product ops]
    Design: [Design]
    Product Design: [Design de Produto]
    UX: [UX, user experience, ui ux, ux ui, experiência do usuário]
    UI: [UI]
    UX Research: [Pesquisa de UX, user research]
    Research: [Pesquisa, r&d, research and development, p&d]
    Data: [Dados]
    Data Science: [Ciência de Dados]
    Analytics: [Analytics]
    BI: [BI, business intelligence]
    Documentation: [Documentação, technical writing, docs]
    Innovation: [Inovação]
    Game: [Jogos, games]
  ENGINEERING:
    Engineering: [Engenharia, eng]
    Software: [Software]
    Development: [Desenvolvimento, software development]
    Technology: [Tecnologia, tech]
    Technical: [Área Técnica, técnico]
    Frontend: [Frontend, front-end]
    Backend: [Backend, back-end]
    Full Stack: [Full Stack, fullstack]
    Web: [Web]
    Mobile: [Mobile]
    iOS: [iOS]
    Android: [Android]
    Application: [Aplicações, applications]
    Platform: [Plataforma, plataformas]
    Infrastructure: [Infraestrutura, infra]
    Cloud: [Cloud, nuvem]
    DevOps: [DevOps]
    Reliability: [Confiabilidade, site reliability]
    Release: [Release]
    Systems: [Sistemas, system]
    Network: [Redes, networking]
    Database: [Banco de Dados]
    Security: [Segurança, information security, cybersecurity, infosec, appsec, segurança da informação, cibersegurança]
    QA: [QA, quality assurance]
    Quality: [Qualidade]
    Test: [Testes, testing, test automation]
    Automation: [Automação]
    Machine Learning: [Machine Learning, ml, aprendizado de máquina]
    AI: [IA, artificial intelligence, inteligência artificial]
    Prompt: [Prompt]
    Hardware: [Hardware]
    Audio: [Áudio]
    Blockchain: [Blockchain]
    Customer Engineering: [Engenharia de Clientes]
    Firmware: [Firmware]
    Embedded: [Sistemas Embarcados]
    Electrical: [Elétrica]
    Mechanical: [Mecânica]
    Civil: [Construção Civil]
    Computer: [Computação]
    Architecture: [Arquitetura]
    Integration: [Integração, integrations]
    Incident: [Incidentes]
    Developer Experience: [Experiência do Desenvolvedor]
    Open Source: [Código Aberto]
    JavaScript: [JavaScript, js]
    TypeScript: [TypeScript]
    Python: [Python]
    Java: [Java]
    Ruby: [Ruby]
    Rails: [Rails]
    PHP: [PHP]
    Rust: [Rust]
    React: [React]
    Salesforce: [Salesforce]
  CUSTOMER-SUCCESS:
    Customer Success: [Sucesso do Cliente, client success, cs]
    Support:
      [Suporte, customer support, customer service, technical support, tech support, customer care, atendimento,
       atendimento ao cliente]
    Customer Experience: [Experiência do Cliente, cx]
    Onboarding: [Onboarding]
    Implementation: [Implantação, implementação]
    Professional Services: [Serviços Profissionais]
    Engagement: [Engajamento]
    Technical Account: [Contas Técnicas]
    Escalation: [Escalonamento, escalations]
  OPERATIONS:
    Operations: [Operações, ops, operação, operacional]
    Business Operations: [Operações de Negócios, bizops]
    Business: [Negócios, negócio]
    Business Systems: [Sistemas de Negócios]
    Project: [Projetos, projeto, projects]
    Program: [Programas, programa, programs, programme]
    Delivery: [Entregas]
    Process: [Processos]
    Strategy: [Estratégia]
    Planning: [Planejamento]
    Procurement: [Compras, purchasing, suprimentos]
    Logistics: [Logística, supply chain]
    Order Management: [Gestão de Pedidos]
    Production: [Produção]
    Manufacturing: [Manufatura]
    Facilities: [Facilities]
    Warehouse: [Armazém, estoque]
    Branch: [Agência, agências]
    Administrative: [Administração, administrativo]
    IT: [TI, information technology, tecnologia da informação]
    Sustainability: [Sustentabilidade, esg]
    Management: [Gestão]
  FINANCE:
    Finance: [Finanças, financial, financeiro, gestão financeira]
    FP&A: [Planejamento Financeiro, financial planning]
    Accounting: [Contabilidade, contábil, controladoria]
    Accounts Payable: [Contas a Pagar]
    Accounts Receivable: [Contas a Receber]
    Billing: [Faturamento]
    Collections: [Cobrança]
    Payroll: [Folha de Pagamento]
    Tax: [Tributos, tributário, fiscal]
    Treasury: [Tesouraria]
    Audit: [Auditoria, internal audit]
    Internal Controls: [Controles Internos]
    Agribusiness: [Agronegócios, agronegócio]
    Insurance: [Seguros]
    Risk: [Riscos, risco, gestão de riscos, risk management]
    Credit: [Crédito]
    Investment: [Investimentos, investments, investimento]
    Portfolio: [Portfólio]
    Fund: [Fundos]
    Investor Relations:
      [Relações com Investidores, ri, relação com investidores, relações com o mercado, relações com os investidores]
    Corporate Development: [Desenvolvimento Corporativo]
  PEOPLE:
    HR: [RH, human resources, recursos humanos, gente e gestão, departamento pessoal]
    People: [Pessoas, gente]
    People Operations: [Operações de Pessoas, people ops, peopleops]
    Talent: [Talentos]
    Sourcing: [Sourcing]
    Employee Relations: [Relações Trabalhistas]
    Recruiting: [Recrutamento, recruitment, talent acquisition, recrutamento e seleção]
    Compensation: [Remuneração, total rewards, compensation and benefits]
    Benefits: [Benefícios]
    Learning and Development: [Treinamento e Desenvolvimento, l&d, talent development]
    Training: [Treinamento]
    Education: [Educação]
    Diversity: [Diversidade]
    Culture: [Cultura]
    Career: [Carreira]
  LEGAL:
    Legal: [Jurídico]
    Compliance: [Compliance, conformidade]
    Privacy: [Privacidade]
    Contracts: [Contratos, contract]

# Phrases inside which nothing is a role. Each cancels only the words that it covers.
exclude:
  [leads the, leads a, leads with, leads us, leads me, founder mode, founder market fit, network manager,
   systems manager, system manager, head of state, heads of state, head of household, ai assistant,
   ai assistants, query planner, query planners, view controller, view controllers, game controller,
   game controllers]

# A short way to give activities, such as `hosting launch webinars: LAUNCH-CAPTAIN`.
_inference_map: {}
