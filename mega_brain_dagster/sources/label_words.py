"""The words that tell a speaker's label from a lead-in such as "Note:". English and Portuguese, folded."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HONORIFICS = _words("mr mrs ms miss dr dra prof professor professora sr sra srta senhor senhora dona sir")

PARTICLES = _words("al bin da das de del della den der di do dos du e el la le van von y")

PLACEHOLDERS = _words(
    """
    announcer attendee audience falante guest host interviewee interviewer man member moderator narrator operator
    participant person presenter speaker spk unidentified unknown voice woman male female
    apresentador apresentadora convidada convidado desconhecido entrevistada entrevistado entrevistador entrevistadora
    homem locutor locutora moderador moderadora mulher narrador narradora operador operadora orador oradora participante
    pessoa voz
    """
)

LEAD_INS = _words(
    """
    a about abstract after agenda an and answer attendees author background before benefit benefits bonus break but by
    caution cc cons context da data date day dear default disclaimer do duration edit email error example examples faq
    fix for from fyi goal goals hello hi hint how idea if impact important in info input intro issue item jingle key
    length level link links location method metric metrics month music my name nb new next no not note notes objective
    of on or our outcome outro output overview owner page part phase point problem process pros ps purpose q question re
    reason recap remember reminder result results risk risks rule sample scenario scope see source sponsor stage status
    step steps subject summary tags takeaway takeaways task the this time tip tips title tldr to todo topic topics total
    transcript type update url version warning week what when where who why with yes your
    agenda antes as assunto atencao autor aviso como conclusao contexto depois dica dicas etapa exemplo exemplos fase
    fonte hora importante lembrete local meta metas nome nota notas o objetivo objetivos obs observacao onde os p para
    parte participantes passo pauta pergunta por porque prazo problema quando quem r regra resposta resultado resultados
    resumo solucao solution tema titulo um uma
    also as at finally however ok okay please so sorry thank thanks then well agora bem boa bom entao obrigada obrigado
    oi ola sim nao applause crosstalk inaudible laughter laughs silence aplausos inaudivel musica risos
    """
)
"""Never a speaker, however often they open a line."""

TOPICS = _words(
    """
    account accounts action analysis best board brand budget business call calls case cash churn client clients closer
    commission company content core cost costs culture customer customers deal deals demo design director executive
    feedback finance first focus framework funnel growth guide handbook head help inc job lead leads legal lesson ltd
    manager market meeting model offer offers office open pay people performance pipeline plan playbook policy practice
    practices price prices product products program project quick quota rate report revenue review role roles salary
    sales script security service services setter skills slide strategy success support system team teams tool tools
    user users value values weekly work
    banco cliente clientes comercial credito custo custos empresa equipe estrategia financeiro funil gerente mercado
    negocio negocios oferta pessoas plano preco precos processo produto produtos projeto receita salario venda vendas
    """
)
"""No part of a name. A label with one of these is a speaker only where it takes turn after turn."""

TOPIC_ENDINGS = tuple(
    _words("tion tions sion sions ment ments ings ities ility ness ship cao coes oes mento mentos dade")
)

CONVERSATION = _words(
    "i me my we our you your yeah yes thanks eu meu minha nosso nossa gente voce sim obrigado obrigada"
)
"""Words of people who talk to one another."""

GIVEN_NAMES = _words(
    """
    aditya adriana adriano ahmed aisha alan alessandra alessandro alex alexandre ali alice aline amanda amir amit amy
    ana anderson andre andrea andreia andy angel anna antonio arthur artur beatriz ben bernardo beth bia bianca bill bob
    brad breno brian bruna bruno caio camila carl carla carlos carol carolina catarina cecilia chad chen chloe chris
    cintia clara claudia claudio cole craig cristiane cristina dan dana daniel daniela danilo dave davi debora denise
    diego diogo dmitri douglas dylan eduarda eduardo elena eliane ella emma eric erica erik erin ethan eva eve fabiana
    fabio fatima felipe fernanda fernando filipe flavia flavio francisco fred gabriel gabriela gary giovana giovanna
    greg guilherme gustavo hans hassan heitor helena henrique hiroshi hugo ian igor ines isabel isabela ivan jack jake
    janaina jane jason jeff jen jenny jeremy jess jim joana joao joe jon jordan jorge jose josh juan julia juliana
    juliano julio justin karen karina kate katie ken kevin kim kyle lara larissa lars laura leandro lee leila lena leo
    leonardo leticia liam lisa livia liz luana lucas lucia luciana luciano luis luisa luiz luiza luke manoel manuel
    manuela marcela marcelo marcia marcio marco marcos maria mariana marina mario marta mateus matheus matt mauricio max
    maya mei mia michelle miguel mike milton mohamed mohammed monica muhammad murilo nadia natalia neil nick nina noah
    nora nuno olga olivia omar otavio pablo paula paulo pedro pete phil pierre priscila priya rafael rafaela rahul raj
    raquel raul ravi renan renata renato ricardo rick rita rob roberta roberto rodrigo rogerio ron rosa rui ryan sam
    sandra sara scott sean sergio silvia simone sofia sonia sophie steve sven tatiana ted teresa thais thiago tiago tim
    tina todd tom tomas tony travis tyler vanessa vera vinicius vitor vitoria wagner wei will yasmin yuki yuri zach zoe
    """
)
"""Added to the formal English names that the `nicknames` package knows."""
