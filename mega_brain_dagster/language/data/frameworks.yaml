# How a passage tells of a named concept. Each list has phrases between commas.

# Right after the name, these explain it, if it is the subject of its sentence.
explaining:
  en: >-
    is a, is an, is the idea, is the practice, is the process, is the concept, is the notion, is the belief, is the way,
    is when, is where, is about, is all about, is this, is basically, is essentially, is simply, is just a, is how,
    is defined as, was defined, is really about, is the following, is one way, is used to, are a, are basically, means,
    says, states, refers to, stands for, stand for, describes, works like, works by, consists of, goes like, does is,
    has two, has three, has four, has five, has six, has seven, helps you, measures, involves, categorizes
  pt: >-
    é um, é uma, é o, é a, é quando, é basicamente, significa, diz que, consiste, refere-se, funciona assim, tem dois,
    tem duas, tem três, tem quatro, tem cinco, serve para, parte do princípio, descreve, mede
# After one of these it is not, or it is someone's own: "our NPS is a joke".
governing:
  en: of, to, for, in, on, at, by, with, like, or, from, toward, towards, than, our, my, your, their
  pt: de, do, da, em, no, na, com, para, como, ou, nosso, nossa, nossos, meu, minha, seu, sua
# These explain it in any place.
relating:
  en: >-
    which is, which are, which means, which says, which stands for, which states, which basically, which essentially,
    where you, where we, where the, i.e
  pt: que é, que são, que significa, que diz, ou seja, onde você, em que
# These begin alike, and only judge it.
judging:
  en: >-
    is a great, is a good, is a bad, is a big, is a huge, is a must, is a lot, is a bit, is a little, is an important,
    which is great, which is good, which is why, which is going, which are going, which are great
  pt: é um ótimo, é uma ótima, é um bom, é uma boa, é o melhor, que é ótimo, que é ótima
# At the start of the sentence or clause after the name, these do.
going_on:
  en: >-
    it stands for, that stands for, it means, that means, what that means, what it means, what i mean, the idea is,
    the idea here is, the basic idea, the way it works, the way that works, how it works, here's how, here is how,
    it works like, it's basically, it's essentially, it's the idea, it's this idea, it's a way, it is a way, it's when,
    it's where, it says, it has two, it has three, it has four, it has five, it goes like, step one, the first step
  pt: >-
    a ideia é, funciona assim, isso significa, o que significa, quer dizer que, ele consiste, ela consiste, o primeiro passo,
    ele tem três, ela tem três, são três, são quatro, são cinco
# Right before the name, these do.
defining:
  en: the idea behind, the idea with, the thing about, the point of, the premise of, the definition of, the essence of, the core of
  pt: a ideia do, a ideia da, a definição de, a essência do, a essência da
naming:
  en: call, calls, called, known as, coined, refer to it as, refer to this as
  pt: chamo, chama, chamamos, chamam, chamado, chamada, conhecido como, conhecida como
# In a question or a heading, before the name or after it, these ask for an explanation.
asking:
  en: >-
    what is, what's, what are, explain, describe, define, walk us through, walk me through, tell us about, tell me about,
    talk about, you mean by, how to use, introduction to, overview of
  pt: o que é, o que são, explicar, explica, explique, como funciona, como usar, introdução ao, introdução à
asking_after:
  en: >-
    what is that, what's that, what is it, what does that mean, what does it mean, how does that work, how does it work,
    explain, walk us through, walk me through, describe it, describe that, talk about that, talk about what
  pt: o que é isso, como funciona, explicar, explica

# A concept is a method or a model if one of these stands close to its name,
methods:
  en: >-
    framework, method, methodology, technique, model, principle, rule, law, exercise, practice, approach, heuristic, tactic,
    ritual, formula, theory
  pt: framework, método, metodologia, técnica, modelo mental, princípio, regra, exercício, prática, abordagem, teoria
# or one of these in its name,
method_heads:
  en: >-
    framework, method, methodology, technique, model, principle, rule, law, razor, theorem, theory, paradox, fallacy, effect,
    pyramid, quadrant, flywheel, formula, canvas, ladder, curve, triangle
  pt: método, metodologia, técnica, princípio, regra, lei, teoria, teorema, paradoxo, pirâmide, fórmula, escada
# or one of these in a name that someone has coined,
coined_heads:
  en: matrix, test, system, strategy, approach, loop, playbook, exercise, process
  pt: matriz, modelo, teste, sistema, estratégia, ciclo, exercício, processo
# or if its explanation has two of these.
steps:
  en: >-
    firstly, secondly, step one, step two, step three, first step, second step, third step,
    next step, the first is, the second is, the third is, the first one, the second one, the third one,
    three steps, four steps, five steps, three parts, four parts, three stages, four stages
  pt: >-
    primeiro passo, segundo passo, terceiro passo, primeira etapa, segunda etapa, terceira etapa, três passos, quatro passos,
    cinco passos, três etapas, quatro etapas, três pilares, primeiro pilar, segundo pilar

# Before the name or after it, these tell of using it.
using_before:
  en: >-
    use, uses, used, using, utilize, apply, applies, applied, applying, adopt, adopted, follow, follows, followed, tried,
    implement, implemented, practice, we do, we did, we run, we ran, rely on, recommend, love, i like, we like, fan of,
    believe in, believer in, swear by, switched to, we set, based on
  pt: >-
    uso, usa, usamos, usei, usar, usando, utilizamos, utiliza, utilizar, aplico, aplicamos, aplicar, apliquei, adotamos,
    adotei, seguimos, sigo, testamos, recomendo, gosto, gostamos, implementamos, com base
using_after:
  en: works, worked, helps, helped, has helped, is great, is useful, is helpful, changed, lets us, allows us, saved
  pt: funciona, funcionou, ajuda, ajudou, nos ajuda, mudou, é ótimo, é ótima, é útil
# Only words that touch the name count as an objection, since a negation nearby is mostly about something else.
objecting_before:
  en: >-
    not a fan of, not a big fan of, not a huge fan of, never been a fan of, don't like, do not like, never liked,
    don't believe in, do not believe in, don't buy, i hate, we hate, i dislike, disagree with, problem with, trouble with,
    issue i have with, problem i have with, wrong with, downside of, downsides of, criticism of, skeptical of, sceptical of,
    skeptical about, i'm against, i am against, argue against, we abandoned, we dropped, we ditched, got rid of,
    stopped using, stop using, gave up on, moved away from, don't recommend, do not recommend, don't use, do not use
  pt: >-
    não gosto, não acredito, não recomendo, não sou fã, discordo, odeio, detesto, o problema, o problema com, sou contra,
    abandonamos, paramos de usar, desistimos, crítica ao, crítica à
objecting_after:
  en: >-
    is overrated, are overrated, doesn't work, does not work, don't work, do not work, didn't work, did not work,
    never works, never worked, is a waste, are a waste, is broken, are broken, is wrong, is flawed, is useless, are useless,
    is nonsense, is bullshit, is a myth, is a fad, is a mistake, was a mistake, is a bad, is a terrible, is dead, is outdated,
    is harmful, is dangerous, is misleading, fails, failed, breaks down, falls apart, sucks, is not a good
  pt: >-
    não funciona, não funcionam, não funcionou, não serve, é perda de tempo, é uma perda de tempo, é inútil, é um erro,
    é um mito, é superestimado, é superestimada, está ultrapassado, está ultrapassada, falhou, é bobagem
