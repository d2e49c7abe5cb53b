# Domains, themes, and the people and concepts that are known by name.
# config/DOMAINS-TAXONOMY.yaml in your home adds to this file. See docs/themes.md.
version: 1

domains:
  SALES: Finding and winning customers
  MARKETING: Demand, brand and content
  PRODUCT: What to build, and its design
  ENGINEERING: Building and running software and data
  OPERATIONS: Processes, tools and logistics
  FINANCE: Money, accounts and planning
  PEOPLE: Hiring, pay and careers
  CUSTOMER-SUCCESS: Supporting and keeping customers
  LEADERSHIP: Running the company and its teams
  LEGAL: Contracts, compliance and risk

# The packaged terms of these themes are in language/data/themes-en.yaml and themes-pt.yaml.
themes:
  01-ESTRUTURA-TIME:
    title: Team structure
    title_pt: Estrutura do time
    domains: [LEADERSHIP, PEOPLE]
    aliases: [org design, organizational structure, estrutura da equipe, estrutura organizacional]
    strong_terms: []
    terms: []
    weak_terms: []
    against: []
    exclude: []
  02-PROCESSO-VENDAS:
    title: Sales process
    title_pt: Processo de vendas
    domains: [SALES]
    aliases: [sales, selling, vendas, processo comercial]
  03-CONTRATACAO:
    title: Hiring
    title_pt: Contratação
    domains: [PEOPLE]
    aliases: [recruiting, recruitment, onboarding, recrutamento]
  04-COMISSIONAMENTO:
    title: Compensation
    title_pt: Comissionamento
    domains: [SALES, PEOPLE, FINANCE]
    aliases: [commission, commissions, comissão, comissões, remuneração]
  05-METRICAS:
    title: Metrics
    title_pt: Métricas
    domains: [OPERATIONS, FINANCE]
    aliases: [KPI, KPIs, indicadores]
  06-FUNIL-APLICACAO:
    title: Funnel and qualification
    title_pt: Funil de aplicação
    domains: [SALES, MARKETING]
    aliases: [funnel, sales funnel, lead qualification, funil, funil de vendas]
  07-PRICING:
    title: Pricing
    title_pt: Precificação
    domains: [SALES, PRODUCT, FINANCE]
    aliases: [price, prices, preço, preços]
    against: [vesting, ipo, margem financeira, margem de juros, banco central]
  08-FERRAMENTAS:
    title: Tools
    title_pt: Ferramentas
    domains: [OPERATIONS]
    aliases: [tooling, tech stack]
  09-GESTAO:
    title: Management
    title_pt: Gestão
    domains: [LEADERSHIP, OPERATIONS]
    aliases: [people management, gestão de pessoas]
  10-CULTURA-GAMIFICACAO:
    title: Culture and gamification
    title_pt: Cultura e gamificação
    domains: [PEOPLE, LEADERSHIP]
    aliases: [culture, gamification, motivation, cultura, gamificação, motivação]
  # The numbers 11 to 20 are left free for a home's own themes.
  21-RETENTION:
    title: Retention
    title_pt: Retenção de clientes
    domains: [CUSTOMER-SUCCESS, PRODUCT]
    aliases: [churn, customer retention, retenção, fidelização]
  22-POSITIONING:
    title: Positioning
    title_pt: Posicionamento
    domains: [MARKETING, PRODUCT]
    aliases: [differentiation, diferenciação]
  23-GROWTH:
    title: Growth
    title_pt: Crescimento
    domains: [MARKETING, PRODUCT]
    aliases: [user acquisition, aquisição de clientes]
  24-FUNDRAISING:
    title: Fundraising
    title_pt: Captação de investimento
    domains: [FINANCE, LEADERSHIP]
    aliases: [venture capital, raising money, captação]
  25-PRODUCT:
    title: Product
    title_pt: Produto
    domains: [PRODUCT]
    aliases: [product management, gestão de produto]
  26-LEADERSHIP:
    title: Leadership
    title_pt: Liderança
    domains: [LEADERSHIP]
  27-STRATEGY:
    title: Strategy
    title_pt: Estratégia
    domains: [LEADERSHIP]
    aliases: [business strategy, estratégia de negócio]
  28-MARKETING:
    title: Marketing
    title_pt: Marketing
    domains: [MARKETING]
    aliases: [advertising, publicidade]
  29-CUSTOMER-SUCCESS:
    title: Customer success
    title_pt: Sucesso do cliente
    domains: [CUSTOMER-SUCCESS]
    aliases: [customer support, customer service, atendimento ao cliente]
  30-FOUNDING:
    title: Starting a company
    title_pt: Empreendedorismo
    domains: [LEADERSHIP]
    aliases: [entrepreneurship, starting a business]
  31-CASH:
    title: Cash and profit
    title_pt: Caixa e lucro
    domains: [FINANCE]
    aliases: [cash flow, runway, profitability, fluxo de caixa]
  32-AI:
    title: Artificial intelligence
    title_pt: Inteligência artificial
    domains: [ENGINEERING, PRODUCT]
    aliases: [AI, IA, machine learning, aprendizado de máquina]
  33-CAREERS:
    title: Careers
    title_pt: Carreira
    domains: [PEOPLE]
    aliases: [career, career growth, desenvolvimento de carreira]
  34-EXPERIMENTATION:
    title: Experimentation
    title_pt: Experimentação
    domains: [PRODUCT, MARKETING]
    aliases: [A/B testing, experiments, testes A/B, experimentos]
  35-USER-RESEARCH:
    title: User research
    title_pt: Pesquisa com usuários
    domains: [PRODUCT]
    aliases: [customer research, customer discovery, pesquisa com clientes]
  36-DESIGN:
    title: Design
    title_pt: Design
    domains: [PRODUCT]
    aliases: [product design, user experience, experiência do usuário]
  37-ENGINEERING:
    title: Software engineering
    title_pt: Engenharia de software
    domains: [ENGINEERING]
    aliases: [software development, desenvolvimento de software]
  38-COMMUNICATION:
    title: Communication
    title_pt: Comunicação
    domains: [LEADERSHIP, PEOPLE]
    aliases: [storytelling, public speaking, oratória]
  39-DECISIONS:
    title: Decision making
    title_pt: Tomada de decisão
    domains: [LEADERSHIP]
  40-PRODUCTIVITY:
    title: Productivity
    title_pt: Produtividade
    domains: [PEOPLE, OPERATIONS]
    aliases: [time management, gestão do tempo]
  41-WELLBEING:
    title: Wellbeing
    title_pt: Bem-estar
    domains: [PEOPLE]
    aliases: [burnout, mental health, saúde mental]
  99-SECUNDARIO:
    title: Other
    title_pt: Secundário
    aliases: [miscellaneous, outros, diversos]

people: {}

concepts:
  80/20 Rule: {aliases: [Pareto principle, princípio de Pareto, regra 80/20]}
  AARRR: {aliases: [pirate metrics, métricas piratas], domains: [MARKETING]}
  Aggregation Theory: {domains: [LEADERSHIP]}
  AIDA: {domains: [MARKETING]}
  Balanced Scorecard: {domains: [LEADERSHIP]}
  BANT: {domains: [SALES]}
  BATNA: {domains: [SALES]}
  BCG Matrix: {aliases: [matriz BCG], domains: [LEADERSHIP]}
  Bloom's Taxonomy: {aliases: [taxonomia de Bloom]}
  Blue Ocean Strategy: {aliases: [estratégia do oceano azul], domains: [LEADERSHIP]}
  Brooks's Law: {aliases: [Brooks' law, lei de Brooks], domains: [ENGINEERING]}
  Build-Measure-Learn: {domains: [PRODUCT]}
  Business Model Canvas: {domains: [PRODUCT]}
  Chain of Thought: {aliases: [cadeia de pensamento], domains: [ENGINEERING]}
  Challenger Sale: {domains: [SALES]}
  Chesterton's Fence: {aliases: [cerca de Chesterton]}
  Continuous Discovery: {aliases: [descoberta contínua], domains: [PRODUCT]}
  Conway's Law: {aliases: [lei de Conway], domains: [ENGINEERING]}
  Crossing the Chasm: {domains: [MARKETING]}
  Cynefin: {domains: [LEADERSHIP]}
  DACI: {domains: [OPERATIONS]}
  Deep Work: {aliases: [trabalho profundo], domains: [PEOPLE]}
  Deliberate Practice: {aliases: [prática deliberada], domains: [PEOPLE]}
  Design Sprint: {domains: [PRODUCT]}
  Design Thinking: {domains: [PRODUCT]}
  Directly Responsible Individual: {domains: [OPERATIONS]}
  Disagree and Commit: {domains: [LEADERSHIP]}
  Domain-Driven Design: {domains: [ENGINEERING]}
  DORA Metrics: {aliases: [métricas DORA], domains: [ENGINEERING]}
  Double Diamond: {aliases: [duplo diamante], domains: [PRODUCT]}
  Dunbar's Number: {aliases: [número de Dunbar], domains: [PEOPLE]}
  Dunning-Kruger Effect: {aliases: [Dunning-Kruger, efeito Dunning-Kruger]}
  Eisenhower Matrix: {aliases: [matriz de Eisenhower], domains: [LEADERSHIP]}
  Empathy Map: {aliases: [mapa de empatia], domains: [PRODUCT]}
  Extreme Programming: {domains: [ENGINEERING]}
  Few-Shot Prompting: {aliases: [few-shot learning], domains: [ENGINEERING]}
  First Principles Thinking: {aliases: [primeiros princípios]}
  Five Dysfunctions: {aliases: [5 dysfunctions, cinco disfunções], domains: [LEADERSHIP]}
  Five Forces: {aliases: [5 forces, cinco forças de Porter, 5 forças de Porter], domains: [LEADERSHIP]}
  Five Whys: {aliases: [5 whys, cinco porquês, 5 porquês], domains: [OPERATIONS]}
  Founder-Led Sales: {aliases: [founder-led selling], domains: [SALES]}
  Gap Selling: {domains: [SALES]}
  Goodhart's Law: {aliases: [lei de Goodhart]}
  Growth Loop: {aliases: [loop de crescimento], domains: [MARKETING]}
  Growth Mindset: {aliases: [mentalidade de crescimento], domains: [PEOPLE]}
  Hanlon's Razor: {aliases: [navalha de Hanlon]}
  Hero's Journey: {aliases: [jornada do herói], domains: [MARKETING]}
  Hierarchy of Needs: {aliases: [Maslow's hierarchy, pirâmide de Maslow], domains: [PEOPLE]}
  Holacracy: {aliases: [holacracia], domains: [LEADERSHIP]}
  Ideal Customer Profile: {aliases: [perfil de cliente ideal], domains: [SALES, MARKETING]}
  Ikigai: {domains: [PEOPLE]}
  Impostor Syndrome: {aliases: [imposter syndrome, síndrome do impostor], domains: [PEOPLE]}
  Innovator's Dilemma: {aliases: [dilema da inovação], domains: [PRODUCT]}
  Jobs to Be Done: {aliases: [JTBD], domains: [PRODUCT]}
  Johari Window: {aliases: [janela de Johari], domains: [PEOPLE]}
  Kaizen: {domains: [OPERATIONS]}
  Kanban: {domains: [OPERATIONS]}
  Kano Model: {aliases: [modelo Kano, modelo de Kano], domains: [PRODUCT]}
  Land and Expand: {domains: [SALES]}
  Lean Canvas: {domains: [PRODUCT]}
  Lean Startup: {aliases: [startup enxuta], domains: [PRODUCT]}
  MECE: {}
  MEDDIC: {aliases: [MEDDICC, MEDDPICC, MEDDPPICC], domains: [SALES]}
  Minimum Lovable Product: {aliases: [minimum loveable product], domains: [PRODUCT]}
  Minimum Viable Product: {aliases: [minimal viable product, produto mínimo viável], domains: [PRODUCT]}
  Net Promoter Score: {aliases: [NPS], domains: [CUSTOMER-SUCCESS]}
  Nonviolent Communication: {aliases: [non-violent communication, comunicação não violenta], domains: [PEOPLE]}
  North Star Metric: {domains: [PRODUCT]}
  Occam's Razor: {aliases: [navalha de Occam]}
  OKR: {aliases: [objectives and key results], domains: [LEADERSHIP]}
  OODA Loop: {aliases: [OODA], domains: [LEADERSHIP]}
  Opportunity Solution Tree: {aliases: [árvore de oportunidades], domains: [PRODUCT]}
  Parkinson's Law: {aliases: [lei de Parkinson]}
  PDCA: {domains: [OPERATIONS]}
  Peter Principle: {aliases: [princípio de Peter], domains: [PEOPLE]}
  Pomodoro Technique: {aliases: [pomodoro], domains: [PEOPLE]}
  PR/FAQ: {domains: [PRODUCT]}
  Pre-Mortem: {domains: [LEADERSHIP]}
  Product-Led Growth: {aliases: [PLG], domains: [PRODUCT, MARKETING]}
  Product-Market Fit: {domains: [PRODUCT]}
  Psychological Safety: {aliases: [segurança psicológica], domains: [PEOPLE]}
  Pyramid Principle: {aliases: [Minto pyramid, princípio da pirâmide]}
  RACI: {domains: [OPERATIONS]}
  Radical Candor: {domains: [LEADERSHIP]}
  Retrieval-Augmented Generation: {aliases: [RAG], domains: [ENGINEERING]}
  RICE: {domains: [PRODUCT]}
  Rule of 40: {aliases: [regra dos 40], domains: [FINANCE]}
  SBI: {aliases: [situation-behavior-impact], domains: [PEOPLE]}
  SCQA: {}
  Second-Order Thinking: {aliases: [pensamento de segunda ordem]}
  Servant Leadership: {aliases: [liderança servidora], domains: [LEADERSHIP]}
  Situational Leadership: {aliases: [liderança situacional], domains: [LEADERSHIP]}
  Six Sigma: {aliases: [seis sigma], domains: [OPERATIONS]}
  SMART Goals: {aliases: [metas SMART], domains: [LEADERSHIP]}
  Sociocracy: {aliases: [sociocracia], domains: [LEADERSHIP]}
  Spaced Repetition: {aliases: [repetição espaçada]}
  SPIN Selling: {domains: [SALES]}
  STAR Method: {aliases: [método STAR], domains: [PEOPLE]}
  Sunk Cost Fallacy: {aliases: [falácia do custo irrecuperável]}
  SWOT: {domains: [LEADERSHIP]}
  Technical Debt: {aliases: [tech debt, dívida técnica, débito técnico], domains: [ENGINEERING]}
  Test-Driven Development: {aliases: [TDD], domains: [ENGINEERING]}
  Theory of Constraints: {aliases: [teoria das restrições], domains: [OPERATIONS]}
  Topgrading: {domains: [PEOPLE]}
  Two-Pizza Team: {domains: [LEADERSHIP]}
  Two-Way Door: {aliases: [two-way door decision], domains: [LEADERSHIP]}
  User Story Mapping: {domains: [PRODUCT]}
  Value Ladder: {aliases: [escada de valor], domains: [MARKETING]}
  Van Westendorp: {domains: [PRODUCT]}
  Wardley Map: {aliases: [Wardley mapping], domains: [LEADERSHIP]}
  Zero-Based Budgeting: {aliases: [orçamento base zero], domains: [FINANCE]}
  Zettelkasten: {}
  Zone of Genius: {aliases: [zona de genialidade], domains: [PEOPLE]}
