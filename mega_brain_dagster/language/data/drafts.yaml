# The words by which `verify` tells whom a draft gives a quote to. All are lower case and without accents, and both
# languages always apply.

# A name just before or after one of these is the speaker's.
saying: >-
  says said say argues argued advises advised warns warned notes noted explains explained recalls recalled adds added
  puts put recommends recommended writes wrote tells told observes observed insists insisted claims claimed states stated
  suggests suggested counters countered admits admitted describes described calls called believes thinks reports reported
  replies replied answers answered cautions stresses points pointed mentions mentioned
  diz disse afirma afirmou explica explicou recomenda recomendou alerta alertou conta contou defende defendeu observa
  observou lembra lembrou acrescenta sugere sugeriu responde respondeu comenta comentou destaca destacou

# So is a name after one of these.
crediting: [according to, per, words of, segundo, conforme, de acordo com, palavras de]

# A name after one of these is spoken to or of.
about: >-
  with to of by on about unlike like than against from for at what whom versus vs host tells told telling asks asked quotes
  quoting cites citing credits echoes echoing contradicts contradicting
  com de por sobre contra ao a cita citando

# Before a colon, a name after one of these is the speaker's all the same: "Advice from Ana: …".
naming: from by of de por

pronouns: he she his her ele ela

months: >-
  january february march april may june july august september october november december
  janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro

# A number after one of these counts the draft's own parts, and is no figure.
counting: step option part phase stage point question rule reason lesson tip passo opcao parte fase etapa ponto pergunta

# A draft may count for itself in these words, unless its passage counts the same thing otherwise.
counts: two three four five six seven eight nine ten dois duas tres quatro cinco seis sete oito nove dez
