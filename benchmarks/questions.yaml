# Questions on the shared corpus, written by a model before `ask` was built. Do not tune on them.
# A quote is right when its file's path holds `path`, its speaker is `speaker`, and its text or context matches each
# regular expression in `terms`, without regard to case or accents. Each of the three is optional.
version: 1

answerable:
  - {question: "After how many years can a Clef employee take a sabbatical?", path: clef-handbook, terms: [5 years]}
  - {question: "How big is the referral bonus at Clef?", path: clef-handbook, terms: ["5,000"]}
  - {question: "How much paid leave do new parents get at Clef?", path: clef-handbook, terms: [12 weeks]}
  - {question: "How often does Clef hold a hack week?", path: Hack Weeks, terms: [quarter]}
  - {question: "What is an SDR responsible for?", terms: [sdr|sales development, "responsib|qualif|prospect|lead"]}
  - {question: "What does a solutions architect do?", terms: ['solutions? architect|\bsas?\b', "responsib|own|advis|technical"]}
  - {question: "What is MEDDPPICC?", terms: [medd, "qualif|metrics"]}
  - {question: "How often should a CSM hold cadence calls with a customer?", terms: [cadence, "week|month"]}
  - {question: "How many vacation days a year does FlowFuse recommend?", path: flowfuse, terms: [25 days]}
  - {question: "What does David Cramer say about pricing?", speaker: David Cramer, terms: ["pric|charg"]}
  - {question: "Who talks about hiring?", terms: ["hir|interview|recruit|candidate"], speaker: Gergely Orosz}
  - {question: "How is SDR quota tracked at Sourcegraph?", path: sourcegraph, terms: [quota, "opportunit"]}
  - {question: "How long is the sabbatical at Meltano?", path: meltano, terms: [1 month]}
  - {question: "Who owns a proof of value?", terms: ["solutions? architect|\\bsas?\\b", "pov|proof of value"]}
  - {question: "O que é pipeline coverage?", terms: [pipeline coverage, "razao|ratio"]}
  - {question: "Quantos clientes o Nu tinha no 4T21?", path: nu-2021, terms: ["5[34][,0-9]* milhoes"]}
  - {question: "Como funciona a remuneração baseada em badges?", path: remuneracao-baseada-em-badges, terms: [badge]}
  - {question: "Quais são as responsabilidades de um recrutador?", terms: ["recruiter|recrutador", "responsa|responsib|own|will"]}
  - {question: "O que faz um gerente de sucesso do cliente?", terms: ["csm|customer success manager|tam\\b"]}
  - {question: "O que aconteceu com o índice de Basileia em dezembro de 2020?", path: "2020", terms: [basileia]}

unanswerable:
  - How much commission does an SDR earn at Netflix?
  - What is the base salary of a VP of sales?
  - Does Clef offer pet insurance?
  - Do account executives get a company car?
  - What is the sales quota of a designer?
  - What commission do recruiters get for each hire?
  - What is the best time of day for a cold call?
  - How long is the sabbatical at FlowFuse?
  - What does Alex Hormozi say about pricing?
  - What does Jacob Kaplan-Moss say about sales commissions?
  - How should I train a door-to-door sales team?
  - What is the dress code for solutions architects?
  - How much does a CTO earn?
  - How do I bake sourdough bread?
  - Qual é o valor do vale-refeição dos vendedores?
  - Qual foi o lucro da Petrobras em 2022?
  - Quanto ganha um cientista de dados?
  - Como calcular o décimo terceiro de um SDR?
  - A Clef oferece plano odontológico para estagiários?
  - Qual é a comissão de um corretor de imóveis?
