# Portuguese cues around a name, in lower case without accents. The keys are explained in people_en.yaml.

honorifics: sr sra srta dr dra prof profa doutor doutora dona frei

everyday_given_names: tom marco rosa luz graca gloria vitoria branca aurora

word_count: 150
given_word_count: 700
word_endings: >-
  ção ções são sões mento mentos mente dade dades ismo ista istas ância ência agem ivo iva ivos ivas ável ível ico ica
  icos icas ado ada ados adas ido ida idos idas ndo ário ária ários ório oria dor dores al ais ar er ir ou am em amos
  emos imos cional

# Portuguese capitalises less than English, and gives companies and places an article or "em".
unknown_alone: 5
unknown_last: 5
word_last: 2
verb_endings: ou eu iu ava

before:
  4: >-
    disse diz afirmou afirma declarou explicou explica contou conta comentou perguntou respondeu escreveu confessou
    confessa lembra lembrou acrescentou segundo obrigado obrigada oi ola caro cara prezado prezada querido querida
    bom_dia boa_tarde boa_noite nome_e palavra_ao palavra_a
    amigo amiga colega socio socia fundador fundadora ceo chefe esposa marido mulher filho filha irmao irma pai mae tio
    tia presidente ministro ministra governador governadora prefeito prefeita senador deputado deputada vereador
    secretario secretaria diretor diretora director juiz juiza advogado advogada delegado tecnico treinador jogador
    atacante goleiro zagueiro piloto ator actor atriz actriz cantor cantora escritor escritora poeta pintor cineasta
    realizador jornalista economista empresario empresaria analista candidato candidata lider general rei rainha
    principe princesa vice-presidente primeiro-ministro ex-presidente papa
    senhor senhora professor professora engenheiro engenheira padre coronel capitao
  2: por
  1: de com para que
  -1: o a do da ao pelo pela
  -4: os as dos das aos pelos pelas um uma seu sua nosso nossa ate usando usar via
  -6: >-
    em no na nos nas num numa cidade_de municipio_de estado_de regiao_de concelho_de bairro_de zona_de vila_de
    camara_de capital_de ilha_de festival_de aeroporto_de universidade_de igreja_de empresa marca revista jornal banda
    grupo modelo
after:
  4: >-
    disse diz afirmou afirma declarou explicou explica contou comentou perguntou respondeu escreveu falou mencionou
    acredita acha pensa defende admitiu negou morreu nasceu voce e_eu
  2: quer queria sabe fez teve
  -4: ltda
