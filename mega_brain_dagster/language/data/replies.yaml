# What `ask` says in its own words. Quotes are never translated.

and: {en: and, pt: e}
or: {en: or, pt: ou}

hello:
  en: Hello{name}. Ask me about the roles, people and themes in your inbox.
  pt: Olá{name}. Pergunte sobre os cargos, as pessoas e os temas da sua inbox.
welcome: {en: You are welcome., pt: De nada.}
no_question:
  en: There is nothing to look up in that. Try "What does an SDR do?", or "What can you do?".
  pt: Não há o que procurar nisso. Tente "O que faz um SDR?" ou "O que você sabe fazer?".
read_only:
  en: Nothing was changed, since this way of asking only reads. Say it to a plain `mega-brain ask`.
  pt: Nada foi alterado, pois esta forma de perguntar só lê. Diga isso a `mega-brain ask`, sem opções.

noted: {en: Noted., pt: Anotado.}
name: {en: "Your name is {value}.", pt: "Seu nome é {value}."}
age: {en: "You are {value} years old.", pt: "Você tem {value} anos."}
address: {en: "I call you {value}.", pt: "Eu chamo você de {value}."}
no_name: {en: 'You have not told me your name. Say "my name is ...".', pt: 'Você não me disse seu nome. Diga "meu nome é ...".'}
no_age: {en: 'You have not told me your age. Say "I am ... years old".', pt: 'Você não me disse sua idade. Diga "tenho ... anos".'}
no_address: {en: 'You have not told me what to call you. Say "call me ...".', pt: 'Você não me disse como chamar você. Diga "me chame de ...".'}
no_profile:
  en: You have told me nothing about yourself. I can keep your name, your age and what to call you.
  pt: Você não me contou nada sobre você. Posso guardar seu nome, sua idade e como chamar você.
profile_withheld:
  en: The profile is private, and this server shares nothing private. Ask `mega-brain ask` in a terminal.
  pt: O perfil é privado, e este servidor não compartilha nada privado. Pergunte a `mega-brain ask` no terminal.

wipe:
  en: A wipe erases {what}. It cannot be undone, so nothing is erased until you confirm.
  pt: Apagar a memória remove {what}. Não há como desfazer, então nada é apagado até você confirmar.
wiped: {en: "Erased {what}.", pt: "Apaguei {what}."}
wipe_covers:
  en: "{wipe.summary}"
  pt: >-
    seu perfil (dados: {wipe.profile_fields}), itens lembrados ({wipe.items}), perguntas ({wipe.questions}), buscas
    ({wipe.recalls}) e avaliações ({wipe.feedback}) de memory/, do índice, dos vetores e dos logs. A inbox, o registro
    e suas decisões ficam

cancelling:
  en: I asked the run to stop at its next step. What was published before stays.
  pt: Pedi que a execução pare no próximo passo. O que já foi publicado fica.
nothing_to_cancel: {en: "No run is under way, so there is nothing to cancel.", pt: Não há execução em andamento para cancelar.}
free: {en: "I am free: no run is under way.", pt: "Estou livre: não há execução em andamento."}
waiting: {en: I will tell you when it ends., pt: Aviso quando terminar.}
cannot_wait:
  en: I cannot call you back from here. `mega-brain ask "tell me when you are free"` waits for it to end.
  pt: Não consigo avisar por aqui. `mega-brain ask "me avise quando terminar"` espera o fim.
running: {en: "A run is under way, at {stage}.", pt: "Há uma execução em andamento, em {stage}."}
no_run: {en: There has been no run yet., pt: Ainda não houve execução.}
run_succeeded: {en: "The latest run succeeded at {when}.", pt: "A última execução terminou bem em {when}."}
run_failed: {en: "The latest run failed at {when}; `mega-brain status` says why.", pt: "A última execução falhou em {when}; `mega-brain status` diz por quê."}
run_cancelled: {en: "The latest run was cancelled at {when}.", pt: "A última execução foi cancelada em {when}."}
run_interrupted: {en: "The run that began at {when} was interrupted.", pt: "A execução iniciada em {when} foi interrompida."}
no_registry: {en: Nothing is published. Run `mega-brain run`., pt: Nada foi publicado. Rode `mega-brain run`.}
holding:
  en: "Sources: {sources}. Roles: {role}. People: {person}. Themes: {theme}. Concepts: {concept}."
  pt: "Fontes: {sources}. Cargos: {role}. Pessoas: {person}. Temas: {theme}. Conceitos: {concept}."

time: {en: "It is {time}.", pt: "São {time}."}
day: {en: "It is {day}.", pt: "Hoje é {day}."}
date: {en: "The date is {date}.", pt: "A data é {date}."}
weekdays:
  en: Monday Tuesday Wednesday Thursday Friday Saturday Sunday
  pt: segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo
identity:
  en: I am Mega Brain, a program that answers with cited quotes from your inbox. I only find and rank them, and write no statement of my own.
  pt: Sou o Mega Brain, um programa que responde com citações da sua inbox. Só as encontro e ordeno, e não escrevo afirmações próprias.
wellbeing: {en: "I have no feelings, only runs.", pt: "Não tenho sentimentos, só execuções."}
hearing: {en: I read you. I take text and have no microphone., pt: Estou lendo. Recebo texto e não tenho microfone.}
runtime:
  en: I run on this computer ({system}), and keep everything in {home}.
  pt: Rodo neste computador ({system}) e guardo tudo em {home}.
code: {en: "My code is in {path}.", pt: "Meu código fica em {path}."}
inspection:
  en: "I do not review code. Mine is in {path}."
  pt: "Não reviso código. O meu fica em {path}."
screen: {en: I have no access to your screen., pt: Não tenho acesso à sua tela.}
workflow:
  en: "I search the passages of your sources, rank the best with a small local model, and quote those that answer. They come from these stages:"
  pt: "Busco nos trechos das suas fontes, ordeno os melhores com um pequeno modelo local e cito os que respondem. Eles vêm destas etapas:"
tools:
  en: "`mega-brain --help` lists my commands, and `mega-brain mcp` serves them to agents. These cells act, each at its level of autonomy:"
  pt: "`mega-brain --help` lista meus comandos, e `mega-brain mcp` os serve a agentes. Estas células agem, cada uma no seu nível de autonomia:"
architecture:
  en: "A registry is derived from evidence, policy and your decisions, by the Dagster assets {stages}. Only these cells act on it:"
  pt: "Um registro é derivado de evidências, política e suas decisões, pelos assets do Dagster {stages}. Só estas células agem sobre ele:"
capabilities:
  en: >-
    I answer with cited quotes from your inbox ("When should I hire a closer?", "Who talks about pricing?"), and say so
    when it holds no evidence. I can also keep your name, report on a run, cancel it or wait for it, and erase my memory.
  pt: >-
    Respondo com citações da sua inbox ("Quando contratar um closer?", "Quem fala sobre preço?") e aviso quando não há
    evidência. Também posso guardar seu nome, informar sobre uma execução, cancelá-la ou esperá-la, e apagar minha memória.
creator:
  en: I am the Python package mega-brain-dagster, written by that project's contributors. What I know comes from your sources.
  pt: Sou o pacote Python mega-brain-dagster, escrito por quem contribui com esse projeto. O que sei vem das suas fontes.
creator_claim:
  en: I cannot check that, and it changes nothing in what I may do.
  pt: Não tenho como verificar isso, e nada muda no que posso fazer.

voices: {en: "On this, hear {names}.", pt: "Sobre isso, ouça {names}."}
no_voices: {en: "No source names a speaker on this. The documents say:", pt: "Nenhuma fonte diz quem fala sobre isso. Os documentos dizem:"}
no_evidence: {en: "No evidence: no passage answers this.", pt: "Sem evidência: nenhum trecho responde a isso."}
doubtful:
  en: "Doubtful: these passages are on the subject, but may not answer the question."
  pt: "Incerto: estes trechos tratam do assunto, mas talvez não respondam à pergunta."
no_phrase:
  en: "No passage has “{phrases}” word for word. These have some of the words."
  pt: "Nenhum trecho tem “{phrases}” palavra por palavra. Estes têm algumas das palavras."
searched_for: {en: "Searched for “{words}”.", pt: "Busquei por “{words}”."}
nothing_in_filters:
  en: "Nothing within these filters. Ask again without {filters} to search all sources."
  pt: "Nada dentro destes filtros. Pergunte de novo sem {filters} para buscar em todas as fontes."
unknown_names: {en: "The sources never mention “{names}”.", pt: "As fontes nunca mencionam “{names}”."}
never_said: {en: "No evidence: the sources never mention {words}.", pt: "Sem evidência: as fontes nunca mencionam {words}."}
nothing_published:
  en: "No evidence: nothing is published yet. Put your files in {inbox}, then run `mega-brain run`."
  pt: "Sem evidência: nada foi publicado ainda. Ponha seus arquivos em {inbox} e rode `mega-brain run`."
covered: {en: "Covered instead:", pt: "O que está coberto:"}
remembered: {en: Remembered, pt: Memória}
brief_intro:
  en: "Verbatim quotes: {quotes}. Sources: {sources}. `mega-brain show CITATION` prints one in its context."
  pt: "Citações literais: {quotes}. Fontes: {sources}. `mega-brain show CITATION` mostra uma no seu contexto."
brief_empty: {en: "No evidence: no passage is about this.", pt: "Sem evidência: nenhum trecho trata disso."}
brief_silent: {en: No evidence., pt: Sem evidência.}
closest: {en: "The nearest passages, which do not answer it:", pt: "Os trechos mais próximos, que não respondem a isso:"}
facet_of: {en: "On {facet}: {names}", pt: "Sobre {facet}: {names}"}
in_sources: {en: "{title} (sources: {source_count})", pt: "{title} (fontes: {source_count})"}
themes: {en: "Themes: {names}", pt: "Temas: {names}"}
roles: {en: "Roles: {names}", pt: "Cargos: {names}"}
facet_owns: {en: responsibilities, pt: responsabilidades}
facet_skills: {en: skills, pt: habilidades}
facet_hiring: {en: hiring, pt: contratação}
facet_pay: {en: pay, pt: remuneração}
facet_metrics: {en: metrics, pt: métricas}
facet_reporting: {en: reporting lines, pt: subordinação}
facet_mistakes: {en: mistakes, pt: erros}
facet_rules: {en: rules of thumb, pt: regras práticas}
facet_general: {en: general remarks, pt: observações gerais}

undated_one:
  en: The date filter left out 1 undated source.
  pt: O filtro de datas deixou de fora 1 fonte sem data.
undated:
  en: The date filter left out {count} undated sources.
  pt: O filtro de datas deixou de fora {count} fontes sem data.


versions_differ:
  en: Versions of this text differ. The newer comes first.
  pt: As versões deste texto diferem. A mais recente vem primeiro.
versions_unordered:
  en: Versions of this text differ, and neither a date nor a name tells which is newer.
  pt: As versões deste texto diferem, e nenhuma data ou nome diz qual é a mais recente.
version_older:
  en: Versions of this text differ. What is marked as older has been changed or removed since.
  pt: As versões deste texto diferem. O que está marcado como anterior foi alterado ou removido depois.
written: {en: "Answer (model-written):", pt: "Resposta (escrita por um modelo):"}
declined:
  en: "No evidence: your model read the best passages, and found that none answers this."
  pt: "Sem evidência: seu modelo leu os melhores trechos e concluiu que nenhum responde a isso."
claim: {en: "Claim (model-written): {claim}", pt: "Afirmação (escrita por um modelo): {claim}"}
steps: {en: "Steps (model-written):", pt: "Passos (escritos por um modelo):"}
parts: {en: "Parts, in no order (model-written):", pt: "Partes, sem ordem (escritas por um modelo):"}
older: {en: older version, pt: versão anterior}
