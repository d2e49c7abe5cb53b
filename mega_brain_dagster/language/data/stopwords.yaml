# Words that say nothing of a text's subject. They are not searched for, and they tell a text's language.
en: >-
  a about after again also am an and any are aren as at be because been before being both but by can could couldn d
  did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers him his
  how i if in into is isn it its just ll m me my no nor not of on or our ours re s she should shouldn so some such t
  than that the their theirs them then there these they this those to too us ve very was wasn we were weren what when
  where which while who whom why will with would wouldn you your yours
pt: >-
  a à ao aos aquela aquele aquilo as às até com como da das de dela delas dele deles deve devo do dos e é ela elas ele
  eles em entre era essa essas esse esses esta está estão estas este estes eu foi foram há isso isto já lhe mas me meu
  meus minha minhas na não nas né nem no nos nós nossa nossas nosso nossos num numa o onde os ou para pela pelas pelo
  pelos por porque posso pra quais qual quando quanta quantas quanto quantos que quem são se seja sem ser será seu seus
  sobre sua suas também te tem têm ter tinha um uma umas uns você vocês

# English words that the stemmer would take for others: an objective is no objection, and an intern is not internal.
unstemmed: >-
  objective organic universe university generic internal international positive experiment engine custom productive
  production productivity accounting community evening departure important marketing operator principal valuation
