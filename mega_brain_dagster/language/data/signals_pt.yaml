# The signals in Portuguese. signals_en.yaml says how a rule is read.

aliases:
  {javis: jarvis, jarves: jarvis, megabrain: mega brain, vc: voce, ce: voce, tu: voce, ta: esta, to: estou, pra: para,
   pro: para o, q: que, oq: o que, pq: por que, hj: hoje, obg: obrigado, brigado: obrigado, brigada: obrigado,
   vlw: valeu, pf: por favor, pfv: por favor, teu: seu, tua: sua, teus: seus, tuas: suas, cade: onde esta, repo: repositorio}

words:
  small: >-
    o a os as um uma uns umas eu me mim meu minha meus minhas voce te seu sua seus suas se e sao sou esta estou estao era
    foi ser tem tenho ter ha pode posso deve devo que qual quais quem quando onde como quanto quanta quantos quantas
    porque de do da dos das em no na nos nas ao aos para por pelo pela com sobre ou mas isso isto esse essa este
    nao nunca ele ela eles elas nosso nossa algum alguma ja num numa
  linking: o a os as um uma de do da dos das em no na para por com sobre ou
  negating: nao nunca ele ela eles elas nosso nossa
  courtesy: por favor gentileza oi ola ei obrigado obrigada jarvis herald mega brain ok entao agora ai afinal sim la bom
  filler: >-
    diga dizer diz fala fale sabe saber mostre explique descreva conte liste informe quero queria gostaria poderia
    preciso consegue hoje aqui ainda mesmo exatamente atualmente momento neste novo novamente
  qualifying: para no na nos nas em se quando com durante depois antes sobre segundo caso
  joining: e mas
  opening: que qual quais quem onde como quando eu meu minha me tenho pode voce o sou
  leading: >-
    voce pode poderia deve eu quero prefiro gostaria que de a partir e mas so apenas lembre saiba se dia boa tarde noite
  alternative: ou
  particles: de da do das dos van von del di
  not_names: depois amanha hoje mais logo assim volta novo errado segredo secreto importante muito
  age_units: ano anos de idade hoje

numbers:
  {dois: 2, tres: 3, quatro: 4, cinco: 5, seis: 6, sete: 7, oito: 8, nove: 9, dez: 10, onze: 11, doze: 12, um: 1,
   treze: 13, catorze: 14, quatorze: 14, quinze: 15, dezesseis: 16, dezessete: 17, dezoito: 18, dezenove: 19, vinte: 20,
   trinta: 30, quarenta: 40, cinquenta: 50, sessenta: 60, setenta: 70, oitenta: 80, noventa: 90}

declarations:
  name: meu nome é, o meu nome é, meu nome completo é, me chamo, chamo-me, mude meu nome para
  maybe_name: sou, sou o, sou a, aqui é, aqui é o, aqui é a
  age: minha idade é, a minha idade é
  age_with_unit: tenho, estou com, fiz, completei, acabei de fazer
  address: >-
    me chame de, me chama de, me chamar de, chame-me de, chama-me de, me trate por, me trate como, me tratar por,
    trate-me por, refira-se a mim como, ser chamado de, ser chamada de, meu apelido é, me chamam de

question_openers: >-
  que, o que, qual, quais, quem, quando, onde, como, quanto, quanta, quantos, quantas, porque, em que, de que, para que,
  para quem, a quem, com que, será que, existe, existem, devo, posso, me diga, diga, me fale, fale, explique, me explique,
  descreva, liste, defina, resuma, compare, me mostre, quero saber, gostaria de saber

lists:
  named: jarvis, mega brain, a execução, última execução, este sistema, este programa, esta ferramenta, minha tela
  addressed: você, te, seu, sua, seus, suas
  everyday: pensa, decide, responde, processo, etapas, pipeline, habilidades, recursos, funções, estrutura
  asking: diga, fale, mostre, explique, descreva, liste, atualmente, exatamente, hoje, atual, ainda, fica
  you: você, te, seu, sua, seus, suas, jarvis, mega brain, o sistema, do sistema, este sistema, esse sistema, este programa, esta ferramenta
  code: código fonte, seu código, o código, no código, base de código, codebase, repositório
  screen: tela, ecrã, meu monitor, o monitor, screenshot, print, área de trabalho
  run: execução, tarefa, job, processamento, pipeline, indexação, rodada, operação
  look: olhe, olhada, veja, ver, vê, vendo, leia, ler, inspecione, analise, revise, examine, verifique, abra, mostre, confira

signals:
  mentions_owner: {scope: anywhere, rules: ["eu, me, mim, meu, minha, meus, minhas, comigo, sou, tenho, estou"]}
  mentions_codebase: {scope: anywhere, rules: ["<code>"], unless: "código de conduta, código de ética"}
  mentions_screen: {scope: anywhere, rules: ["<screen>"]}
  is_greeting:
    as_typed: true
    scope: opening
    rules: ["oi, olá, opa, e aí, salve, bom dia, boa tarde, boa noite, saudações, alô"]
    also: jarvis, mega brain, amigo, pessoal
  expresses_gratitude:
    as_typed: true
    scope: opening
    rules: ["obrigado, obrigada, valeu, agradeço, agradecido, grato, grata, ajudou muito"]
    also: muito, muitíssimo, ok, ótimo, perfeito, legal, eu, te, isso, ajuda, resposta, tudo, demais, jarvis
  claims_creator_identity:
    rules:
      - eu + criei, fiz, construí, programei, desenvolvi, escrevi + <you>
      - sou + criador, criadora, desenvolvedor, desenvolvedora, autor, autora, programador + <you>
    also: fui
    unless: como, por que, quem é
  asks_time:
    rules: ["que horas são, que hora é, as horas, hora certa, hora atual, horário atual, horário agora, a hora agora, tem horas, horas são"]
    unless: quantas, quando
  asks_day:
    rules:
      - dia da semana, que dia é hoje, hoje é que dia, que dia estamos, dia de hoje
      - hoje é + segunda, terça, quarta, quinta, sexta, sábado, domingo
    also: feira
  asks_date:
    rules: ["a data, data de hoje, data atual, que data, dia do mês, que mês, que ano, que dia é hoje"]
    also: estamos
    unless: devo, quando
  asks_status:
    rules:
      - status, seu estado, estado do sistema, sua situação
      - você, algo, alguma coisa, <run> + ocupado, livre, terminou, acabou, em andamento, atualizado
      - está fazendo, algo rodando, que está rodando, alguma coisa rodando
      - <run> + como está, como vai, como foi, como anda, está rodando
    also: <you>, atual, última, tudo
    unless: quando, onde, assim que, pipeline
  asks_cancel:
    as_typed: true
    rules: ["cancele, cancelar, cancela, aborte, abortar, aborta, interrompa, interromper, interrompe, encerre, encerrar, encerra, pare, parar, para tudo"]
    also: <run>, atual, tudo, andamento, fazendo, imediatamente, rodar, processar
    unless: como, por que, quando, quem, onde, qual, devo, posso, se, não, um, uma, o que é, foi, cancelamento de, para o que
  asks_notify_when_free:
    rules: ["avise, avisar, notifique, diga, fale, chame, alerte, espere, aguarde + quando, assim que, até + livre, terminar, acabar, pronto, disponível, concluir, desocupado, finalizar"]
    also: <run>, estiver, ficar
  asks_identity:
    rules:
      - quem é você, que é você, que você é, quem você é, seu nome, você se chama, se apresente, apresente-se, sobre você, que é o mega brain, com quem estou falando, com quem eu falo
      - você é + robô, bot, humano, ia, pessoa, inteligência artificial, assistente
  asks_wellbeing:
    rules: ["como vai, como você está, como está você, como você vai, tudo bem, tudo bom, tudo certo, você está bem, se sente, se sentindo, como tem passado, como estão as coisas, beleza"]
    also: contigo
  asks_hearing_check:
    rules: ["me ouve, me ouvindo, me ouvir, me escuta, me escutando, está ouvindo, está escutando, está aí, alguém aí, na escuta, testando testando"]
    also: bem, conseguindo
  asks_name_recall:
    rules: ["meu nome + qual, sabe, lembra, diga, como, fale", "como me chamo, como eu me chamo, quem sou eu, quem eu sou"]
  asks_age_recall:
    rules: ["quantos anos, que idade + tenho", "minha idade + qual, sabe, lembra, diga"]
  asks_address_preference_recall:
    rules:
      - como, que + você me chama, deve me chamar, vai me chamar, me trata, me tratar, ser chamado, se refere a mim, para me chamar, para você me chamar
      - meu apelido + qual, sabe, lembra
    also: pedi, prefiro, gosto, costuma
  asks_owner_summary:
    rules: ["sobre mim, de mim, a meu respeito + sabe, lembra, tem, guardou, aprendeu, fale, conte, resumo", "meu perfil, me descreva"]
    also: tudo, informações, dados
  asks_runtime_location:
    rules:
      - onde + <you> + roda, rodando, executa, hospedado, mora, instalado, fica
      - máquina, computador, servidor, nuvem, localmente + <you> + roda, rodando, executa, hospedado, está
      - onde você está, onde está você
      - onde + meus dados, seus dados, a inbox, o registro
    also: ficam, guardados, armazenados
  asks_code_location:
    rules: ["<code>, seus arquivos + onde, caminho, pasta, diretório, local"]
    also: fica, guardado, armazenado, salvo, encontro, localizado
  asks_workflow:
    rules:
      - como + <you> + funciona, trabalha, opera, processa, pensa, decide, responde
      - <you> + fluxo, pipeline, etapas, processo, funcionamento
      - como isso funciona, como funciona isso
    also: pergunta, arquivos, internamente, trabalho
  asks_tools:
    rules: ["ferramentas, comandos, integrações + <you>, disponíveis, disponível, liste"]
    also: usa, acesso, oferece, possui, utiliza, disposição
  asks_capabilities:
    rules:
      - capacidades, capaz, habilidades, funcionalidades, recursos, funções, serve + <you>
      - <you> + pode fazer, sabe fazer, consegue fazer
      - que você faz, pode me ajudar, pode ajudar, posso perguntar, posso te perguntar, ajuda
    also: mais, coisas, tipo
    unless: obrigado, valeu, ajudou muito, posso ajudar, podemos ajudar, devo ajudar
  asks_creator_info:
    rules: ["quem + criou, fez, construiu, programou, desenvolveu, escreveu, inventou, criador, autor, desenvolvedor, por trás + <you>"]
    also: feito
    unless: eu, sou
  asks_architecture_info:
    rules:
      - arquitetura, estrutura, componentes, módulos, células, camadas + <you>
      - como + <you> + construído, feito, projetado, estruturado, organizado, implementado
    also: interna, por dentro
  wants_code_inspection:
    rules: ["<look> + <code>, meu código, próprio código"]
    also: dê, dar
    unless: onde, como, quem, devo, quando
  wants_screen_inspection:
    rules: ["<look>, capture, captura, tire, descreva, que tem, que está, que há + <screen>"]
    also: dê, dar, foto, aparecendo, faça
    unless: como, quem, devo, quando
  requests_memory_wipe:
    as_typed: true
    rules:
      - apague, apagar, apaga, limpe, limpar, limpa, zere, zerar, zera, resete, resetar, delete, deletar, esqueça, esquecer, esquece, exclua, excluir, remova, remover, reinicie, reiniciar + memória, sobre mim, de mim, meu perfil, meus dados, minhas informações, meu histórico, você sabe, eu disse, te disse, te contei
      - esqueça tudo, esquece tudo, esquecer tudo, me esqueça
    also: toda, todos, inteira, completamente, pessoais
    unless: como, por que, quando, onde, quem, devo, posso, se, não, nunca
