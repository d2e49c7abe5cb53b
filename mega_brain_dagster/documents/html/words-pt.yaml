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
Every quote is word for word from your sources.: Toda citação vem, palavra por palavra, das suas fontes.
Read in context: Ler no contexto
Cited earlier: Citado antes
"%(n)s quote": "%(n)s citação"
"%(n)s quotes": "%(n)s citações"
"%(n)s source": "%(n)s fonte"
"%(n)s sources": "%(n)s fontes"
"%(n)s mention": "%(n)s menção"
"%(n)s mentions": "%(n)s menções"
words: palavras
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
topic: tema
topics: temas
What a job owns, takes and pays.: O que um cargo faz, exige e paga.
One person, in their own words.: Uma pessoa, nas próprias palavras.
The best passages, from every voice.: Os melhores trechos, de todas as vozes.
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
New experts and topics: Novos especialistas e temas
Experts and topics retired: Especialistas e temas retirados
Some sources were removed, changed or made private.: Algumas fontes foram removidas, alteradas ou tornadas privadas.
No file, agent or dossier came or went.: Nenhum arquivo, agente ou dossiê entrou ou saiu.

# Roles, people and topics
The jobs that your sources talk about.: Os cargos de que as suas fontes falam.
Who has the most to say in your sources.: Quem mais tem a dizer nas suas fontes.
What your sources cover, and who says the most on it.: O que as suas fontes cobrem, e quem mais fala de cada assunto.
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
An agent needs more quotes.: Um agente precisa de mais citações.
On this page: Nesta página
The agent’s instructions: As instruções do agente
No passage about this can be quoted alone.: Nenhum trecho sobre isto pode ser citado sozinho.
Where it is mentioned most: Onde mais aparece
"The file:": "O arquivo:"

# Sources
Every file in the inbox, and what became of it.: Cada arquivo da inbox, e o que foi feito dele.
Could not be read: Não puderam ser lidas
Doubtful links: Links duvidosos
Read with a warning: Lidas com aviso
Copies, counted once: Cópias, contadas uma vez
Read: Lidas
Source: Fonte
Insights: Insights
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
Previous pairs: Pares anteriores
Next pairs: Próximos pares
Saved.: Salvo.
Undo: Desfazer
Are you sure?: Tem certeza?
Yes, do it: Sim, continuar
Cancel: Cancelar
No decisions yet.: Ainda não há decisões.
Earlier decisions may name private sources. `mega-brain read --private` shows them.: Decisões anteriores podem citar fontes privadas. `mega-brain read --private` as mostra.

# The report
Search this report: Buscar neste relatório
Search results: Resultados da busca
Nothing in this report matches.: Nada neste relatório corresponde.
These names may be one and the same. Decide on them with `mega-brain read`.: Estes nomes podem ser um só. Decida com `mega-brain read`.
may be: pode ser
This is a snapshot. `mega-brain read` answers questions from the full text.: Isto é um retrato. `mega-brain read` responde a perguntas com o texto completo.
This report needs JavaScript. The same documents are listed in dossiers/index.md.: Este relatório precisa de JavaScript. Os mesmos documentos estão em dossiers/index.md.
