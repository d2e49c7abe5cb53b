# The words that tell a speaker's label from a lead-in such as "Note:". English and Portuguese, folded.

# What stands before a surname.
honorifics: >-
  commissioner congressman congresswoman councillor deputada deputado dona dr dra hon judge justice lady lord ministra
  ministro miss mr mrs ms prof professor professora representative senador senadora senator senhor senhora sir sr sra
  srta vereador vereadora

# The small words inside a name.
particles: >-
  al bin da das de del della den der di do dos du e el la le of van von y

# What a transcript calls someone whom it does not name.
placeholders: >-
  announcer apresentador apresentadora attendee audience caller chair chairman chairperson chairwoman convidada
  convidado desconhecido entrevistada entrevistado entrevistador entrevistadora falante female guest homem host
  interlocutor interviewee interviewer locutor locutora male man member moderador moderadora moderator mulher narrador
  narradora narrator operador operadora operator orador oradora participant participante person pessoa plateia
  presenter questioner speaker spk unidentified unknown voice voz woman

# The placeholders of those who only interrupt a talk.
audience: >-
  aluna aluno attendee audience audiencia plateia publico questioner student

# The placeholders of the host.
hosts: >-
  apresentador apresentadora entrevistador entrevistadora host interviewer moderador moderadora moderator

# What a recorder calls the two sides of a call. They are speakers only where they take turns.
pronouns: >-
  elas eles eu me others outros them voce you

# A label that opens with one of these is never a speaker, however often it stands.
lead_ins: >-
  a abertura about abstract activity after agenda agora alerta also an analogia analogy and anecdote answer antes
  aplausos applause as assunto at atencao atividade attendees author autor aviso background before bem benefit
  benefits boa bom bonus break but by capitulos caution cc cena challenge chamada chapters checklist como conclusao
  cons context contexto crosstalk cta cue da data date day dear default depois desafio dica dicas disclaimer do
  duration edit email encerramento entao erro error etapa example examples exemplo exemplos exercicio exercise faq
  fase fechamento finally first fix fonte for frase from fyi gancho goal goals hello hi hint historia hook hora how
  however idea ideia if impact important importante in inaudible inaudivel info input insight intro issue item jingle
  key laughs laughter lembrete length level licao link links local location meta metas method metric metrics modulo
  month music musica my name nao narracao nb new next no nome not nota notas note notes o objective objetivo objetivos
  obrigada obrigado obs observacao of oi ok okay ola on onde or os our outcome output outro overview owner p page para
  part parte participantes participants passo pausa pause pauta pergunta phase please point por porque prazo prepared
  primeiro problem problema process pros ps purpose q quando quem question questions quote r re reason recap reflexao regra
  remarks remember reminder resposta result resultado resultados results resumo risk risks risos roteiro rule sample
  scenario scene scope screen second see segundo silence sim slides so solucao solution sorry source speakers sponsor
  stage status step steps subject summary tags takeaway takeaways tarefa task tela tema terceiro thank thanks the then
  third this time timestamps tip tips title titulo tldr to todo tone topic topics total transcript type um uma update
  url version video visual warning week well what when where who why with yes your

# The words of a company or team. With the other everyday words, they are no part of a name.
organizations: >-
  banco bank capital corp corporation group grupo holding holdings inc industries labs llc ltd ltda partners plc
  research securities systems team technologies

# The words that mark a job title or a party to a conversation.
jobs: >-
  agent aluna aluno analista analyst assistant atendente buyer ceo cfo chief client cliente cmo coach comprador
  consultant consultor coo cto customer director diretor diretora doctor executive executivo founder gerente head
  investidor manager medico mentor nurse officer paciente partner patient president presidente prospect receptionist
  rep seller socio student superintendente teacher therapist treasurer user usuario vendedor vendedora vp

# The words of people who talk to one another.
conversation: >-
  eu gente i me meu minha my nossa nosso obrigada obrigado our sim thanks voce we yeah yes you your

# The given names that the word lists lack, or that are also frequent words.
given_names: >-
  abby abigail abraham abram adam adrian agnes alan albert alex alexander alexis alfred ali alice alicia alison allen
  allison amanda amber amy ana andre andrea andrew andy angel angela ann anna anne annie anthony antonio arnold arthur
  ashley audrey austin barbara barbie barney bart beck becky bella ben benjamin bernard bert beth betty beverly bill
  billy blake blanche bob bobby brad brandon brenda brian bruce caio caique caleb calvin cameron carl carla carlos
  carmen carol caroline carrie casey catherine cathy celeste chad charles charlie charlotte chen chester chloe chris
  christian christina christine christopher cindy claire clara clarence claudia cleber cliff cole colin constance cory
  courtney craig cristiane cristina curtis cynthia cyrus daiane dan dana daniel danny dave david dean debbie della
  delores denise dennis derek diana diane dick diego dominic donald donna dorothy doug duncan dylan earnest eddie
  edgar edmund edward eileen elaine eleanor elena eli elizabeth ella ellen ellie emily emma eric erik erin esther
  ethan eugene eva evan eve evelyn everton felicity fiona florence floyd frances francis francisco frank frankie
  franklin fred gabriel gary george glenn gloria gordon grace graham greg gregory gus gwen hannah hans harold harriet
  harrison harry heather helen henry hillary holly horace howard ian irene irving isaac isabel isabella ivan jack
  jackson jacob jake james jamie jane janet jared jason javier jay jean jeferson jeff jeffrey jennifer jenny jeremy
  jerry jess jesse jessica jessie jill jillian jim joan jody joe johanna johannes john jon jonas jonathan jordan jorge
  jose joseph josh juan judy julia julian julie julio justin karen karl kate katherine kathy katie keith kelly ken
  kenny kent kevin kim kimberly kleber kurt kyle larry lars laura lauren lee leo leonard leslie lester liam lillian
  lilly lily lincoln linda lindsay lionel lisa liz logan lois lorraine lou louis louise lucas lucy luis luke luther
  lynn mack malcolm manda manoel marcel marco marcos marcus margaret marge maria marian marie marilyn marina mario
  marion mark martha martin marvin mary matt matthew maureen maurice max maximilian maya megan melanie melissa
  mercedes mia michael michelle mick miguel mike miranda missy mitch molly monica morgan moses nancy naomi napoleon
  natalie nate nathan neil nelson nicholas nick nicole nina noah nora norman oliver olivia omar oscar otis owen pablo
  pam pamela patricia patrick patsy patty paul paula peggy penelope pete peter phil philip phillip phoebe pierre
  rachel raj ralph randall randy ray raymond rebecca reggie regina richard rick ricky rita rob robert robin rodney
  roger roland ron ronald rosa rose roseli rosemary ross roy rubens russell ruth ryan sally salvador sam samantha
  samuel sandra sandy sara sarah savannah scott sean sebastian serena seth seymour shane sharon shawn sheila shirley
  sidney simon simone smith socrates sophie spencer stacy stephen steve steven stuart sue susan susie sydney tammy
  taylor ted terence terry tess theodore thomas tiffany tim timothy tina toby todd tom tomas tony tracy travis trevor
  troy tyler valentine valeria valerie vanessa vera veronica vic victor victoria vincent virginia vivian wagner
  wallace wally walter wayne wei wendy will william willie wilson winnie yuri yvonne zach zachary zoe

# The titles of a list of people who need not speak.
listeners: attendees participantes presentes

# The words of a recording's title.
titles: >-
  call conference earnings episode meeting quarter results transcript webinar conferencia episodio resultados reuniao
  teleconferencia transcricao trimestre
