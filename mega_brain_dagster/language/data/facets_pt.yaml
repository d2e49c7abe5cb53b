# How Portuguese sentences say things about roles, themes and concepts. The parts are those of facets_en.yaml.
# Patterns and frames are written without accents, so "é" and "e" look alike in them.

cues:
  pointer: >-
    clique, veja abaixo, veja acima, veja aqui, veja também, neste link, nesta página, neste documento, saiba mais,
    leia mais, mais informações, confira, próximo slide, neste slide, nesse slide, no slide, passo a palavra,
    passar a palavra, próxima pergunta
  hedge: sei lá, tipo assim, meio que, né, enfim
  reference: acima, abaixo, como eu disse, como eu falei, como comentei, a seguir, aqui, novamente
  demonstrative: esse, essa, esses, essas, isso, desse, dessa, nesse, nessa
  small_print: >-
    elegível, elegíveis, sujeito a, sujeita a, nos termos, licença maternidade, licença paternidade, afastamento,
    guidance, payout, banco central, neste trimestre, nesse trimestre, último trimestre, próximos trimestres
  reason: porque, para que, o motivo, você deve, devemos, importante, melhor, em vez de, significa, precisa, geralmente
  procedure: botão, aba, planilha, formulário, por favor
  anecdote: eu era, eu estava, eu tinha, me disse, anos atrás, ontem, semana passada, obrigado, obrigada
  self_introduction: meu nome é, eu sou, sou o, sou a, bem-vind*, conosco

  hire: contrat*, recrut*, entrevistar
  duty: papel, função, responsab*, missão, trabalho, foco, cabe
  quantity: r$*, por cento, reais, mil, milhões, bilhões, três, quatro, cinco, seis, oito, dez, quinze, vinte, trinta
  pay: salário*, comiss*, bônus, remunera*, ganha*, recebe*, paga*, pago*, pague, fixo, variável
  metric: >-
    meta, metas, cota, cotas, métrica*, indicador*, medid*, avaliad*, medimos, avaliamos, taxa, por dia, por semana,
    por mês, por trimestre
  report: reporta*, responde*, subordinad*
  mistake: >-
    maior erro, maiores erros, erro comum, erros comuns, erro mais comum, erros mais comuns, erro clássico, grande erro,
    pior erro, é um erro, foi um erro, o erro de, o erro é, armadilha*, erram, erra ao, cometem, cometi, cometemos
  rule: >-
    regra de bolso, regra de ouro, regra geral, regra prática, via de regra, minha regra, nossa regra, a regra é,
    boa prática, o ideal é, meu conselho
  limit: idealmente, evite, sempre, nunca, jamais, pelo menos, no mínimo, no máximo
  principle: >-
    acreditamos que, acreditamos em, eu acredito em, nossa filosofia, minha filosofia, princípio é, nosso princípio,
    o segredo é, o mais importante, o que importa, a lição, aprendi que, aprendemos que, valorizamos
  step: >-
    primeiro passo, passo a passo, passo 1, primeiro você, primeiro a gente,
    primeira etapa, comece por, comece pelo, comece pela, seguintes passos, seguintes etapas
  section: >-
    responsab*, atribuições, missão, faz, fazer, contrat*, seletivo, requisitos, salário*, comiss*, remuneração, meta,
    metas, cota*, métrica*, indicador*, erro*, armadilha*, regras, práticas

words:
  determiner: o, os, as, um, uma, nosso, nossa, nossos, nossas, o nosso, a nossa, seu, sua, o seu, meu, cada, todo, toda, todos os
  modifier: bom, boa, bons, primeiro, primeira, novo, nova
  function_word: de, do, da, dos, das, que, para, com, por, em, na, e, ou, se, quando, outro, outra, mesmo, ao, pelo, pela
  group: sênior, júnior, pleno
  adverb: também, sempre, geralmente, normalmente, diretamente, só, ainda
  duties: >-
    conduz, conduzem, cuida, cuidam, gerencia, gerenciam, lidera, lideram, coordena, coordenam, agenda, agendam,
    qualifica, qualificam, fecha, fecham, negocia, negociam, prospecta, prospectam, define, definem, cria, criam, revisa,
    aprova, aprovam, acompanha, acompanham, organiza, planeja, garante, garantem, treina, desenvolve, desenvolvem,
    prioriza, apresenta, decide, executa, faz, fazem, atende, atendem, marca, marcam, assume, facilita, realiza
  hiring_verb: contratar, contrate, contrata, contratamos, recrutar, recrute
  duty_noun: papel, função, responsabilidade, responsabilidades, missão, trabalho, foco
  pay_noun: salário, salários, comissão, comissões, comissionamento, bônus, remuneração, fixo, variável
  metric_noun: meta, metas, cota, cotas, métrica, métricas, indicador, indicadores
  mistake_noun: erro, erros, armadilha, armadilhas
  number_word: dois, duas, três, quatro, cinco, seis, sete, oito, nove, dez, doze, quinze, vinte, trinta, cinquenta
  unit: >-
    por cento, reais, mil, milhões, bilhões, horas, dias, semanas, meses, anos, vezes, ligações, reuniões, clientes,
    pessoas, vendas
  of: do, da, dos, das, de, de um, de uma, de cada, do nosso, da nossa, para o, para a, para um, para

patterns:
  noun_lead: ['(?:<determiner> |a )?(?:time|equipe|area) de ']
  filler: ['(?:(?:e|mas|entao|bom(?=,)|ai(?=,)|olha|assim(?=,)|sim|agora),? )+']
  leaning:
    - '(?:(?:eu )?acho que )?(?:isso|isto|ele|ela|eles|elas|esse|essa|esses|essas|este|esta|estes|estas|ambos|aquel[ea]s?)\b'
    - '(?:porque|pois|portanto|porem|contudo|tambem|alem disso|por isso|com isso|ou seja|por exemplo|no entanto|ou)\b'
    - '(?:[nd]ess[ea]s?|[nd]est[ea]s?|outr[oa]s?|por outro lado|em seguida|por fim|dai|aqui|o que|sendo assim)\b'
    - '(?:passo|mes|semana|parte|etapa|fase) [2-9]\b'
    - 'voce e (?:the|o|a|um|uma) (?:\w+ ){0,3}(?:agente?|assistente|especialista)\b'
  continuing: ['(?:e )?(?:isso|ele|ela|eles|elas|porque|ou seja|por exemplo|assim)\b']
  verdict: ['decidem? que ']
  dangling: ['[^,;:]{0,90}?\b(?:[nd]?ess[ea]s? (?!ano|mes|trimestre|semana)\w+|isso\b)']
  stage_label: ['(?:passo|mes|semana|parte|etapa|fase) \d']
  first_step: ['<filler>?primeiro, ']
  next_step: ['(?:e )?(?:passo \d|depois|em seguida|segundo|terceiro|por fim|o (?:segundo|proximo) passo)\b']
  pause: [' (?:entao|mas|e ai|agora|se voce|quando voce)(?= )']
  amount: ['\b(?:por cento|reais|mil)\b']
  preamble: ['<filler>?(?:em|na|no|para|durante|depois|antes|quando|se|como|aqui)\b[^,;]{2,110}, ']

  role_heading: ['(?:agente|papel d[eoa]|cargo:?|vaga:?) <role><tail>']
  heading_owns: ['(?:suas? |principais )?(?:responsabilidades|atribuicoes|missao(?: principal| central)?)|o que faz']
  heading_hiring: ['(?:quando|como) contratar|contratacao|processo seletivo|requisitos']
  heading_metrics: ['(?:suas )?<metric_noun> de (?:sucesso|desempenho)']
  heading_reporting: ['a quem (?:se )?reporta']
  heading_mistakes: ['erros (?:comuns|a evitar)|o que nao fazer']
  heading_rules: ['regras(?: criticas| de ouro)?(?: que voce deve seguir)?|boas praticas']
  body_owns: ['(?m:^\w+[aei]r\b)']
  body_metrics: ['\btaxa\b']
  body_reporting: ['\bresponde']
  body_rules: ['\b(?:devem?|sempre|nunca|jamais|evite)\b']
  heading_joint: ['<of>']

  explaining: ['["'')]?(?:,? que)? (?:e (?:um|uma|o|a|quando)|significa|diz que|consiste|refere-se)\b']
  naming: ['\b(?:cham(?:o|a|amos|am|ad[oa])(?: isso)?(?: de)?|conhecid[oa] como) (?:o |a )?["'']?$']

  narrow: ['(?:caso|se) (?:o|a|um|uma) ']
  advice: ['<filler>?(?:sempre|nunca|jamais|evite)\b|.{0,60}\b(?:deve|devem) ']

frames:
  - {facet: owns, score: 0.95, subject: true, after: '<tail>(?: <adverb>)? (?:e|sao|fica|sera)(?: [oa]s?)? (?:responsave(?:l|is)|encarregad[oa]s?|don[oa]s?) (?:por|pel[oa]s?|<of>)'}
  - {facet: owns, score: 0.9, needs: [duty], before: '<duty_noun>(?: principal)? <of> ', after: '<tail> (?:e|sao|inclui|incluem) \w+'}
  - {facet: owns, score: 0.8, needs: [duty], before: '(?:cabe (?:ao|a|aos)|e <duty_noun> <of>) ', after: '<tail> \w+r'}
  - {facet: owns, score: 0.8, subject: true, after: '<tail> respondem? pel[oa]s?'}
  - {facet: owns, score: 0.7, subject: true, after: '<tail> e quem <duties>'}
  - {facet: owns, score: 0.6, subject: true, after: '<tail> nao (?:e|sao) responsave(?:l|is) (?:por|pel[oa]s?)'}
  - {facet: owns, score: 0.65, subject: true, after: '<tail>(?: <adverb>)? (?!<verdict>)<duties> \w+', unless: [anecdote]}

  - {facet: hiring, score: 0.95, needs: [hire], before: '<hiring_verb> <object_lead>', after: '<tail>,? (?:so |somente )?(?:quando|antes|depois|cedo|assim que|ate|se|sem|que)', unless: [anecdote]}
  - {facet: hiring, score: 0.9, needs: [hire], before: '(?:deve|nao|nunca|so|hora de|antes de|quando|como|ao) <hiring_verb> <object_lead>', after: '<phrase_end>', unless: [anecdote]}
  - {facet: hiring, score: 0.6, needs: [hire], before: '^<filler>?(?:para|precisamos|vamos) <hiring_verb> <object_lead>', after: '<phrase_end>'}

  - {facet: pay, score: 0.95, subject: true, needs: [pay], after: '<tail>(?: deve| <adverb>)? (?:ganha|recebe)[mr]? .{0,50}?(?:<amount>|<pay_noun>)'}
  - {facet: pay, score: 0.9, needs: [pay], before: '<pay_noun>(?: \w+)? <of> ', after: '<tail> (?:e|sao|deve|fica|varia|depende|sera)'}
  - {facet: pay, score: 0.85, needs: [pay], before: '(?:pag(?:ar|amos|ue|o|a)|remunerar) (?:ao |aos |para )?<object_lead>', after: '<tail> .{0,30}?(?:<amount>|<pay_noun>)'}
  - {facet: pay, score: 0.85, needs: [pay], before: '(?:^<filler>?de|damos|dar|ofereca|oferecemos) (?:ao|aos|a cada|para o) ', after: '<tail> (?:uma? )?<pay_noun>'}

  - {facet: metrics, score: 0.95, subject: true, needs: [metric], after: '<tail> (?:e|sao|deve ser) (?:medid|avaliad|cobrad)[oa]s? (?:por|pel[oa]s?)'}
  - {facet: metrics, score: 0.9, needs: [metric], before: '<metric_noun>(?: \w+)? <of> ', after: '<tail> (?:e|sao|deve|inclui|sera)'}
  - {facet: metrics, score: 0.8, subject: true, needs: [metric], after: '<tail> tem (?:uma )?<metric_noun> de'}
  - {facet: metrics, score: 0.75, subject: true, needs: [metric], after: '<tail>(?: deve| precisa)? \w+ (?:pelo menos )?(?:\d+|<number_word>) (?:\w+ ){1,3}por (?:dia|semana|mes|trimestre)'}

  - {facet: reporting, score: 0.95, subject: true, needs: [report], after: '<tail>(?: se)? (?:reportam?(?:-se)?|respondem?|(?:e|esta|fica) subordinad[oa])(?: <adverb>)? (?:aos?|as?|para|pr[oa]) <noun_lead><role>'}
  - {facet: reporting, score: 0.7, subject: true, needs: [report], after: '<tail>(?: se)? reportam?(?:-se)?(?: <adverb>)? (?:aos?|as?|para) '}

  - {facet: mistakes, score: 0.97, needs: [mistake], before: '<mistake_noun>(?: mais)?(?: comum| comuns| classico)? (?:<of> |(?:que|e contratar|ao contratar|contratar) <object_lead>)', after: '<tail>(?: cometem?| cedo| antes| sem|<phrase_end>)'}
  - {facet: mistakes, score: 0.96, before: '^<filler>?(?:contratar|promover) <object_lead>', needs: [hire], after: '<tail>(?: \w+){0,5} (?:e|foi) um (?:\w+ )?<mistake_noun>'}
  - {facet: mistakes, score: 0.96, subject: true, needs: [mistake], after: '<tail>(?: <adverb>)? (?:erram?|cometem?)'}

  - {facet: rules, score: 0.96, subject: true, needs: [rule], after: '<tail> (?:devem?|precisam?|tem)'}
  - {facet: rules, score: 0.8, subject: true, after: '<tail> (?:nunca|jamais|nao devem?|nao podem?|sempre devem?|devem? sempre)'}
  - {facet: rules, score: 0.7, subject: true, needs: [limit], after: '<tail> (?:devem?|precisam?)'}

  - {facet: general, score: 0.6, subject: true, after: '<tail> (?:e (?:um|uma|quem|alguem|a pessoa|o profissional)|sao (?:os|as|pessoas))', unless: [anecdote]}
  - {facet: general, score: 0.5, subject: true, after: '<tail>(?: <adverb>| nao)? (?:devem?|precisam?|podem?|tem|trabalham?|atuam?|usam?)', unless: [anecdote]}
