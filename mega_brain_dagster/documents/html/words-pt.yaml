# Each sentence of the reader's and the report's templates, in Portuguese.

# Every page
Skip to the content: Pular para o conteúdo
Sections: Seções
Roles: Cargos
People: Pessoas
Topics: Temas
Sources: Fontes
Review: Revisão
Quick search: Busca rápida
Search: Buscar
Ask or search: Pergunte ou busque
Read in context: Ler no contexto
Cited earlier: Citado antes
"%(n)s quote": "%(n)s citação"
"%(n)s quotes": "%(n)s citações"
"%(n)s source": "%(n)s fonte"
"%(n)s sources": "%(n)s fontes"
"%(n)s mention": "%(n)s menção"
"%(n)s mentions": "%(n)s menções"
"%(n)s insight": "%(n)s insight"
"%(n)s insights": "%(n)s insights"
"%(n)s passage": "%(n)s trecho"
"%(n)s passages": "%(n)s trechos"
"%(n)s word": "%(n)s palavra"
"%(n)s words": "%(n)s palavras"
"%(first)s to %(last)s of %(total)s": "%(first)s a %(last)s de %(total)s"
Previous: Anteriores
Next: Seguintes
Frameworks: Métodos
Every quote is word for word from its source.: Toda citação vem, palavra por palavra, da sua fonte.
Pinned: Fixado
Play from %(time)s: Ouvir de %(time)s
Recording: Gravação
Any topic: Qualquer tema
Clear the filters: Limpar os filtros
Copy: Copiar
Copied: Copiado
Close: Fechar
Filter this list: Filtrar esta lista
None found.: Nada encontrado.
Not found: Não encontrado
That did not work: Não deu certo
Go to the start page: Ir para o início
Private sources are shown. Mind who can see this screen.: As fontes privadas estão à mostra. Veja quem olha esta tela.
"Private sources are left out: `mega-brain read --private` shows them.": "As fontes privadas ficam de fora: `mega-brain read --private` as mostra."
Updating the documents. You can go on.: Atualizando os documentos. Você pode continuar.
A run is under way. You can go on.: Há uma execução em andamento. Você pode continuar.
The decision is saved, and takes effect with the next run.: A decisão está salva e vale a partir da próxima execução.
The last run failed. `mega-brain status` says why.: A última execução falhou. `mega-brain status` diz por quê.
Something has changed since the last run. `mega-brain run` brings this up to date.: Algo mudou desde a última execução. `mega-brain run` atualiza tudo.
All is up to date.: Tudo em dia.
Show the new state: Ver como ficou

# The start page
framework: método
frameworks: métodos
A method, as it was explained.: Um método, tal como foi explicado.
See all: Ver tudo
Latest sources: Fontes mais recentes
New dossiers: Novos dossiês
Dossiers retired: Dossiês retirados
What your source says: O que a sua fonte diz
What your %(n)s sources say: O que as suas %(n)s fontes dizem
Answers are quotes, each with who said it and where.: As respostas são citações, com quem disse e onde.
Try: Experimente
What does the %(role)s own?: Quais são as responsabilidades do %(role)s?
Ready to use: Pronto para usar
role agent: agente de cargo
role agents: agentes de cargo
expert: especialista
experts: especialistas
What a job owns, takes and pays.: O que um cargo faz, exige e paga.
One person, in their own words.: Uma pessoa, nas próprias palavras.
See all %(n)s: Ver os %(n)s
No agent is ready yet: Nenhum agente está pronto ainda
"Add more sources on the same subjects. These come nearest:": "Acrescente fontes sobre os mesmos assuntos. Estes estão mais perto:"
Nothing to read yet: Ainda não há o que ler
Three steps turn your transcripts, handbooks and notes into cited answers.: Em três passos, suas transcrições, manuais e notas viram respostas com citações.
Add sources to the inbox.: Ponha fontes na inbox.
"Or start with a small invented sample:": "Ou comece com uma pequena amostra inventada:"
Have them read.: Mande ler as fontes.
Reload this page, and ask a question.: Recarregue esta página e faça uma pergunta.
Needs attention: Pede atenção
file could not be read: arquivo não pôde ser lido
files could not be read: arquivos não puderam ser lidos
source has a doubtful link: fonte tem um link duvidoso
sources have a doubtful link: fontes têm um link duvidoso
source was read with a warning: fonte foi lida com aviso
sources were read with a warning: fontes foram lidas com aviso
pair of names to review: par de nomes a revisar
pairs of names to review: pares de nomes a revisar
Most recommended: Mais recomendados
found by a model: encontrados por um modelo
Sources with new insights: Fontes com novos insights
adds %(adds)s, confirms %(confirms)s, contradicts %(contradicts)s: acrescenta %(adds)s, confirma %(confirms)s, contradiz %(contradicts)s
Last update: Última atualização
Files added: Arquivos novos
Files changed: Arquivos alterados
Files removed: Arquivos removidos
New role agents: Novos agentes de cargo
Role agents retired: Agentes de cargo retirados
Some sources were removed, changed or made private.: Algumas fontes foram removidas, alteradas ou tornadas privadas.
No file, agent or dossier came or went.: Nenhum arquivo, agente ou dossiê entrou ou saiu.

# Topics, frameworks, people and roles
What the sources cover, and who says the most on it.: O que as fontes cobrem, e quem mais fala de cada assunto.
The methods that the sources explain, and whose they are.: Os métodos que as fontes explicam, e de quem são.
Who has the most to say, and on what.: Quem mais tem a dizer, e sobre o quê.
The jobs that the sources talk about.: Os cargos de que as fontes falam.
"%(topic)s, passages: %(n)s": "%(topic)s, trechos: %(n)s"
comes up in %(sources)s: aparece em %(sources)s
speaks in %(sources)s: fala em %(sources)s
Framework: Método
Named by %(name)s: Batizado por %(name)s
Credited to %(name)s: Atribuído a %(name)s
Explained by %(name)s: Explicado por %(name)s
Explained in %(title)s: Explicado em %(title)s
Sources on it: Fontes sobre o tema
People on it: Quem fala do tema
Sources they speak in: Fontes em que fala
One-page briefing: Resumo de uma página
Not ready yet: Ainda não está pronto
Role: Cargo
Person: Pessoa
Topic: Tema
"Also called:": "Outros nomes:"
Speaks most on: Fala mais de
Leading voices: Principais vozes
Documents: Documentos
Dossier: Dossiê
Agent file: Arquivo do agente
Agent ready: Agente pronto
Dossier ready: Dossiê pronto
No agent yet: Ainda sem agente
No dossier yet: Ainda sem dossiê
It has enough evidence, but no shared document is written.: Há evidência suficiente, mas nenhum documento compartilhado foi escrito.
It may be the same as %(names)s.: Pode ser o mesmo que %(names)s.
"To use it in Claude Code, run this in your project:": "Para usar no Claude Code, rode isto no seu projeto:"
On this page: Nesta página
The agent’s instructions: As instruções do agente
No passage about this can be quoted alone.: Nenhum trecho sobre isto pode ser citado sozinho.
Where it is mentioned most: Onde mais aparece
"The file:": "O arquivo:"

# Sources
Problems and copies: Problemas e cópias
"`mega-brain sources` lists them all.": "`mega-brain sources` lista todas."
Title, speaker or file: Título, pessoa ou arquivo
Folders: Pastas
Outline: Sumário
machine-transcribed: transcrição automática
Every file in the inbox, and what became of it.: Cada arquivo da inbox, e o que foi feito dele.
Could not be read: Não puderam ser lidas
Doubtful links: Links duvidosos
Read with a warning: Lidas com aviso
Copies, counted once: Cópias, contadas uma vez
Read: Lidas
Source: Fonte
Full text: Texto completo
A model has read all of it.: Um modelo leu esta fonte inteira.
A model has read %(share)s of it.: Um modelo leu %(share)s desta fonte.
Watch from %(time)s: Assistir a partir de %(time)s
Open the original: Abrir o original
Choose a time or a line to cite, pin or exclude that passage.: Escolha um tempo ou uma linha para citar, fixar ou excluir o trecho.
Read earlier: Ler o que vem antes
Read on: Continuar lendo
Pin or exclude this passage: Fixar ou excluir este trecho
Where to pin it: Onde fixar
Where it fits best: Onde couber melhor
Pin: Fixar
Exclude: Excluir
A pinned passage leads its section of a document. An excluded one is never quoted again. Both can be undone.: Um trecho fixado abre a sua seção no documento. Um excluído não é mais citado. Os dois podem ser desfeitos.

# Asking
Have your model write the answer: Pedir ao seu modelo que escreva a resposta
Let it read private sources too: Deixar que ele leia também as fontes privadas
Your model is reading…: O seu modelo está lendo…
Written by your model: Escrito pelo seu modelo
Its quotes, citations and figures were checked against the sources.: As citações, as referências e os números foram conferidos com as fontes.
Searched for: Busca feita por
This may not answer your question: Isto talvez não responda à sua pergunta
These passages come near it. Read them before you rely on them.: Estes trechos chegam perto. Leia-os antes de confiar neles.
Nothing within these filters: Nada dentro destes filtros
Ask without the filters: Perguntar sem os filtros
Copy as Markdown: Copiar como Markdown
Download: Baixar
Your question: Sua pergunta
Ask, or type a few words: Pergunte ou busque
Ask: Perguntar
Filter by speaker, folder or date: Filtrar por quem fala, pasta ou data
Speaker: Quem fala
Folder: Pasta
From: De
Until: Até
YYYY-MM-DD: AAAA-MM-DD
Apply: Aplicar
Results: Resultados
Answer: Resposta
Briefing: Resumo
Pages: Páginas
A briefing on “%(topic)s”: Um resumo sobre “%(topic)s”
To set people side by side, give their names under Speaker, with commas between.: Para pôr pessoas lado a lado, dê os nomes em Quem fala, separados por vírgula.
What your sources say: O que as suas fontes dizem
Your sources do not answer this: As suas fontes não respondem a isto
Try other words, or add a source on it to the inbox.: Tente outras palavras, ou ponha na inbox uma fonte sobre o assunto.
"They do cover:": "Elas cobrem:"
More passages: Mais trechos
The nearest passages: Os trechos mais próximos
Show more: Mostrar mais
A remembered note: Uma nota da memória
No longer holds: Não vale mais
"Versions differ: an older one": "As versões diferem: uma anterior"
"Versions differ: the newest": "As versões diferem: a mais recente"
"Versions differ: it is not known which is newer": "As versões diferem: não se sabe qual é a mais recente"

# Deciding
Filter by name: Filtrar por nome
Kind: Tipo
All kinds: Todos os tipos
Excluded: Excluído
Pinned to %(subject)s: Fixado em %(subject)s
The passage is excluded.: O trecho foi excluído.
The passage is pinned.: O trecho foi fixado.
Names that look alike stay apart until you say that they are the same.: Nomes parecidos ficam separados até você dizer que são o mesmo.
To decide: A decidir
Decided: Decidido
The same person?: A mesma pessoa?
The same role?: O mesmo cargo?
The same topic?: O mesmo tema?
The same idea?: A mesma ideia?
The names are %(share)s alike.: Os nomes têm %(share)s de semelhança.
Same, as %(name)s: Sim, como %(name)s
Different: São diferentes
Nothing to review.: Nada a revisar.
Saved.: Salvo.
Undo: Desfazer
Are you sure?: Tem certeza?
Yes, do it: Sim, continuar
Cancel: Cancelar
No decisions yet.: Ainda não há decisões.
Earlier decisions may name private sources. `mega-brain read --private` shows them.: Decisões anteriores podem citar fontes privadas. `mega-brain read --private` as mostra.

# The report
What one source says: O que uma fonte diz
What %(n)s sources say: O que %(n)s fontes dizem
Quotes, each with who said it and where, as of %(date)s.: Citações, com quem disse e onde, reunidas em %(date)s.
A snapshot of %(date)s.: Um retrato de %(date)s.
role: cargo
roles: cargos
Well covered: Com boa cobertura
Touched on: De passagem
Where the quotes come from.: De onde vêm as citações.
This report needs JavaScript.: Este relatório precisa de JavaScript.
Search this report: Buscar neste relatório
Search results: Resultados da busca
Nothing in this report matches.: Nada neste relatório corresponde.
