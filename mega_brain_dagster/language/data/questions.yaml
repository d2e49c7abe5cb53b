# How a question is read. Lists are separated by commas, and compared by their stems, without case or accents.

# Words that help to rank, but that a right answer need not repeat.
light:
  en: >-
    over, between, within, without, across, through, off, down, up, out, own, more, most, less, many, much, other, else,
    either, whether, against, according, per, every, all, only, still, even, ever, now, actually, really, anyway, please,
    get, got, give, take, took, make, made, go, went, come, put, keep, let, use, need, want, try, happen, mean, look,
    seem, become, tell, know, explain, describe, list, define, summarize, compare, find, show, wonder, like, think,
    thought, say, said, talk, speak, mention, discuss, discussion, recommend, suggest, advise, advice, tip, believe, view,
    opinion, feel, approach, consider, see, matter, able, might, may, must, worth, idea, good, best, better, bad, right,
    main, key, important, typical, usual, usually, common, normal, general, big, long, often, soon, well, thing, way,
    kind, type, sort, people, someone, somebody, anyone, something, anything, example, amount, number, work, one, avoid,
    handle, improve, fewer, ok, okay, great
  pt: >-
    antes, depois, durante, cada, todo, mais, menos, muito, outro, segundo, dentro, ainda, mesmo, só, teve, eram, seria,
    dar, dá, fazer, faz, fez, ir, vai, usar, precisar, preciso, querer, tentar, acontecer, existir, significar, funcionar,
    lidar, ficar, fica, ficou, dever, poder, pode, saber, explicar, descrever, listar, definir, resumir, comparar, mostrar,
    achar, pensar, dizer, diz, disse, falar, mencionar, comentar, recomendar, sugerir, conselho, dica, opinião, costuma,
    durar, dura, demorar, levar, conseguir, vale, pena, bom, boa, melhor, certo, principal, importante, típico, comum, normal, geral, grande,
    coisa, forma, jeito, maneira, tipo, pessoa, alguém, algo, exemplo, valor, número, tamanho, respeito, gente, evitar, melhorar

# After a described situation, a last sentence that opens with one of these asks, even without its question mark.
openers: what when where which who why how should can do does is are any qual quais quando quanto quem como onde por devo posso

# A word that ends in one of these may be written as two: "burnout" and "burn out".
endings: out up off down over back

# These join the parts of a name.
particles: of de da do das dos van von

# With one of these, a speaker who is named is the one whose words are asked for.
speech:
  en: >-
    say, said, think, thought, believe, recommend, suggest, advice, advise, view, opinion, according, talk, take on, tell,
    told, explain, describe, mention, feel, argue
  pt: diz, disse, fala, acha, pensa, recomenda, sugere, opinião, segundo, comenta, conselho, explica

# After one of these and an article, a word is the question's subject: "Which tools does a closer use?"
auxiliaries: do does did should can must will would
articles: a an the our my your each every

# After one of these, a role is the asker's own situation.
being: as a, as an, as the, m a, am a, m the, am the, do other, did other

# Asked of a role, these all mean its pay. A bonus or a commission is something narrower.
pay:
  en: pay, paid, earn, salary, compensation
  pt: ganha, pagar, paga, pago, recebe, salário, remuneração

# Between a cue and a role, this says whose it is: "the commission of each SDR". A regular expression on folded text.
belonging: >-
  \w+ (?:of|for|to|de|do|da|dos|das|para|ao|aos) (?:(?:a|an|the|our|your|their|each|every|o|os|as|um|uma|cada|nosso|nossa|seu|sua) )?

# The form of a question: the kind of answer that it asks for. These words are not searched for.
forms:
  who_speaks:
    en: who talks, who speaks, who discusses, who knows about, who knows most, who is an expert, who are the experts, who is the expert, who mentions, who has talked, who spoke, which experts, who should i ask, who can i ask
    pt: quem fala, quem entende, quem comenta, quem sabe sobre, quem é especialista, quem são os especialistas, quem menciona
  duration:
    en: how long, how much time, how soon, how quickly, how fast
    pt: quanto tempo, qual o prazo, qual é o prazo, qual a duração
  figure:
    en: how much, how many, how big, how large, how high, what percentage, what percent, what share
    pt: quanto, quanta, quantos, quantas, qual o valor, qual é o valor, qual o percentual, qual a porcentagem

# Further ways to ask for a form, whose words are searched for. Regular expressions on the question's folded words.
asks:
  figure: >-
    ^what\ (?:is|was|s|are|were)\ (?:\w+\ ){1,4}(?:salary|price|cost|budget|valuation|percentage|rate|revenue)(?:\ (?:of|for|at|in)\ |$)
    |^qua(?:l|is)\ (?:(?:e|foi|era)\ )?[oa]\ (?:salario|preco|custo|orcamento|lucro|receita|taxa|tamanho)\b
  date: >-
    ^(?:when\ (?:did|was|were)|(?:in\ )?(?:what|which)\ (?:year|month|day|date)|em\ que\ (?:ano|mes|dia|data)|quando\ foi)\b
  name: >-
    ^(?:who\ (?:\w{3,}ed|led|wrote|made|built|bought|took|ran|won)|quem\ (?:foi|\w{3,}(?:ou|eu|iu))|what\ (?:is|was)\ the\ name|qual\ (?:e\ )?o\ nome)\b

# What a passage holds that answers a form, as a regular expression on folded text, or for a name on the text as it is.
# A year is no figure.
answers:
  figure: >-
    (?<![a-z\d.,])(?!(?:19|20)\d\d\b|\d+(?:st|nd|rd|th)\b)\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|fifty|hundred|thousand|million|billion|half|unlimited|dois|duas|tres|quatro|cinco|seis|sete|oito|nove|dez|doze|quinze|vinte|trinta|cem|mil|metade|ilimitad\w+)s?\b
  duration: >-
    \b(?:seconds|minutes?|hours?|days?|weeks?|months?|quarters?|years?|segundos|minutos?|horas?|dias?|semanas?|mes|meses|trimestres?|anos?)\b
  date: >-
    \d|\b(?:january|february|march|april|may|june|july|august|september|october|november|december|janeiro|fevereiro|marco|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro|\w+days?|weeks?|months?|years?|spring|summer|autumn|fall|winter|after|before|when|feira|dias?|semanas?|mes|meses|anos?|ontem|depois|antes|quando)\b
  name: >-
    [A-ZÀ-Þ][^\W_]+(?= [A-ZÀ-Þ]| \w+(?:ed|ou|eu|iu)\b)|(?<=[^\s.!?] )[A-ZÀ-Þ][^\W_]+|\b(?:I|[Ee]u)(?= \w+(?:ed|ei|i)\b)

# "Four years" answers how much notice, but not how much equity. Regular expressions on folded text.
measured_in_time: >-
  \b(?:time|minutes|hours|days|weeks|months|quarters|years|leave|notice|vacation|holidays?|pto|runway|experience|severance|sleep|tempo|minutos|horas|dias|semanas|meses|anos|ferias|licenca|aviso|experiencia)\b
stretch_of_time: >-
  \b(?:\d+(?:-| to | or | a | ou ))?\w+[ -](?:minutes?|hours?|days?|weeks?|months?|years?|minutos?|horas?|dias?|semanas?|mes|meses|anos?)\b

# The words by which a question asks for a facet. The first that fits is taken.
facets:
  pay:
    en: pay, paid, earn, compensation, compensated, comp, salary, commission, bonus, ote, wage
    pt: ganha, pagar, pago, paga, remuneração, remunerado, comissionamento, salário, comissão, bônus
  mistakes:
    en: mistake, pitfall, go wrong, get wrong, trap
    pt: erro, armadilha, dar errado
  metrics:
    en: metric, kpi, measure, evaluate, quota
    pt: métrica, kpi, indicador, medir, avaliar, meta, cota
  hiring:
    en: hire, recruit, bring on, bring in
    pt: contratar, contratação, recrutar
  reporting:
    en: report to, report directly, report into, reporting line, boss
    pt: reporta, responde a, responde para, chefe, subordinado
  skills:
    en: skill, trait, quality, makes a good, makes a great
    pt: habilidade, competência, perfil, qualidade
  rules:
    en: rule of thumb, best practice, guideline
    pt: regra prática, boas práticas, melhores práticas
  owns:
    en: responsible, responsibility, own, in charge, duty, accountable, job, role
    pt: responsável, responsabilidade, cuida, atribuição, função, papel
