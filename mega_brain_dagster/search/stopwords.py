"""Words that say nothing of a text's subject. They also tell its language."""

from mega_brain_dagster.foundation.text import fold

_ENGLISH = """
    a about after again also am an and any are aren as at be because been before being both but by can could couldn d
    did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers him his
    how i if in into is isn it its just ll m me my no nor not of on or our ours re s she should shouldn so some such t
    than that the their theirs them then there these they this those to too us ve very was wasn we were weren what when
    where which while who whom why will with would wouldn you your yours
"""
_PORTUGUESE = """
    a à ao aos aquela aquele aquilo as às até com como da das de dela delas dele deles deve devo do dos e é ela elas ele
    eles em entre era essa essas esse esses esta está estão estas este estes eu foi foram há isso isto já lhe mas me meu
    meus minha minhas na não nas né nem no nos nós nossa nossas nosso nossos num numa o onde os ou para pela pelas pelo
    pelos por porque pra quais qual quando que quem são se seja sem ser será seu seus sobre sua suas também te tem têm
    ter um uma umas uns você vocês
"""

ENGLISH = frozenset(_ENGLISH.split())
PORTUGUESE = frozenset([*_PORTUGUESE.split(), *fold(_PORTUGUESE).split()])
