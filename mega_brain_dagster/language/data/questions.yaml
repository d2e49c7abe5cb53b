# How a question on knowledge is read. Lists are separated by commas, and compared without case or accents.

# Words that a right answer need not repeat. Every other word of a question must be found in the evidence.
light:
  en: >-
    about, after, before, during, each, every, per, over, between, within, without, across, through, off, down, own, such,
    more, most, less, many, much, very, too, other, else, both, either, whether, while, because, against, according,
    get, got, give, given, gave, take, taken, took, make, made, held, kept, ran, went, came, told, thought, spoke, found, go, come, put, keep, hold, let, use, need, want, try, run, set, work,
    offer, provide, allow, receive, include, involve, require, happen, exist, mean, look, seem, become, handle, deal with,
    tell, know, explain, describe, list, define, summarize, compare, find, show, wonder, like, think, say, said, talk,
    speak, mention, discuss, recommend, suggest, advise, advice, tip, believe, view, opinion, learn, approach, consider,
    choose, chose, pick, decide, ask, help, start, expect, suppose, see, stand, depend, cover, apply, matter, last, able,
    good, best, better, right, proper, main, key, important, typical, usual, common, normal, general, average, big, large,
    long, often, soon, current, exact, really, actually, ideal, well, effective, available, possible, total, biggest,
    thing, way, kind, type, sort, people, person, someone, anyone, something, anything, everything, example, information,
    detail, overview, difference, amount, number, size, employee, team member, staff, company, inbox, source, expert, policy
  pt: >-
    antes, depois, durante, cada, todo, todos, entre, até, sem, mais, menos, muito, outro, também, segundo, dentro,
    ter, tinha, teve, têm, foram, eram, será, seria, dar, dá, fazer, faz, fez, ir, vai, usar, precisar, querer, tentar,
    oferecer, permitir, receber, incluir, acontecer, aconteceu, existir, significar, funcionar, lidar, ficar, ficou, dever,
    poder, saber, explicar, descrever, listar, definir, resumir, comparar, mostrar, achar, pensar, dizer, diz, disse, falar,
    mencionar, comentar, recomendar, sugerir, conselho, dica, opinião, escolher, decidir, ajudar, começar, esperar, durar, levar, conseguir,
    bom, boa, melhor, certo, principal, principais, importante, típico, comum, normal, geral, médio, grande, maior, atual,
    ideal, coisa, forma, jeito, maneira, tipo, pessoa, alguém, algo, exemplo, informação, diferença, valor, número,
    tamanho, funcionário, colaborador, empresa, respeito, política

# English words that the stemmer would take for others: an objective is no objection, and an intern is not internal.
unstemmed: >-
  objective, organic, universe, university, generic, internal, international, positive, experiment, engine, custom,
  productive, production, productivity, news, accounting, accountable, accountability, community, commissioned, evening,
  departure, response, responsive, important, marketing, operator, principal, secure, valuation, income

# The form of a question. Its phrases are not searched for.
forms:
  who_speaks:
    en: who talks, who speaks, who discusses, who knows about, who knows most, who is an expert, who are the experts, who is the expert, who mentions, who has talked, who talked, who spoke, which experts, who should i ask, who can i ask
    pt: quem fala, quem falou, quem entende, quem comenta, quem sabe sobre, quem é especialista, quem são os especialistas, quem menciona
  duration:
    en: how long, how much time, how soon, how quickly, how fast
    pt: quanto tempo, qual o prazo, qual é o prazo, qual a duração
  frequency:
    en: how often, how frequently, how many times
    pt: com que frequência, qual a frequência, quantas vezes
  clock:
    en: what time, time of day, what hour
    pt: que horas, que hora, que horário, melhor horário, qual horário, qual o horário
  figure:
    en: how much, how many, how big, how large, how high, what percentage, what percent, what share
    pt: quanto, quanta, quantos, quantas, qual o valor, qual é o valor, qual o percentual, qual a porcentagem

# What the evidence must hold for a form, as regular expressions on folded text.
answers:
  figure: &figure >-
    (?<![a-z])\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|fifty|hundred|thousand|million|billion|half|unlimited|dois|duas|tres|quatro|cinco|seis|sete|oito|nove|dez|doze|quinze|vinte|trinta|cem|mil|metade|ilimitad\w+)\b
  duration: >-
    \b(?:\d[\d.,]*\+?|an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|few|couple of|uma?|dois|duas|tres|quatro|cinco|seis|sete|dez|quinze|trinta)\)?[ -]?(?:\w+ )?(?:seconds?|minutes?|mins?|hours?|days?|weeks?|months?|quarters?|years?|segundos?|minutos?|horas?|dias?|semanas?|mes|meses|trimestres?|anos?)\b
  frequency: >-
    \b(?:daily|(?:bi-?)?weekly|monthly|quarterly|yearly|annual(?:ly)?|twice|(?:every|each|per|once an?|times an?) (?:\w+ )?(?:day|morning|week|month|quarter|year|\w+day)s?|diari\w+|semana(?:l|is)\w*|quinzena\w+|mensa(?:l|is)\w*|trimestra\w+|anua(?:l|is)\w*|(?:cada|por|tod[oa]s?) (?:\w+ )?(?:dia|semana|mes|meses|trimestre|ano)s?)\b
  clock: >-
    \d ?[ap]\.?m\b|\b\d\d?[:h]\d\d\b|\b\d\d?h\b|\b(?:mornings?|afternoons?|evenings?|noon|o'clock|lunch|manha|tarde|noite|almoco)\b
  money: >-
    [$€£] ?\d|\d ?(?:%|k\b|mil\b)|\b(?:percent|dollars|euros|pounds|usd|grand|bucks|reais|por cento)\b|\d[.,]\d{3}\b|\d{4,}\b(?<!19\d\d)(?<!20[123]\d)
  moment: >-
    \b(?:when|once|until|before|after|as soon as|too early|too late|within|quando|assim que|antes|depois|apos|ate|cedo)\b
  reason: \b(?:because|so that|the reason|in order to|that's why|porque|pois|para que|motivo|por isso)\b
  agent: \b(?:by|responsible|owns?|owners?|will|must|pel[oa]|responsavel|cabe)\b
  definition: >-
    (?: \(.{0,40}\))?,? (?:(?:is|are) (?:an?|the|our|when|how|what|defined|short)|means|stands for|refers to|e (?:uma?|o|a|quando)|sao (?:os|as)|significa)\b|:| - | — | \(

speech:
  en: say, says, said, think, thinks, believe, believes, recommend, recommends, suggest, suggests, advice, advise, view, views, opinion, according, talk, talks, take on, approach, explain, describe, mention
  pt: diz, disse, fala, falou, acha, pensa, recomenda, sugere, opinião, segundo, comenta, comentou, conselho, explica

# `asks` names a facet, and any word of `says` answers to it. A word of `kinds` names it too, but must itself be found:
# a commission is no answer on a salary.
facets:
  pay:
    en:
      asks: pay, paid, earn, earnings, compensation, compensated, comp, remuneration, income
      kinds: salary, commission, bonus, ote, equity, wage
      says: base, gets, makes, receives
    pt:
      asks: ganha, pagar, pago, paga, remuneração, remunerado, comissionamento
      kinds: salário, comissão, bônus
      says: recebe, fixo
  hiring:
    en: {asks: "hire, hiring, recruit, bring on, bring in", kinds: "", says: "look for, interview"}
    pt: {asks: "contratar, contratação, recrutar", kinds: "", says: "entrevistar"}
  metrics:
    en: {asks: "metric, kpi, measure, measured, evaluated, judged", kinds: "quota, target", says: "attainment, goal"}
    pt: {asks: "métrica, kpi, indicador, medir, medido, avaliado", kinds: "meta, cota", says: "objetivo"}
  reporting:
    en: {asks: "report to, report directly, report into, reporting line, boss", kinds: "", says: "managed by"}
    pt: {asks: "reporta, responde a, responde para, chefe, subordinado", kinds: "", says: "gerenciado por"}
  mistakes:
    en: {asks: "mistake, pitfall, go wrong, get wrong, trap", kinds: "", says: "error, avoid, regret, anti pattern, backfire"}
    pt: {asks: "erro, armadilha, dar errado", kinds: "", says: "evitar, equívoco, antipadrão"}
  rules:
    en: {asks: "rule of thumb, best practice, guideline", kinds: "", says: "rule, always, never, at least, should"}
    pt: {asks: "regra prática, boas práticas, melhores práticas", kinds: "", says: "regra, sempre, nunca, deve"}
  owns:
    en:
      asks: responsible, responsibility, own, owner, in charge, duty, accountable, job of, role of
      kinds: ""
      says: handle, job is, role is, takes care
    pt:
      asks: responsável, responsabilidade, dono, cuida, atribuição, função, papel
      kinds: ""
      says: conduz, lidera

# Words that stand for each other: English, a bar, Portuguese. The first of each is searched for first.
glossary: |
  salary, base pay, wage | salário
  commission | comissão, comissionamento
  bonus | bônus, bonificação
  equity, stock option | participação societária
  quota, target | meta, cota
  goal, objective, target | objetivo, meta
  price, pricing, charge | preço, precificação, cobrar
  discount | desconto
  cost | custo, custa
  budget | orçamento
  revenue | receita, faturamento
  profit | lucro
  sale, sell, sold | venda, vender, comercial
  deal, opportunity | negócio, oportunidade
  customer, client | cliente
  buyer | comprador
  prospecting, outbound | prospecção, prospectar
  one on one, 1 1, 1on1 | um a um, 1 1, one on one
  cold call | ligação fria, cold call
  call | ligação, chamada, ligar
  meeting | reunião
  demo, demonstration | demonstração
  proposal | proposta
  contract, agreement | contrato
  objection | objeção
  negotiation, negotiate | negociação, negociar
  close | fechar, fechamento
  renewal, renew | renovação, renovar
  cancel, cancellation, terminate | cancelar, cancelamento
  churn | churn, evasão
  refund | reembolso
  expense | despesa, gasto
  funnel | funil
  qualify, qualification | qualificar, qualificação
  forecast | previsão
  territory | território
  partner | parceiro
  competitor, competition | concorrente, concorrência
  market | mercado
  brand | marca
  content | conteúdo
  event | evento
  product | produto
  process | processo
  step, stage, phase | etapa, passo, fase
  tool, software | ferramenta
  team | time, equipe
  structure | estrutura, estruturar
  management, manage | gestão, gerenciar
  leadership | liderança
  culture | cultura
  values | valores
  trust | confiança
  motivation, motivate | motivação, motivar
  performance | desempenho
  review, evaluation, evaluate | avaliação, avaliar, revisão
  promotion, promote | promoção, promover, promovido
  career | carreira
  skill, competency | habilidade, competência
  training, train | treinamento, treinar
  onboarding | onboarding, integração
  interview | entrevista
  candidate, applicant | candidato
  referral | indicação
  offer letter | carta de oferta
  fire, terminate, let go, dismiss | demitir, demissão
  benefit, perk | benefício
  vacation, time off, pto | férias, folga
  holiday | feriado
  leave | licença
  parental, parent, maternity, paternity | maternidade, paternidade, parental
  sick, illness | doença
  health insurance, healthcare, medical insurance | plano de saúde
  sabbatical | sabático
  remote, work from home | remoto, home office
  office | escritório
  travel, trip | viagem
  communication, communicate | comunicação, comunicar
  decision | decisão
  conflict | conflito
  support | suporte, atendimento
  security, safety | segurança
  psychological | psicológica
  growth, grow | crescimento, crescer
  improve, increase | melhorar, aumentar
  reduce, lower, decrease | reduzir, diminuir
  approve, approval | aprovar, aprovação
  track, monitor | acompanhar, monitorar
  rate | taxa
  conversion | conversão
  first | primeiro
  new | novo
  day | dia
  week | semana
  month | mês, meses
  quarter | trimestre
  year, annual | ano, anual
