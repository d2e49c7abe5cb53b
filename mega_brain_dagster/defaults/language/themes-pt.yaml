# Portuguese terms of the packaged themes. docs/themes.md explains the five lists and the notation.
grammar:
  # The longest ending that a word has, without accents, and what replaces it.
  plural: {"": [s], s: [], ao: [oes], m: [ns], r: [res], z: [zes], l: [is], il: [is]}
  verb:
    ar: [a, am, amos, ou, aram, ando, ado, ada, ados, adas, ava]
    er: [e, em, emos, eu, eram, endo, ido, ida, idos, idas]
    ir: [e, em, imos, iu, iram, indo, ido, ida, idos, idas]
  invariable: [com, por, para, que, uma, sem, mais, entre, como, ser, dar, bom, boa, seu, sua, meu, minha, nosso, nossa, pelo, pela, cada, quanto, time]

01-ESTRUTURA-TIME:
  strong_terms:
    - estrutura organizacional|hierárquica|comercial|matricial|horizontal
    - estrutura|composição|tamanho|organização|divisão de|do|da|dos|das time|times|equipe|papéis|cargos
    - organograma
    - estruturar~|montar~|dividir~|organizar~ o|a|um|uma|seu|sua time|equipe
    - papéis e responsabilidades
    - design|desenho|modelo organizacional
    - cadeia de comando
    - nível hierárquico
    - linha de reporte
    - holacracia|sociocracia
  terms:
    - hierarquia|hierárquico|hierárquica
    - papéis
    - cargos
    - o|um|do|no|seu cargo
    - reportar~ a|ao|para|diretamente
    - reestruturação|reorganização
    - squad
    - quadro de funcionários|pessoal|colaboradores
    - número de funcionários|colaboradores
    - responsabilidades|atribuições
    - subordinado
    - multidisciplinar|multifuncional
    - unidade de negócio
    - autogestão
    - plano de carreira
    - o|um|cada|do|ao|seu|novo papel
  weak_terms:
    - papel|função
    - equipe
    - o|do|no|um|nosso|meu|seu|os|dos time|times
    - time de
    - estrutura
    - departamento|diretoria|área
    - organização|organizacional
    - responsável|responsabilidade
    - autoridade
    - círculo
    - colaborador|funcionário
  exclude:
    - estrutura de capital|dados|custos
    - papel importante|fundamental|relevante

02-PROCESSO-VENDAS:
  strong_terms:
    - processo|ciclo|script|técnica|reunião|call|ligação|argumento|estratégia|metodologia|roteiro|pitch|etapa de venda
    - processo|abordagem|proposta|reunião|negociação comercial
    - fechar~ a|o|uma|um|mais venda|negócio|contrato
    - fechar~ vendas|negócios|contratos
    - fechamento de|da|do venda|negócio|contrato
    - quebrar~|contornar~ objeção
    - quebra|contorno|tratamento de objeção
    - venda consultiva|complexa|cruzada
  terms:
    - vendas
    - objeção
    - vendedor|vendedora
    - negociação
    - força de vendas
    - pós-venda
    - proposta de valor
    - decisor
    - tomador de decisão
    - comprador
    - cliente potencial
    - potencial cliente
  weak_terms:
    - venda
    - vender~
    - fechamento
    - negociar~
    - cliente
    - proposta
    - comercial
    - contrato
    - demonstração
    - oferta
    - convencer~
  against:
    - consentimento|governança
  exclude:
    - venda de|da|do|dos|das carteira|ativo|participação|ação|crédito

03-CONTRATACAO:
  strong_terms:
    - processo seletivo
    - processo de seleção|contratação|recrutamento
    - recrutamento
    - entrevista de emprego|seleção
    - entrevista técnica|comportamental
    - contratar~ pessoas|gente|alguém|vendedores|profissionais|funcionários|colaboradores
    - contratar um|uma|o|a
    - contratação de pessoas|vendedores|profissionais|funcionários|colaboradores|talentos
    - descrição de|da|do vaga|cargo
    - atração|aquisição|banco de talentos
    - novo colaborador|funcionário|contratado
    - período de experiência
    - marca empregadora
  terms:
    - contratar~
    - contratação
    - recrutar~
    - recrutador|recrutadora
    - candidato|candidata|candidatura
    - vaga
    - currículo
    - entrevistador|entrevistar~
    - admissão
    - fit cultural
  weak_terms:
    - entrevista
    - seleção|triagem
    - talento
    - perfil
    - integração
    - treinamento
    - indicação
    - rh
  against:
    - crédito|empréstimo|seguro|financiamento|consignado|carteira

04-COMISSIONAMENTO:
  strong_terms:
    - comissionamento|comissionado
    - remuneração variável|fixa|total
    - plano|política|modelo|estrutura|pacote de remuneração|comissão|bônus|salários|incentivo
    - comissão de|por|sobre venda
    - salário fixo|base|variável
    - faixa|aumento|reajuste|política|piso|tabela|revisão salarial
    - participação nos lucros|resultados
    - plr
    - cargos e salários
  terms:
    - comissão
    - remuneração
    - salário|salarial
    - bônus|bonificação
    - remunerar~
    - dissídio
    - acordo|convenção coletivo|coletiva
    - vale refeição|alimentação|transporte
    - premiação
    - pró-labore
  weak_terms:
    - pagar~
    - ganhar~
    - incentivo
    - benefícios
    - variável|fixo
    - folha de pagamento
    - bater~ a meta
  against:
    - tarifa|acionista|dividendo|depósito|seguros|cartões|corretagem|captação|cdi|selic
    - receita de|com serviços|comissões
    - margem financeira
  exclude:
    - comissão de valores|ética|inquérito
    - remuneração de|do|ao|aos|dos capital|acionista

05-METRICAS:
  strong_terms:
    - métrica
    - indicador de desempenho|performance|resultado|sucesso|qualidade|eficiência
    - indicador-chave
    - taxa de conversão|retenção|cancelamento|churn|abertura|cliques|fechamento|resposta|crescimento
    - custo de|por aquisição|lead|clique
    - ticket|tíquete médio
    - retorno sobre
    - índice de eficiência|satisfação|inadimplência|cobertura|basileia
    - receita recorrente
  terms:
    - indicador
    - conversão
    - medir~|mensurar~
    - medição|mensuração|mensurável
    - roe|roae|roa
    - margem bruta|líquida|financeira|operacional
    - lucro líquido
    - rentabilidade
    - cliente|usuário ativo
    - ponto percentual
    - ano contra ano
  weak_terms:
    - metas
    - a|da|uma meta
    - índice|taxa
    - resultado
    - crescimento
    - receita|faturamento|lucro|margem
    - desempenho
    - percentual|média
    - retenção
    - inadimplência
    - painel
    - trimestre
    - guidance

06-FUNIL-APLICACAO:
  strong_terms:
    - funil
    - geração|qualificação|captação|nutrição|captura de leads|demanda
    - lead qualificado|quente|frio
    - qualificar~|gerar~|captar~|nutrir~ lead
    - qualificar~ o|os|um lead|oportunidade
    - prospecção
    - pipeline de vendas
    - pipeline comercial
    - cliente ideal
    - isca digital
    - página de captura
    - formulário de aplicação
  terms:
    - prospectar~
    - pré-venda|pré-vendedor
    - os|de|dos|novos|mais leads
    - o|do|um|cada lead
    - aquisição|captação de clientes
    - jornada de|do compra|cliente
    - tráfego pago
  weak_terms:
    - qualificar~
    - qualificação
    - oportunidade
    - campanha
    - converter~
    - agendamento
    - anúncio
    - tráfego
  against:
    - banco de dados
  exclude:
    - pipeline de dados|ci|deploy|entrega

07-PRICING:
  strong_terms:
    - precificação|reprecificação
    - precificar~|reprecificar~
    - política|tabela|estratégia|aumento|reajuste|guerra|ancoragem|formação|modelo de preço|desconto
    - aumentar~|subir~|baixar~|reduzir~|definir~ preço
    - aumentar~|subir~|baixar~|reduzir~|definir~ o|os|seu preço
    - quanto cobrar
    - cobrar~ mais|menos|caro
    - dar|dá|damos|dando|oferecer desconto
    - disposição a|para pagar
  terms:
    - preço
    - desconto
    - mensalidade|anuidade
    - monetizar~|monetização
    - valor percebido|cobrado
    - cupom
    - plano gratuito|pago
    - repassar~ o|a|os custo|aumento
  weak_terms:
    - valor
    - cobrar~
    - tarifa
    - caro|barato
    - custo
    - assinatura
    - gratuito|grátis
    - spread
    - repasse|reajuste
    - parcelamento
  exclude:
    - preço da|das ação
    - desconto em folha
    - desconto de duplicatas|recebíveis

08-FERRAMENTAS:
  strong_terms:
    - ferramenta de gestão|vendas|automação|marketing|comunicação|análise|colaboração|produtividade
    - stack tecnológica|tecnológico
    - stack de tecnologia|ferramentas
    - software|sistema de gestão|vendas
    - automação de marketing
  terms:
    - ferramenta
    - planilha
    - rd station
    - discador
  weak_terms:
    - sistema
    - plataforma
    - aplicativo
    - automação|automatizar~
    - integração
    - tecnologia
    - whatsapp

09-GESTAO:
  strong_terms:
    - gestão de|do|da pessoas|equipe|time|times|desempenho|performance
    - estilo|modelo|ritual de gestão|liderança
    - liderar~|gerenciar~|gerir pessoas|equipes|times
    - liderar~|gerenciar~|gerir o|a|um|uma|seu|sua equipe|time
    - avaliação de desempenho
    - dar|dá|dando|receber feedback
    - reunião semanal|diária|individual|tática
    - reunião de equipe|time|alinhamento|acompanhamento|governança
    - microgerenciamento|microgestão
    - bom líder|gestor
  terms:
    - liderança
    - delegar~|delegação
    - liderado
    - gestores|líderes
    - tomada de decisão
    - tomar~ decisões
    - mentoria
    - planejamento estratégico
    - plano de desenvolvimento
    - pdi
    - reuniões
    - gestão de projetos|tempo|conflitos|mudança
    - facilitador|facilitação
  weak_terms:
    - gestão|gerenciamento
    - reunião
    - líder|gestor|gerente|chefe
    - liderar~|gerenciar~
    - decisão
    - prioridade|priorizar~|priorização
    - alinhamento
    - planejamento
    - pauta
    - governança
    - objetivo
    - acompanhamento
  exclude:
    - gestão de|do|da|dos risco|ativo|capital|recurso|patrimônio|fundo|caixa|crédito|custo|carteira
    - sob gestão
    - líder|liderança de|do|no|em mercado

10-CULTURA-GAMIFICACAO:
  strong_terms:
    - gamificação|gamificar~
    - cultura organizacional|corporativa|forte|interna
    - cultura de|da|do
    - nossa cultura
    - nossos valores
    - valores da empresa|organização
    - clima organizacional
    - pesquisa de clima
    - segurança psicológica
    - engajamento|motivação de|do|da|dos time|equipe|colaboradores|funcionários
    - motivar~|engajar~ o|a|os|as time|equipe|colaboradores|pessoas
    - diversidade e inclusão
    - espírito de equipe
  terms:
    - cultura
    - motivação
    - motivar~|desmotivar~
    - pertencimento
    - diversidade
    - celebrar~|comemorar~|celebração
    - ambiente de trabalho
    - bem-estar
    - código de conduta
    - confraternização
    - acolhedor|acolhedora
  weak_terms:
    - reconhecimento
    - engajamento|engajar~
    - valores
    - propósito|missão
    - confiança|transparência|respeito|empatia
    - ranking|prêmio|recompensa|competição
    - inclusão
    - colaboração
    - orgulho
