# How Portuguese names a concept. concepts-en.yaml explains the keys.
coining:
  - chamo|chamamos|batizei|batizamos|apelidei|apelidamos de
  - chamo|chamamos isso|isto|aqui|internamente|carinhosamente de
  - a gente chama de
  - a gente chama isso|aqui|internamente de
  - costumo|costumamos chamar de
  - gosto|gostamos de chamar de
  - estamos|estou chamando de
  - dei|damos|demos o nome de
  - cunhei|cunhamos o termo
citing:
  - conceito|método|princípio|modelo|fenômeno|processo chamado|conhecido de|como
  - conceito|método|princípio|fenômeno|framework chamado
  - técnica|metodologia|prática|abordagem|regra|estratégia|teoria chamada|conhecida de|como
  - técnica|metodologia|prática|abordagem|regra|teoria chamada
  - que ele|ela chama de
crediting:
  - chama de
  - chama isso de
  - cunhou o termo
glossing:
  - conceito|noção de|do|da
  - o termo
  - a expressão
  - o|a|os|as chamado|chamada|chamados|chamadas
  - conhecido|conhecida como
doubting: [se]

heads: []
capital_heads: []
leading_heads:
  - método|metodologia|técnica|efeito|matriz|fórmula|regra|princípio
  - método|lei|princípio|regra|teoria|teorema|paradoxo|pirâmide|síndrome|navalha|matriz de|do|da|dos|das
  - o|do|no|nosso framework

figurative_heads: []
figurative_leading_heads:
  - modo|efeito
  - armadilha|mentalidade|síndrome|paradoxo|dilema|viés|falácia|espiral|loop|flywheel|escada|pirâmide de|do|da|dos|das
literal: >-
  alta avião baixa calendário contábil contrário direto escuro financeiro imediato líquido
  mix negativo offline online oposto prático seguro
describing_endings: [ado, al, ar, ido, ivo, vel]

articles: [o, a, os, as, um, uma]
conjunctions: [mas, onde, pois, porque]
fillers: [tipo, assim, nosso, nossa]
links: [de, do, da, dos, das, e, em, por, para, o, a]
stops: >-
  à agora aí ainda ali ao aos apenas aqui as até cada com como da das de dela dele dentro depois do dos e é ela elas ele
  eles em então entre era essa esse esta está estão este eu foi isso isto já lá mais mas mesmo meu minha muito na não nas
  né nem nos nós nossa nosso o onde os ou para pela pelo pois por porque pra qual quando que quem são se seja sem ser seu
  só sobre sua também tem têm um uma vai você
plain: atual básico geral nova novo primeira primeiro principal segunda segundo
jurisdictions: banco brasil estado proteção
software: aplicativo biblioteca classe função servidor
software_heads: [método]
generic_heads: [método, metodologia, modelo, técnica, abordagem]
making: [
  criou, inventou, desenvolveu, cunhou, popularizou, criado, criada, inventado, inventada, desenvolvido, desenvolvida,
  proposto, proposta, popularizado, popularizada,
]
by: [por, pelo, pela]
eponym_heads: []
inner_links: [de, do, da, dos, das]
title_links: [de, do, da, dos, das]
