# The wording by which text is cut into passages. Each list is comma-separated and compared without case or accents.
# Both languages apply to every text.

# A sentence of these words alone says nothing, and a sentence may open with them.
filler:
  en: >-
    yeah, yes, yep, yup, oh, ah, uh, um, hm, hmm, okay, ok, right, sure, well, so, and, but, like, i mean, you know,
    i think, exactly, absolutely, totally, definitely, of course, for sure, cool, nice, wow, thanks, thank you,
    that's right, good question, great question, that's a good question, that's a great question,
    it's a good question, it's a great question, that's a really good question, "[laughs]", "[laughter]", honestly
  pt: >-
    sim, né, tá, então, bom, bem, olha, ok, certo, claro, exato, exatamente, com certeza, pois é, e, mas, aí, tipo,
    beleza, legal, obrigado, obrigada, muito obrigado, boa pergunta, ótima pergunta, obrigado pela pergunta, pessoal

# A sentence that opens with one of these, after any filler, needs the sentence before it.
referents:
  en: >-
    it, its, that, this, these, those, they, their, them, he, she, his, her, which, because, then, such, otherwise,
    instead, therefore, thus, hence, however, also, or, either way, both, before then, before that, after that,
    until then, by then, since then, from there, from then, at that point, at that time, at this point, in that case,
    in this case, in other words, for example, for instance, as a result, the same, the other, the latter, the former,
    the second, the third, another, second, third, once that, when that, if that, if they, if it, if so, if not,
    when they, all of that, all of this, all of those, because of that, doing that, doing so, not only that, plus,
    on top of that, on the other hand, even so, without that, with that, for that, to do that, the reason
  pt: >-
    isso, isto, esse, essa, esses, essas, aquilo, ele, ela, eles, elas, por isso, com isso, para isso, além disso,
    antes disso, depois disso, até lá, a partir daí, daí, nesse, nessa, desse, dessa, assim, ou seja, porque, pois,
    portanto, porém, no entanto, por exemplo, o mesmo, a mesma, o outro, a outra, outro, outra, o segundo, a segunda,
    o terceiro, caso contrário, senão, ou, também, por outro lado, tudo isso, o que significa, o motivo

# A short sentence that holds one of these promises a point, which the next one makes.
announcements:
  en: >-
    here is, here's, here are, let me tell you, let me explain, let me give you, i'll tell you, i'll give you,
    the following, as follows, one mistake, one thing, two things, three things, a couple of things, a few things,
    two reasons, three reasons, two ways, three ways, two parts, three steps, one rule, a trick, a secret, is this,
    is simple, the biggest mistake, a common mistake, a classic mistake, an example
  pt: >-
    eis, aqui está, aqui estão, aqui vai, vou te contar, vou contar, vou te dar, vou dar, vou explicar, deixa eu,
    o seguinte, a seguinte, a seguir, uma coisa, duas coisas, três coisas, dois motivos, três motivos, dois pontos,
    três pontos, três passos, um erro, o maior erro, uma regra, um segredo, é simples, um exemplo, presta atenção

# A sentence that opens with one of these asks, though it has no question mark.
prompts:
  en: >-
    tell me, tell us, talk about, talk to me, talk to us, talk me through, talk us through, walk me through,
    walk us through, take me, take us, help me understand, help us understand, give me, give us, let's talk about,
    i'm curious, i wonder, i was wondering, i'd love to, i want to ask, i wanted to ask, can you, could you, explain
  pt: >-
    me conta, conta pra, conta para, conte, fala sobre, fala um pouco, fale, vamos falar, explica, explique,
    queria saber, queria entender, gostaria de saber, gostaria de entender, minha pergunta, se vocês puderem

# A short question with one of these asks the speaker to go on, and so starts no new thought.
going_on:
  en: >-
    and then, then what, what next, what's next, comes next, the next, after that, what else, anything else, the second,
    the third, the fourth, the fifth, the last one, the last step, step two, step three, step four, number two,
    number three, how so, why is that, why's that, what do you mean, for example, an example, tell me more
  pt: >-
    e depois, e aí, e então, depois disso, o próximo, a próxima, o que mais, o segundo, a segunda, o terceiro, a terceira,
    o quarto, a quarta, o último, a última, como assim, por exemplo, um exemplo, sério

# A turn that opens with one of these goes on with the speaker's last, whatever short question stood between.
next_step:
  en: >-
    second, secondly, third, thirdly, fourth, fifth, step two, step three, step four, step five, number two, number three,
    and then, then you, next you, after that, the next step, the last step, finally, lastly
  pt: segundo passo, o segundo, a segunda, terceiro, terceira, quarto passo, depois disso, em seguida, por fim, por último

# A question that ends in one of these only seeks a nod.
tags:
  en: right, you know, okay, ok, yeah, isn't it, does that make sense, you know what i mean
  pt: né, tá, certo, ok, sabe, entendeu, beleza, não é

# Automatic captions have no full stops. They are cut before one of these.
pauses:
  en: and so, so, but, and then, okay, now, because, when, if you, and i, and we
  pt: então, mas, e aí, agora, porque, quando, se você

# A heading that tells nothing of what stands below it.
contents:
  en: on this page, table of contents, contents, transcript, transcription, full transcript, episode transcript
  pt: nesta página, sumário, índice, transcrição, transcrição completa

# A turn that holds one of these advertises, or opens or closes a show. None of it is quoted.
promotion:
  en: >-
    brought to you by, is sponsored by, our sponsor, our sponsors, today's sponsor, for sponsoring, promo code,
    discount code, use the code, use code, welcome to the podcast, welcome to the show, welcome back to the,
    welcome to another episode, welcome to another, my guest is, our guest is, my guest today, our guest today,
    today my guest, today's guest, i'm your host, i am your host, in today's episode, in this episode we,
    in our conversation we, thanks for listening, thank you for listening, thank you so much for listening,
    thanks for watching, thanks for tuning in, don't forget to subscribe, like and subscribe, subscribe to the show,
    you can subscribe, leave a review, leaving a review, favorite podcast app, see you in the next episode,
    see you next week, listeners of this, listeners get, with that i bring you, forward-looking statements
  pt: >-
    oferecimento, patrocinado por, patrocinado pela, patrocinado pelo, nosso patrocinador, use o cupom, com o cupom,
    bem-vindo a mais, bem-vindos a mais, bem-vindos ao, bem-vindos à, sejam bem-vindos, seja bem-vindo,
    seja muito bem-vindo, nosso convidado de hoje, nossa convidada de hoje, no episódio de hoje, na aula de hoje,
    se inscreve no canal, se inscreva no canal, inscreva-se no canal, deixa o seu like, deixe seu like, ativa o sininho,
    link na descrição, link está na descrição, link na bio, até a próxima aula, te vejo na próxima, nos vemos na próxima,
    obrigado por assistir, obrigado por ouvir, próxima pergunta vem, esta teleconferência

# In a title or heading, a line of work stands for the one who does it.
doers:
  {engineering: engineer, management: manager, science: scientist, architecture: architect, advocacy: advocate,
   engenharia: engenheiro, gerência: gerente, ciência: cientista, arquitetura: arquiteto}

# How a source says who someone is: their name, then a comma or `being`, then a role or one of `jobs`.
introducing:
  being:
    en: is, was, has been, who is, who's, who was, he's, she's, he is, she is, works as, serves as
    pt: é, foi, que é, que foi, ele é, ela é, atua como, trabalha como
  self:
    en: i'm, i am, i work as
    pt: sou, trabalho como, atuo como
  jobs:
    en: author, co-author, creator, co-creator, inventor, maintainer, investor, partner, owner, entrepreneur, host
    pt: autor, autora, criador, criadora, investidor, investidora, sócio, sócia, empreendedor, empreendedora
  # With one of these before it, the job is someone else's or no fact.
  no_job:
    en: >-
      about, and, to, on, with, for, as, not, no, never, like, that, if, what, how, you, your, sure, talking, seeing,
      going, building, working, hiring, looking, thinking, asking, telling, saying, trying
    pt: sobre, e, para, com, não, nunca, que, como, se, você
  # A sentence that opens with one of these goes on about them.
  pronouns:
    en: he, she, his, her, before that, previously, prior to
    pt: ele, ela, antes disso

# The parts of a course that teach nothing. A final * stands for any ending.
course:
  # A source is a lesson if its title has one of `titles`, or its first lines one of `openings`.
  titles:
    en: lesson*, lecture*, course, module, class, workshop, bootcamp, cohort, masterclass
    pt: aula, aulas, licao, curso, modulo, workshop, mentoria, imersao, turma
  openings:
    en: this lesson, this lecture, this course, this module, today's class, today's lesson, this workshop, our students
    pt: esta aula, nesta aula, desta aula, nessa aula, aula de hoje, neste modulo, deste modulo, neste curso, os alunos
  # Nothing below such a heading is quoted. The second list holds only in a lesson.
  headings:
    en: learning objective*, learning outcome*, learning goal*, what you will learn, what you'll learn, worksheet*, homework
    pt: >-
      objetivos de aprendizagem, objetivo da aula, objetivos da aula, objetivo do modulo, objetivos do modulo,
      objetivos do curso, o que voce vai aprender, o que voce aprendera, folha de exercicio*, licao de casa, dever de casa
  lesson_headings:
    en: objective, objectives, exercise*, assignment*, activity, quiz, self-assessment, agenda, next action*, prerequisite*
    pt: >-
      objetivo, objetivos, exercicio*, atividade, tarefa, desafio, quiz, questionario, autoavaliacao, ementa,
      proxima acao, proximas acoes, pre-requisito*, entregave*
  # A paragraph or turn with one of these states a lesson's aims, or sets a task.
  aims:
    en: >-
      by the end of this lesson, by the end of this module, by the end of this course, by the end of this class,
      in this lesson you, in this module you, in this course you, after this lesson you, students will be able to,
      fill in the blank*, write your answer*, your homework
    pt: >-
      ao final desta aula, ao final dessa aula, ao fim desta aula, ao final deste modulo, ao final deste curso,
      ao concluir esta aula, nesta aula voce, neste modulo voce, neste curso voce, voce sera capaz de,
      preencha abaixo, preencha os campos, preencha as lacunas, escreva sua resposta, escreva aqui
  # A speaker is a student if their label has one of `students` or if, in a lesson, they say one of `pitches` and are
  # not the one who speaks most.
  students:
    en: student
    pt: aluno, aluna, estudante, mentorado, mentorada
  pitches:
    en: >-
      my pitch, our pitch, my project is, our project is, my idea is, my business is, my startup, our startup is,
      my company is, my product is, my app is, i'm building, i am building, i want to present, i'm going to present my
    pt: >-
      meu pitch, nosso pitch, meu projeto e, nosso projeto e, minha ideia e, meu negocio e, minha startup,
      minha empresa e, meu produto e, estou criando, estou construindo, vou apresentar meu, vou apresentar o meu,
      vou apresentar minha, vou apresentar a minha

# Each of these in a written passage makes it likelier to be one company's procedure, or to point to what is not quoted.
procedure:
  en: >-
    slack, salesforce, sfdc, greenhouse, zendesk, gainsight, jira, hubspot, workday, bamboohr, looker, zoom, google doc*,
    google sheet*, google drive, google form*, handbook, this page, this section, this document, click*, dropdown, tab,
    checkbox, template, repo, folder, link, please, below, ping, submit*, fill out, opportunity record, issue board,
    dashboard*, readme, form, logged, spreadsheet*, ic1, ic2, ic3, ic4, ic5, ic6
  pt: >-
    esta pagina, nesta pagina, esta secao, nesta secao, este documento, neste documento, clique, clicar, aba, pasta,
    formulario, abaixo, a seguir, preencha, preencher, slide
