# Portuguese terms of the packaged themes. docs/themes.md explains the five lists and the notation.
grammar:
  # The longest ending that a word has, without accents, and what replaces it.
  plural: {"": [s], s: [], ao: [oes], m: [ns], r: [res], z: [zes], l: [is], il: [is]}
  verb:
    ar: [a, am, amos, ou, aram, ando, ado, ada, ados, adas, ava]
    er: [e, em, emos, eu, eram, endo, ido, ida, idos, idas]
    ir: [e, em, imos, iu, iram, indo, ido, ida, idos, idas]
  plural_modifiers: true
  invariable: [
    com, por, para, que, uma, sem, mais, entre, como, ser, dar, bom, boa, seu, sua, meu, minha, nosso, nossa, pelo,
    pela, cada, quanto, time,
  ]

acronyms: [ia]

empty_words: >-
  acho acima algo alguma algumas alguns além ano anos anterior antes aproximadamente após assim através bastante bem
  bilhão bilhões boa bom caso coisa coisas comparação continua dar desde dessa desse desta deste deve dia disso dizer
  dois duas durante enfim enquanto essas esses estamos estar estou falando falar faz fazendo fazer foram forma gente
  gostaria grande hoje longo maior melhor menos meses mesma milhão milhões muita muitas muitos nessa nesse neste nossas
  nossos obrigada obrigado outra outras outro outros parabéns parece parte passado pelas pelos pergunta perguntas pode principais quase verdade
  podem podemos ponto portanto pouco pouquinho próxima próximo qualquer quanto quarto queria questão relação sempre
  sendo será seus sim suas talvez tanto temos tenho ter terceiro teve tinha toda todas todo todos trilhão três tudo tão
  vamos ver vez vezes vocês vou última último últimos

subject_words: com da de do em na no sobre
verb_endings: [am, amos, ando, emos, endo, indo, iu, ou]
vague_words: >-
  apresentação área artigo aula base caminho cliente curso efeito empresa equipe exemplo grupo informação lado linha
  lista momento nível novo número organização página patamar período pessoa prazo projeto relação resultado reunião
  semestre situação termo time tipo total trimestre usuário valor volume
  ação aluno arquivo base campo carteira caso conta critério custo despesa documento estudo etapa exercício fase fonte
  hora índice item maneira minuto módulo objetivo passo pasta plano problema processo produto receita saldo serviço
  tarefa taxa tela tempo texto vida
grading_words: >-
  alta alto baixa baixo bruta bruto certa certo curto diferente específica específico final grande líquida líquido
  maior média médio menor nova novo pequena pequeno própria próprio real total

01-ESTRUTURA-TIME:
  strong_terms: [
    estrutura organizacional|hierárquica|comercial|matricial|horizontal,
    estrutura|composição|tamanho|organização|divisão de|do|da|dos|das time|times|equipe|papéis|cargos, organograma,
    estruturar~|montar~|dividir~|organizar~ o|a|um|uma|seu|sua time|equipe, papéis e responsabilidades,
    design|desenho|modelo organizacional, cadeia de comando, nível hierárquico, linha de reporte, holacracia,
    sociocracia, papéis, hierarquia|hierárquico|hierárquica,
  ]
  terms: [
    cargos, o|um|do|no|seu cargo, reportar~ a|ao|para|diretamente, squad, quadro de funcionários|pessoal|colaboradores,
    número de funcionários|colaboradores, subordinado, multidisciplinar|multifuncional, unidade de negócio, autogestão,
    plano de carreira,
    time|equipe remoto|remota|distribuído|distribuída|autônomo|autônoma|enxuto|enxuta|dedicado|dedicada,
    auto-organização, círculo, nova estrutura|diretoria|área, vice-presidência, responder~ diretamente,
    divisão de tarefas|responsabilidades|trabalho, descentralização|descentralizado|descentralizada,
    terceirizar~|terceirização, cada|novo|desse|deste papel, reestruturação, reorganização, responsabilidades,
    atribuições,
  ]
  weak_terms: [
    equipe, o|do|no|um|nosso|meu|seu|os|dos time|times, time de, estrutura, organização|organizacional,
    responsável|responsabilidade, autoridade, membro, setor, papel, função, departamento, diretoria, área, colaborador,
    funcionário, diretor, coordenador, supervisor, especialista, generalista,
  ]
  exclude: [
    estrutura de capital|dados|custos, papel importante|fundamental|relevante,
  ]

02-PROCESSO-VENDAS:
  strong_terms: [
    processo|ciclo|script|técnica|reunião|call|ligação|argumento|estratégia|metodologia|roteiro|pitch|etapa de venda,
    processo|abordagem|proposta|reunião|negociação comercial, fechamento de|da|do venda|negócio|contrato,
    quebrar~|contornar~ objeção, quebra|contorno|tratamento de objeção, venda consultiva|complexa|cruzada,
    fechar~ a|o|uma|um|mais venda|negócio, fechar~ vendas|negócios, objeção, vendedor|vendedora,
    equipe|time|gerente|diretor|representante|executivo de vendas,
  ]
  terms: [
    vendas, negociação, força de vendas, pós-venda, proposta de valor, decisor, tomador de decisão, comprador,
    cliente potencial, potencial cliente, time|equipe|área|representante comercial, executivo de contas,
    ciclo|jornada|decisão de compra, prova de conceito, dor do cliente, expansão de contas, carteira de clientes,
    abordagem de vendas, orçamento enviado, gatilho mental, fechar~ contrato, fechar~ o|um contrato,
    cada|todo|um|no|do deal,
  ]
  weak_terms: [
    venda, vender~, fechamento, negociar~, cliente, proposta, comercial, contrato, demonstração, oferta, convencer~,
    concorrente|concorrência, dor, compra|comprar~, ligação, urgência, abordagem, persuasão, argumento, conta-chave,
  ]
  against: [
    consentimento, governança,
  ]
  exclude: [
    venda de|da|do|dos|das carteira|ativo|participação|ação|crédito,
  ]

03-CONTRATACAO:
  strong_terms: [
    processo seletivo, processo de seleção|contratação|recrutamento, recrutamento, entrevista de emprego|seleção,
    entrevista técnica|comportamental,
    contratar~ pessoas|gente|alguém|vendedores|profissionais|funcionários|colaboradores,
    contratação de pessoas|vendedores|profissionais|funcionários|colaboradores|talentos, descrição de|da|do vaga|cargo,
    atração|aquisição|banco de talentos, novo colaborador|funcionário|contratado, período de experiência,
    marca empregadora, candidato|candidata|candidatura, vaga, recrutar~,
  ]
  terms: [
    contratar~, contratação, recrutador|recrutadora, currículo, entrevistador|entrevistar~, admissão, fit cultural,
    entrevista, selecionar~ pessoas|candidatos, recém-contratado, integração de novos, carta proposta,
    teste técnico|prático, dinâmica de grupo, retenção|busca de|por talentos, contratar um|uma|o|a, estagiário, trainee,
    demissão, desligamento,
  ]
  weak_terms: [
    talento, perfil, integração, treinamento, indicação, rh, competência, habilidade, experiência, profissional,
    emprego, estágio, seleção, triagem,
  ]
  against: [
    crédito, empréstimo, seguro, financiamento, consignado, carteira,
  ]

04-COMISSIONAMENTO:
  strong_terms: [
    comissionamento|comissionado, remuneração variável|fixa|total,
    plano|política|modelo|estrutura|pacote de remuneração|comissão|bônus|salários|incentivo,
    comissão de|por|sobre venda, salário fixo|base|variável,
    faixa|aumento|reajuste|política|piso|tabela|revisão salarial, participação nos lucros|resultados, plr,
    cargos e salários, pagar~|ganhar~|receber~ comissão,
    despesa|percentual|valor|pagamento|nível|regra|tabela|cálculo de|da|com comissão, sistema de remuneração,
    comissão do|dos|da vendedor|vendedora|representante|time|equipe, remuneração, salário|salarial,
  ]
  terms: [
    comissão, remunerar~, dissídio, acordo|convenção coletivo|coletiva, vale refeição|alimentação|transporte, premiação,
    pró-labore, salário, salarial, bônus, bonificação,
  ]
  weak_terms: [
    pagar~, ganhar~, incentivo, benefícios, folha de pagamento, bater~ a meta, recompensa|recompensar~, aumento,
    promoção, dinheiro, variável, fixo,
  ]
  against: [
    receita de|com serviços|comissões, receita, margem, tarifa, acionista, dividendo, depósito, seguros, cartões,
    corretagem, captação, cdi, selic,
  ]
  exclude: [
    comissão de valores|ética|inquérito, remuneração de|do|ao|aos|dos capital|acionista, comissões e tarifas,
    tarifas e comissões, receita de|com comissões, ganha-ganha,
  ]

05-METRICAS:
  strong_terms: [
    indicador de desempenho|performance|resultado|sucesso|qualidade|eficiência, indicador-chave,
    taxa de conversão|retenção|cancelamento|churn|abertura|cliques|fechamento|resposta|crescimento,
    custo de|por aquisição|lead|clique, ticket|tíquete médio, receita recorrente, métrica,
  ]
  terms: [
    indicador, conversão, retorno sobre o investimento|patrimônio|capital,
    índice de eficiência|satisfação|recorrência|retenção, medição, mensuração|mensurável, roe, roae, roa,
    medir|medimos|medindo, mede|medem, mensurar~,
  ]
  weak_terms: [
    metas, a|da|uma meta, crescimento, desempenho, retenção, painel, margem bruta|líquida|financeira|operacional,
    lucro líquido, rentabilidade, ponto percentual, ano contra ano, cliente|usuário ativo, calcular~, análise,
    relatório, índice, taxa, receita, faturamento, lucro, margem, percentual, média, acompanhar~, monitorar~,
  ]

06-FUNIL-APLICACAO:
  strong_terms: [
    funil, geração|qualificação|captação|nutrição|captura de leads|demanda, lead qualificado|quente|frio,
    qualificar~|gerar~|captar~|nutrir~ lead, qualificar~ o|os|um lead|oportunidade, prospecção, pipeline de vendas,
    pipeline comercial, cliente ideal, isca digital, página de captura, formulário de aplicação,
  ]
  terms: [
    prospectar~, pré-venda|pré-vendedor, os|de|dos|novos|mais leads, o|do|um|cada lead, aquisição|captação de clientes,
    jornada de|do compra|cliente, tráfego pago, oportunidade qualificada, qualificar~ oportunidades,
    mal|bem qualificado|qualificada, etapa do funil, topo|meio|fundo do|de funil,
    cadência de prospecção|contato|e-mails,
  ]
  weak_terms: [
    qualificar~, qualificação, oportunidade, campanha, converter~, agendamento, anúncio, tráfego,
  ]
  against: [
    banco de dados,
  ]
  exclude: [
    pipeline de dados|ci|deploy|entrega, pipeline de produtos|projetos|investimento|lançamentos,
  ]

07-PRICING:
  strong_terms: [
    política|tabela|estratégia|aumento|reajuste|guerra|ancoragem|formação|modelo de preço|desconto,
    aumentar~|subir~|baixar~|reduzir~|definir~ preço, aumentar~|subir~|baixar~|reduzir~|definir~ o|os|seu preço,
    quanto cobrar, cobrar~ mais|menos|caro, dar|dá|damos|dando|oferecer desconto, disposição a|para pagar,
    estratégia|modelo|política de precificação, precificação, reprecificação, desconto,
  ]
  terms: [
    preço, monetizar~|monetização, valor percebido|cobrado, cupom, plano gratuito|pago, repassar~ o|a|os custo|aumento,
    isenção|redução|aumento|reajuste de tarifa|taxa|anuidade, sem anuidade|tarifa, cobrar~ pelo|pela|por, taxa cobrada,
    mensalidade, anuidade, precificar~, reprecificar~,
  ]
  weak_terms: [
    valor, cobrar~, tarifa, custo, assinatura, spread, parcelamento, taxa de juros, competitivo|competitiva, pacote,
    margem, caro, barato, gratuito, grátis, repasse, reajuste,
  ]
  against: [
    selic, passivo, carteira, inadimplência,
  ]
  exclude: [
    preço da|das ação, desconto em folha, desconto de duplicatas|recebíveis,
  ]

08-FERRAMENTAS:
  strong_terms: [
    ferramenta de gestão|vendas|automação|marketing|comunicação|análise|colaboração|produtividade,
    stack tecnológica|tecnológico, stack de tecnologia|ferramentas, software|sistema de gestão|vendas,
    automação de marketing,
  ]
  terms: [
    ferramenta, planilha, rd station, discador,
  ]
  weak_terms: [
    sistema, plataforma, aplicativo, automação|automatizar~, integração, tecnologia, whatsapp,
  ]

09-GESTAO:
  strong_terms: [
    gestão de|do|da pessoas|equipe|time|times|desempenho|performance, liderar~|gerenciar~|gerir pessoas|equipes|times,
    liderar~|gerenciar~|gerir o|a|um|uma|seu|sua equipe|time, avaliação de desempenho, dar|dá|dando|receber feedback,
    reunião semanal|diária|individual|tática, reunião de equipe|time|alinhamento|acompanhamento|governança,
    microgerenciamento|microgestão, bom líder|gestor, estilo|ritual|habilidade|papel|cargo de gestão|liderança,
    liderança, liderado,
  ]
  terms: [
    delegar~|delegação, tomada de decisão, tomar~ decisões, mentoria, planejamento estratégico,
    plano de desenvolvimento, pdi, reuniões, gestão de projetos|tempo|conflitos|mudança, facilitador|facilitação,
    gestor|gestora, líder, liderar~, gestão ágil|remota|horizontal, método|metodologia ágil,
    gerenciamento de projetos|equipes|pessoas, desenvolver~ pessoas|líderes|talentos,
    feedback construtivo|contínuo|regular, definir~ metas|objetivos|prioridades, plano de ação, prestação de contas,
    modelo de gestão, reunião de|do círculo|diretoria|resultados|planejamento, sucessão,
  ]
  weak_terms: [
    reunião, decisão, prioridade|priorizar~|priorização, alinhamento, planejamento, pauta, governança, objetivo,
    acompanhamento, gerenciar~, comportamento, conflito, desempenho, autonomia, comunicação, produtividade, empoderar~,
    gestão, gerenciamento, gerente, chefe,
  ]
  exclude: [
    gestão de|do|da|dos risco|ativo|capital|recurso|patrimônio|fundo|caixa|crédito|custo|carteira, sob gestão,
    líder|liderança de|do|no|em mercado, somos|ser|tornamos|como líder,
    líder|liderança no|em|nesse|neste segmento|crédito|setor, gestão de produto, liderado|liderada por|pelo|pela,
  ]

10-CULTURA-GAMIFICACAO:
  strong_terms: [
    gamificação|gamificar~, cultura organizacional|corporativa|forte|interna, cultura de|da|do, nossa cultura,
    nossos valores, valores da empresa|organização, clima organizacional, pesquisa de clima, segurança psicológica,
    engajamento|motivação de|do|da|dos time|equipe|colaboradores|funcionários,
    motivar~|engajar~ o|a|os|as time|equipe|colaboradores|pessoas, diversidade e inclusão, espírito de equipe,
    cultura ágil|empresarial|digital|colaborativa, transformação|mudança cultural,
    mudar~|fortalecer~|construir|criar~ a|uma cultura, cultura,
  ]
  terms: [
    motivação, pertencimento, diversidade, ambiente de trabalho, bem-estar, código de conduta, confraternização,
    acolhedor|acolhedora, trabalho em equipe, senso de dono|pertencimento|propósito,
    ambiente seguro|inclusivo|saudável|colaborativo|tóxico, reconhecer~ pessoas|colaboradores, qualidade de vida,
    jeito de ser, celebrar|celebramos|celebração, comemorar~, motivar|motivando, desmotivar~,
  ]
  weak_terms: [
    reconhecimento, engajamento|engajar~, valores, inclusão, colaboração, orgulho, ambiente, feliz|felicidade,
    humildade, união, mentalidade, princípio, comportamento, atitude, motivado|motivada, propósito, missão, confiança,
    transparência, respeito, empatia, ranking, prêmio, recompensa, competição, colaborador, funcionário, incentivar~,
    estimular,
  ]

21-RETENTION:
  strong_terms: [
    retenção|fidelização|perda|evasão|reativação de|do|dos cliente|usuário|assinante|aluno|receita,
    taxa|curva|índice|estratégia de retenção|cancelamento|churn|recompra|renovação|evasão,
    reter|retemos|retendo|fidelizar~|perder~|reativar~ cliente|usuário|assinante|aluno,
    reter|retemos|retendo|fidelizar~|perder~|reativar~ o|os|um|seus cliente|usuário|assinante|aluno,
    programa de fidelidade, risco|motivo|pedido de cancelamento|churn, cancelar~ a|o assinatura|plano, fidelização,
  ]
  terms: [
    retenção, fidelizar~, cliente fiel|inativo|recorrente, lealdade, renovação de|do|da contrato|assinatura,
    engajamento de|do|dos cliente|usuário, principalidade, compra recorrente, reengajamento,
  ]
  weak_terms: [
    cancelamento|cancelar~, renovação|renovar~, reter, fidelidade, recorrência, engajamento, assinante, coorte,
    cliente|usuário ativo,
  ]
  against: [
    dividendo, imposto, capital,
  ]
  exclude: [
    retenção de|do|dos talento|lucro|imposto|dados|funcionário|colaborador|pessoas|risco|prêmio, retenção na fonte,
  ]

22-POSITIONING:
  strong_terms: [
    posicionamento de|da|do|no marca|produto|mercado|empresa, posicionamento competitivo|estratégico,
    posicionar~ a|o|sua|seu marca|produto|empresa, proposta de valor, proposta única de valor|venda,
    diferencial competitivo, criar~ uma categoria, criação de categoria, identidade|promessa|narrativa de|da marca,
    diferenciar~ da|dos concorrência|concorrentes, mensagem central|chave,
  ]
  terms: [
    posicionamento, reposicionamento|reposicionar~, diferenciação, público-alvo, mercado-alvo, nicho, slogan,
    cliente ideal, nosso|seu|principal|grande diferencial,
  ]
  weak_terms: [
    diferencial, diferenciar~, posicionar~, marca, narrativa, concorrente|concorrência, categoria, mensagem, segmentação,
  ]
  exclude: [
    diferencial de juros|taxa,
  ]

23-GROWTH:
  strong_terms: [
    estratégia|motor|alavanca|canal|loop|experimento|time|modelo de crescimento|growth, canal de aquisição,
    aquisição de cliente|usuário, crescimento viral, crescimento de|da base, boca a boca, efeito de rede,
    programa de indicação, adquirir~|atrair|conquistar~ clientes|usuários, adquirir~|atrair|conquistar~ novos|mais clientes|usuários,
    escalar~ o|a|um|uma|seu|sua negócio|empresa|startup, ativação de cliente|usuário, primeiros clientes|usuários,
    crescer~ a|nossa base, viralidade,
  ]
  terms: [
    crescimento orgânico|exponencial|acelerado, viralizar~, tração, novos clientes|usuários, custo de aquisição,
    acelerar~ o crescimento, expansão de|da base,
  ]
  weak_terms: [
    crescimento, escalar~, ativação, indicação, orgânico, aquisição, base de clientes|usuários, experimento,
  ]
  against: [
    carteira, trimestre, pib, carreira,
  ]
  exclude: [
    crescimento pessoal|profissional|econômico, crescimento de|da|do carteira|crédito|pib|despesa|margem|lucro,
    mentalidade de crescimento,
  ]

24-FUNDRAISING:
  strong_terms: [
    rodada de investimento|captação|financiamento, rodada seed|anjo|semente, investidor|investimento anjo,
    capital semente, capital de risco, captar~|levantar~ investimento|capital|dinheiro, captação de investimento,
    captar~|levantar~|fechar~ uma|a rodada, mútuo conversível, pitch para investidores, buscar~|atrair investidores,
    receber~ um aporte|investimento, financiamento coletivo,
  ]
  terms: [
    aporte, aceleradora, captação de recursos, fundo de venture, diluição, acordo de sócios|acionistas,
    participação societária,
  ]
  weak_terms: [
    investidor, rodada, captar~|captação, investimento, sócio, fundo,
  ]
  against: [
    depósito, cdb, cdi, trimestre, tesouraria, crédito, basileia, carteira, liquidez, balanço,
  ]
  exclude: [
    relações|relação com investidores, diluição de custo|despesa,
  ]

25-PRODUCT:
  strong_terms: [
    gestão|estratégia|visão|descoberta|desenvolvimento|roadmap|discovery|design de|do produto,
    produto mínimo viável, pesquisa|entrevista|teste com|de usuário, entrevista com cliente, teste de usabilidade,
    priorização de funcionalidades|features|backlog, priorizar~ funcionalidades|features,
    validar~ a|uma|sua ideia|hipótese, conversar~|falar~ com usuários, ouvir~ o|os usuário,
  ]
  terms: [
    gerente|time|equipe|dono|lançamento de|do produto, experiência|jornada|necessidade|história|dor de|do|dos usuário,
    feedback de|do|dos usuário|cliente, protótipo|prototipação|prototipagem, nova funcionalidade,
    construir|criar~|lançar~ um|o produto,
  ]
  weak_terms: [
    produto, funcionalidade, usabilidade, priorização|priorizar~, hipótese, validação, iteração, lançamento,
  ]

26-LEADERSHIP:
  strong_terms: [
    estilo|habilidade|papel|desenvolvimento|modelo|lição de|da liderança, papel|trabalho do|de líder|ceo,
    liderança servidora|situacional|inspiradora|distribuída|compartilhada|humanizada, bom|grande|mau|verdadeiro líder,
    liderar~ pelo exemplo, liderar~ pessoas, liderar~ a|uma empresa|organização|mudança, desenvolver~|formar~ líderes,
    inspirar~ o|a|as time|equipe|pessoas, ser um|uma líder,
  ]
  terms: [
    liderança, liderado, inteligência emocional, autoconhecimento, conversa|decisão difícil, delegar~|delegação,
    construir|gerar~ confiança, visão compartilhada, dar o exemplo,
  ]
  weak_terms: [
    líder, liderar~, visão, confiança, inspirar~, vulnerabilidade, humildade, empatia, coragem, autoridade,
  ]
  against: [
    market share, ranking, trimestre,
  ]
  exclude: [
    líder|liderança de|do|no|em mercado, líder|liderança no|em|nesse|neste segmento|crédito|setor,
    posição de liderança, liderado por|pelo|pela,
  ]

27-STRATEGY:
  strong_terms: [
    estratégia de|do|da negócio|empresa, estratégia competitiva|corporativa|empresarial, estratégia de longo prazo,
    planejamento|plano|pilar|objetivo|direcionamento|pensamento estratégico, decisão|prioridade|escolha|aposta estratégica,
    vantagem competitiva, modelo de negócio, barreira de entrada, oceano azul, mercado endereçável, missão e visão,
  ]
  terms: [
    nossa estratégia, tamanho de|do mercado, novo mercado, pivotar~, visão de longo prazo, economia|ganho de escala,
    cenário|ambiente competitivo, incumbente,
  ]
  weak_terms: [
    estratégia, estratégico|estratégica, concorrente|concorrência, competir~, longo prazo, aposta, disrupção,
    participação de mercado,
  ]

28-MARKETING:
  strong_terms: [
    marketing de conteúdo|produto|influência|afiliados|performance, marketing digital,
    estratégia|campanha|plano|canal|verba|ação|investimento de|em marketing|mídia, tráfego pago|orgânico, mídia paga,
    reconhecimento|construção|fortalecimento de|da marca, assessoria de imprensa, calendário editorial,
    estratégia|produção de conteúdo, geração de demanda, campanha publicitária,
  ]
  terms: [
    publicidade, propaganda, influenciador, público-alvo, página de vendas|captura, anúncio pago,
  ]
  weak_terms: [
    campanha, marca, audiência, anúncio, rede|mídia social, conteúdo, divulgar~, alcance, instagram,
  ]

29-CUSTOMER-SUCCESS:
  strong_terms: [
    sucesso|experiência|satisfação|saúde|voz|onboarding do|dos|de cliente, atendimento|suporte ao|aos|a cliente,
    pesquisa|índice de satisfação, cliente insatisfeito, encantar~ o|os cliente, qualidade de|do|no atendimento,
    chamado|ticket de suporte, plano de sucesso,
  ]
  terms: [
    pós-venda, ouvidoria, central|canal|tempo|equipe|time de atendimento|suporte, relacionamento com o|os cliente,
    cliente satisfeito, jornada do cliente, reclamação, encantamento, suporte técnico,
  ]
  weak_terms: [
    atendimento, suporte, satisfação, adoção, implantação,
  ]

30-FOUNDING:
  strong_terms: [
    abrir~|fundar~|começar~|montar~|criar~ uma|minha|sua empresa|startup, abrir~|começar~|montar~ um|meu|seu negócio,
    próprio negócio, própria empresa, ideia de negócio|startup, escolher~|encontrar~ um|o sócio|cofundador,
    conflito|briga entre sócios|fundadores, largar~|larguei o|meu emprego, empreendedorismo, empreender,
    fundador solo, time fundador,
  ]
  terms: [
    cofundador|cofundadora|co-fundador, meu|minha sócio|sócia, fundei|fundamos, como fundador|fundadora|empreendedor,
    primeiro cliente, projeto paralelo,
  ]
  weak_terms: [
    fundador|fundadora, empreendedor|empreendedora, sócio, fundar~,
  ]

31-CASH:
  strong_terms: [
    fluxo|queima|gestão|reserva|geração|controle de caixa, queimar~ caixa|dinheiro, ponto de equilíbrio,
    planejamento|modelo|controle financeiro, projeção|gestão financeira, dinheiro em|no caixa, meses de caixa,
    corte|redução|controle de custo|despesa|gasto, cortar~|reduzir~ custos|despesas|gastos, ficar~ sem caixa|dinheiro,
  ]
  terms: [
    capital de giro, lucratividade, margem de lucro|contribuição, margem bruta, custo fixo, contas a pagar|receber, dre,
    orçamento anual, lucrativo|lucrativa, estrutura de custos,
  ]
  weak_terms: [
    caixa, lucro, despesa, orçamento, faturamento, dívida, prejuízo, contabilidade,
  ]
  against: [
    carteira, inadimplência, consignado,
  ]

32-AI:
  strong_terms: [
    inteligência artificial, aprendizado de máquina, aprendizado profundo, modelo de linguagem, rede neural, ia generativa,
    agente|ferramenta|modelo|assistente|uso|solução de|da ia, usar~ ia, usar~ a ia, com ia, engenharia de prompt|contexto,
    janela de contexto, treinar~ o|um modelo, dados de treinamento, processamento de linguagem natural, visão computacional,
  ]
  terms: [
    alucinação|alucinar~, prompt de sistema, o|um|esse|seu|meu prompt, banco vetorial, ajuste fino,
  ]
  weak_terms: [
    modelo, agente, automação, inferência,
  ]

33-CAREERS:
  strong_terms: [
    plano|trilha|transição|desenvolvimento|crescimento|progressão|mudança de|na carreira, carreira em y,
    desenvolvimento|crescimento profissional, plano de desenvolvimento individual, ser|fui|foi promovido|promovida,
    mudar~|trocar~ de emprego|carreira, procurar~|buscar~ emprego, pedir~ aumento, pedir~ um aumento, recolocação,
  ]
  terms: [
    sua carreira, mercado de trabalho, pdi, marca pessoal, primeiro|novo emprego, seu currículo, mobilidade interna,
  ]
  weak_terms: [
    carreira, promoção, mentor|mentoria, emprego, habilidade, currículo, profissão,
  ]

34-EXPERIMENTATION:
  strong_terms: [
    teste a/b, teste ab, experimentação, rodar~ experimento, rodar~|fazer um experimento, grupo de controle, grupo controle,
    significância estatística, estatisticamente significativo, testar~|validar~ hipótese, testar~|validar~ a|uma hipótese,
    teste de hipótese,
  ]
  terms: [
    experimentos, tamanho de|da amostra, intervalo de confiança, testar e aprender,
  ]
  weak_terms: [
    experimento, experimentar~, hipótese, teste, variante, amostra,
  ]

35-USER-RESEARCH:
  strong_terms: [
    pesquisa|entrevista|teste com|de usuário, pesquisa|entrevista com cliente, pesquisa qualitativa, pesquisa de mercado|ux,
    teste de usabilidade, conversar~ com clientes|usuários, entrevistar~ clientes|usuários, grupo focal, descoberta de produto,
  ]
  terms: [
    feedback de|do|dos usuário|cliente, ouvir~ o|os cliente|usuário, necessidade de|do|dos usuário, mapa de empatia,
  ]
  weak_terms: [
    pesquisa, pesquisador, questionário, protótipo, qualitativo,
  ]

36-DESIGN:
  strong_terms: [
    design de produto|interface|interação, design visual|gráfico, experiência|interface de|do usuário, sistema de design,
    arquitetura de|da informação, hierarquia visual, design centrado no usuário,
  ]
  terms: [
    usabilidade, tipografia, prototipação|prototipagem, paleta de cores, fluxo de|do usuário, identidade visual,
  ]
  weak_terms: [
    interface, protótipo, tela, acessibilidade,
  ]

37-ENGINEERING:
  strong_terms: [
    engenharia|desenvolvimento|arquitetura|qualidade|teste de software, revisão|qualidade de|do código, dívida técnica,
    débito técnico, integração|entrega contínua, teste unitário|automatizado, teste de integração, código legado,
    programação em par, sistema distribuído,
  ]
  terms: [
    refatorar~|refatoração, base de código, microsserviço, monolito, cobertura de teste, controle de versão, observabilidade,
    escrever~ código|testes, padrão de projeto,
  ]
  weak_terms: [
    engenharia, código, arquitetura, programação,
  ]

38-COMMUNICATION:
  strong_terms: [
    comunicação clara|eficaz|escrita|interna|assíncrona|assertiva, comunicação não violenta, falar~ em público, oratória,
    habilidade|estilo de comunicação, escuta ativa, conversa difícil, linguagem corporal, contar~ histórias,
  ]
  terms: [
    se comunicar~, persuasão, falha|ruído de|na comunicação, contar~ uma história, boa comunicação,
  ]
  weak_terms: [
    comunicação, comunicar~, narrativa, clareza, escuta, plateia,
  ]

39-DECISIONS:
  strong_terms: [
    tomada de decisão, processo decisório, decisão reversível|irreversível|difícil, viés cognitivo, viés de confirmação,
    tomar~ boas|melhores decisões, decisão por consenso|consentimento,
  ]
  terms: [
    tomar~ decisões, custo de oportunidade, prós e contras, boa|má decisão, primeiros princípios,
  ]
  weak_terms: [
    decisão, decidir~, consenso, intuição, incerteza,
  ]

40-PRODUCTIVITY:
  strong_terms: [
    gestão|gerenciamento de|do tempo, produtividade pessoal, trabalho profundo, lista de tarefas, rotina matinal,
    procrastinar~|procrastinação, organizar~ sua|a agenda|rotina, criar~ um hábito, bloco de tempo|foco,
  ]
  terms: [
    mais produtivo|produtiva, multitarefa, estado de fluxo|flow, rotina diária, novo|bom hábito, sua agenda,
  ]
  weak_terms: [
    produtividade, produtivo, hábito, rotina, distração, foco,
  ]

41-WELLBEING:
  strong_terms: [
    saúde mental|emocional, esgotamento mental|profissional|emocional, autocuidado, crise de ansiedade|pânico,
    vida pessoal e profissional, lidar~ com o|a estresse|ansiedade,
  ]
  terms: [
    qualidade de vida, terapia|terapeuta, meditação|meditar~, ansiedade, depressão, sistema nervoso, exaustão,
  ]
  weak_terms: [
    estresse, sono, descanso, emoção, cansaço, sobrecarga,
  ]
  exclude: [
    teste de estresse,
  ]
