# The facets of a role and of a theme, in the order in which documents show them, with the wording that points to each.
# A new facet also needs its heading in documents/templates/words-*.yaml and its name in replies.yaml.
#
# Lists are comma-separated and compared without case or accents. A final * stands for any ending. Both languages apply
# to every text. A facet needs a `strong` cue: in the heading above, or else for a role in a sentence that names it, and
# for a theme in the first sentence or twice. `weak` cues only decide between such facets.
# Any other passage is `general`.

role:
  owns:
    strong:
      en: >-
        responsib*, accountable, in charge of, owns, ownership, owned by, duties, job is, job as, job of, their job,
        your job, my job, role is, the role of, role as, mission, mandate, is the dri, serve as, serves as, act as,
        acts as, point of contact, is someone who, is somebody who, the person who, what is a, what does a, oversee*
      pt: >-
        responsave*, responsabilidade*, atribuic*, o papel d*, papel e, a funcao d*, funcao e, o trabalho d*, missao,
        cuida d*, cuidar d*, e quem, e a pessoa que, e o profissional, o que faz, dono d*, atua como, encarregad*
    weak:
      en: role, job, own, lead, leads, drive, drives, manage, manages, focus*, ensur*, handle*, function
      pt: papel, funcao, lidera*, conduz*, garant*, gerencia*, foco, tarefa*, atividade*
  skills:
    strong:
      en: >-
        skill*, good at, great at, makes a good, makes a great, to be a good, to be a great, be able to, ability to,
        trait*, qualities, competenc*, qualifications, empathy, empathetic, expertise, mindset
      pt: habilidade*, competencia*, perfil, precisa saber, precisa ter, capaz de, capacidade de, qualidades, empatia
    weak:
      en: understand*, know how, experience, knowledge, learn*, curio*, the best, great, communicat*
      pt: entender, saber, conhec*, experiencia, aprend*, domin*, bom, comunica*
  hiring:
    strong:
      en: >-
        hire, hires, hired, hiring a, hiring an, hiring for, hiring your, hiring the, hiring someone,
        interview process, bring in a, bring on a, brought in a
      pt: contrat*, recrutar, processo seletivo
    weak:
      en: hiring, interview*, candidate*, look for, looking for, recruit, recruiting, reference*
      pt: entrevista*, candidat*, vaga, vagas, selecao, curriculo
  pay:
    strong:
      en: salary, salaries, commission, commissions, compensat*, comp plan*, ote, on-target earnings, base pay, variable pay, get paid, are paid, is paid, wage*, spiff*
      pt: salario*, comiss*, remunera*, fixo mais, variavel, bonifica*
    weak:
      en: pay, paid, paying, pays, bonus*, equity, earn*, stock, comp, incentive*
      pt: paga*, pago, ganha*, bonus, premi*, fixo, incentivo*
  metrics:
    strong:
      en: quota*, kpi*, metric*, measured, measures, attainment, scorecard, performance indicator*, sla, slas, evaluated on, judged on
      pt: metrica*, kpi*, indicador*, meta, metas, cota, medid*, taxa de
    weak:
      en: measure, measuring, target*, goal*, okr*, rate, per day, per week, per month, per quarter, percent*, results, number of
      pt: medir, avalia*, objetivo*, por dia, por semana, por mes, resultado*, numero de, conversao
  reporting:
    strong:
      en: >-
        report to, reports to, reporting to, reported to, report directly, reports directly, reporting directly,
        report into, reports into, reporting into, reports up, report up, reporting line*, reporting structure,
        direct reports, org chart, team structure, org structure, sits under, sit under, sits in the, ratio of
      pt: reporta*, responde ao, responde a, responde para, respondem ao, subordinad*, organograma, estrutura do time, estrutura da equipe
    weak:
      en: under, organization, department*, aligned, paired, pod, pods, separate, ratio, work closely, works closely, partner with, partners with
      pt: abaixo d*, area, departamento*, estrutura, separa*, junto com, em parceria
  mistakes: &mistakes
    strong:
      en: >-
        mistake*, pitfall*, anti-pattern*, antipattern*, trap, traps, get wrong, gets wrong, got wrong, go wrong,
        goes wrong, failure mode*, backfire*, the hard way, worst thing, burn out, burnout, burned out, red flag*,
        misconception*, what not to
      pt: erro, erros, errar, erram, armadilha*, da errado, dar errado, pior coisa, cilada, nao cometa, equivoco*
    weak:
      en: fail*, wrong, bad, kill*, danger*, problem*, struggl*, frustrat*, too early, too late, too much, risk*, avoid, regret*, hard
      pt: falh*, errad*, ruim, perigo*, problema*, risco*, evit*, cedo demais, tarde demais, fracass*
  rules: &rules
    strong:
      en: >-
        rule of thumb, rules of thumb, as a rule, general rule, golden rule, my rule, our rule, the rule is, guideline*,
        best practice*, good practice, my advice, the advice, i recommend, i would recommend, i'd recommend,
        you should, you shouldn't, should always, should never, tips
      pt: regra*, boas praticas, boa pratica, melhores praticas, dica, dicas, meu conselho, recomendo, voce deve, nunca, o ideal
    weak:
      en: should, must, always, never, you need to, you have to, you want to, make sure, ideally, at least, no more than
      pt: deve, devem, sempre, precisa, tem que, no minimo, no maximo, evite, faca
  general: {}

theme:
  general: {}
  principles:
    strong:
      en: >-
        we believe, i believe, i really believe, i strongly believe, believer, philosophy, principle*, the key is,
        the key to, most important thing, what matters, the lesson, i've learned, we've learned, i learned, we value
      pt: acredit*, filosofia, principio*, o segredo, o mais importante, o que importa, a licao, aprendi, aprendemos, valorizamos
  rules: *rules
  steps:
    strong:
      en: >-
        first step, step one, step 1, steps, start by, begin by, first thing you, first thing we, first thing to,
        playbook, checklist, the process is
      pt: primeiro passo, passo a passo, passo 1, passos, etapas, comece, primeira coisa, checklist
    weak:
      en: first, second, third, next, finally, step, process
      pt: primeiro, segundo, terceiro, depois, por fim, passo, etapa, processo
  figures:
    strong:
      en: "%, percent, benchmark*"
      pt: por cento
    weak:
      en: $, million, billion, thousand, dollars, bucks, average, per month, per year, a month, a year, median
      pt: milhao, milhoes, bilhao, bilhoes, mil, reais, media, por mes, por ano
  mistakes: *mistakes
