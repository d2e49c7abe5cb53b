"""The words that tell a speaker's label from a lead-in such as "Note:". English and Portuguese, folded."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HONORIFICS = _words("hon mr mrs ms miss dr dra prof professor professora sr sra srta senhor senhora dona sir")

PARTICLES = _words("al bin da das de del della den der di do dos du e el la le van von y")

PLACEHOLDERS = _words(
    """
    announcer attendee audience falante guest host interviewee interviewer man member moderator narrator operator
    participant person presenter speaker spk unidentified unknown voice woman male female chair chairman chairwoman
    apresentador apresentadora convidada convidado desconhecido entrevistada entrevistado entrevistador entrevistadora
    homem locutor locutora moderador moderadora mulher narrador narradora operador operadora orador oradora participante
    pessoa voz interlocutor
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
    activity analogy anecdote challenge checklist cta cue exercise hook insight pause quote scene screen tone visual
    abertura alerta analogia atividade cena chamada desafio encerramento erro exercicio fechamento frase gancho historia
    ideia licao modulo narracao pausa reflexao roteiro tarefa tela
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
    abby adam aditya adriana adriano ahmed aisha alan alberto alessandra alessandro alex alexandre ali alice aline
    alvaro amanda amber amir amit amy ana anderson andre andrea andreia andy angel anita anna antonio arthur artur
    augusto austin beatriz becky ben benedito bernardo beth betty bia bianca bill blake bob brad brandon breno brett
    brian bruce bruna bruno bryan caio caique camila carl carla carlos carmen carol carolina catarina cecilia celso
    cesar chad chen chloe chris cintia clara clarice claudia claudio cleber cole colin connor craig cristiane cristiano
    cristina daiane dan dana daniel daniela danilo dave davi dean debora denise diego diogo dmitri doug douglas dylan
    edson eduarda eduardo elena eli eliane ella emerson emma enzo eric erica erik erin ethan eva evan eve everton
    fabiana fabio fabricio fatima felipe fernanda fernando filipe fiona flavia flavio francisco frank fred frederico
    gabriel gabriela gary geraldo gilberto giovana giovanna gisele gordon graham greg guilherme gustavo hans hassan
    heitor helena heloisa henrique hiroshi holly hugo ian igor inacio ines isabel isabela ivan jack jair jake janaina
    jane jared jason javier jay jeferson jeff jen jenny jeremy jess jesse jill jim joana joao joe joel jon jonas jordan
    jorge jose josh josue juan julia juliana juliano julio justin karen karina karl kate kathy katie keith kelly ken
    kevin kim kleber kurt kyle lara larissa lars laura leah leandro lee leila lena leo leonardo leonor leticia liam lily
    lisa livia liz logan lorena luan luana lucas lucia luciana luciano lucio luis luisa luiz luiza luke lynn manoel
    manuel manuela marcel marcela marcelo marcia marcio marco marcos maria mariana marina mario marta mateus matheus
    matt mauricio mauro max maya mei mia michele michelle miguel mike milton mohamed mohammed molly monica morgan
    muhammad murilo nadia natalia nate neil nick nina noah nora nuno olga olivia omar oscar osvaldo otavio owen pablo
    pam paola paula paulo pedro pete phil pierre priscila priya rafael rafaela rahul raj ralph randy raquel raul ravi
    rebeca reinaldo renan renata renato ricardo rick rita rob roberta roberto robin rodrigo rogerio ron rosa roseli ross
    roy rubens rui ruth ryan sally sam sandra sara scott sean sebastiao sergio seth shane shannon silvia simone sofia
    sonia sophie spencer steve sven talita tania tatiana taylor ted teresa thais thiago tiago tim tina toby todd tom
    tomas tony tracy travis trevor troy tyler valdir valeria vanessa vera vicente vinicius vitor vitoria viviane wagner
    wayne wei wellington wes will yasmin yuki yuri zach zoe
    """
)
"""Added to the formal English names that the `nicknames` package knows."""

PRONOUNS = _words("me you them others eu voce eles elas outros")
"""What a recorder calls the two sides of a call. They are speakers only where they take turns."""
