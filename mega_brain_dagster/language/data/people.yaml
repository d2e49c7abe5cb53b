# What tells a person from another capitalised thing. Each value is a list of lower-case words without accents,
# separated by spaces; "_" joins the words of one entry. Cues in the sentence are in people_en.yaml and people_pt.yaml.

# Given names that are as often a word, a place or a product. Alone, they need a cue.
ambiguous_given_names: >-
  amber angel april art august autumn bill bob brandy brook buck bud buddy candy chance charity chase chip chuck clay
  cliff crystal daisy dawn dean destiny don drew duke dusty earl eve faith fern flora forest foster frank gene ginger
  grace grant guy harmony hazel heath herb holly honey hope hunter iris ivy jade jewel joy june king kit lance lane
  lily mark marine mason max melody mercy miles misty noble norm olive pat patience pearl penny pierce prince ray reed
  rich rob rocky rod rose ruby rusty sage sky skip sterling sue summer sunny victor violet wade ward warren will willow
  may jan al ed mac buster rex bear baker
  ada alexa athena aurora cassandra claude django dora elastic eliza hugo jasmine jenkins julia kafka lua luna maven
  cadence ether forum geo mercedes nova pascal perl sierra siri stella tesla travis watson wiki
  adelaide alberta alexandria austin brooklyn carolina charlotte chelsea cleveland dakota dallas denver eugene
  florence georgia houston india israel jackson jordan lincoln madison milan montana orlando paris phoenix salvador
  savannah sofia sydney victoria virginia washington wellington
  alma amado bela branca clara conceicao cruz dores estrela flor franco gentil gloria graca leao linda luz marco marcos
  maximo mel nascimento norma paz piedade primo rosa santos sol valente vitoria domingos tom ali

# Given names that also open a question or an order: "Will Acme pay?", "Grant Access".
verbs: will may mark grant bill chase skip rob sue

# Given names that the dictionaries count often, though they are nothing else.
plain_given_names: >-
  adam adrian alex ben billy bobby brian charlie chris christian claire curtis dan danny dee emily eric fred hans harry
  henry jack jake james jane jean jimmy joe john johnny jules julian kelly marshall mary michael mike molly moses nick
  oliver oscar rachel roger ryan sally sam sarah sean sebastian simon steve taylor teddy tommy tony tracy vic vince
  vincent vivian caio tomas valeria lia jesus jim tim jacques ming

# Surnames that are also frequent words, beyond those in the name lists.
word_surnames: >-
  bush gates jobs ball bass bean berry bird bishop bond booth branch bridges brooks butler carpenter case church cook
  cross dale day fields fisher fox frost glass gold hall hill house hunt knight lamb land lake love marsh moss park
  parks pike pope porter potter price rice rivers rock sharp snow spring stone strong swift waters weeks wells west
  white wolf wood woods young newton musk trump
  barata barros bastos bispo braga branco brito cabral campos carneiro coelho cordeiro costa cunha dias falcao fontes
  guerra jardim lago leal leite lobo luz machado matos monte mota neves paixao passos pedra pinheiro pinto prado ramos
  reis ribeiro rios rocha sales serra teles torres vale vargas veiga

# Never part of a name.
calendar: >-
  monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat
  january february march july september october november december feb apr aug sep sept oct nov dec
  christmas easter halloween thanksgiving janeiro fevereiro abril maio junho julho agosto setembro outubro novembro
  dezembro natal pascoa carnaval

not_names: >-
  god lord deus internet web ok okay yeah yep yup nope hmm hm um uh ah oh wow gosh gotcha kinda sorta gonna wanna lol
  hi hey oi hello bye ha haha whoa ooh huh cuz dunno gotta ya yo im ive dont thats thx pls plz email online app apps
  blog
  podcast startup startups dev devs ops repo admin config backend frontend onboarding offboarding roadmap workflow
  workflows analytics metadata webinar webcast changelog readme tech async todo faq wifi ebook fintech dashboard
  checklist
  english french german spanish portuguese italian russian chinese japanese korean arabic hindi dutch latin greek
  american americans european europeans african asian british irish jewish jews muslim muslims islam islamic arab arabs
  catholic christians shiite sunni palestinian palestinians israeli iraqi iranian indian indians democrat democrats
  republican republicans nazi nazis

# A run of capitalised words that ends in one of these, or holds one, names a thing.
thing_nouns: >-
  inc corp corporation co company ltd llc llp plc gmbh ag ltda sa cia group holdings partners ventures capital bank
  fund foundation institute university college school academy hospital clinic center centre museum library theater
  theatre hotel inn resort restaurant cafe bar grill pizza salon spa store shop market mall motors airlines air airport
  labs lab systems technologies technology software solutions services consulting associates media studios studio
  records press news times post journal magazine review show podcast radio network club society association council
  street st avenue ave road rd boulevard blvd drive square plaza building tower bridge stadium arena station county
  city valley beach bay island islands river mountain mountains heights springs falls harbor
  award awards prize medal act cup conf conference summit festival
  day talks tech bot cloud api server studio platform framework engine suite pro plus enterprise edition os db
  banco grupo fundacao instituto universidade faculdade escola colegio museu teatro clube editora jornal revista
  seguros investimentos participacoes corretora

# A name after one of these names a thing.
thing_prefixes: >-
  saint st san santa santo sao fort lake mount mt port cape new los las north south east west
  rua avenida av praca largo travessa rodovia estrada bairro vila parque jardim ponte porto rio lagoa serra ilha monte
  banco grupo fundacao instituto universidade faculdade escola colegio museu teatro cinema clube editora hospital
  hotel estadio aeroporto palacio centro casa galeria premio lei plano projeto programa operacao radio tv sala
  hurricane

# Well-known companies and products. A person may still bear one as a surname.
brands: >-
  accenture adidas adobe airbnb airbus alibaba amazon android ansible apache apple asana atlassian audi azure bing
  bitcoin bloomberg boeing calendly canva chevrolet chrome cisco citibank clojure cloudflare coinbase costco coursera
  datadog debian dell deloitte discord disney docker dropbox drupal ebay elixir emacs erlang ethereum etsy excel expedia
  facebook ferrari fiat figma firefox ford forbes forrester gartner git gmail golang google grafana haskell heroku
  hitachi honda huawei hyundai ikea instagram intel java javascript jira kanban kindle kodak kotlin kubernetes lego
  lenovo linux lyft marketo mastercard mazda meta microsoft mozilla nasdaq nestle netflix nginx nike nintendo nissan
  nokia notion nvidia okta oracle outlook pepsi peugeot pinterest pixar porsche postgres prometheus python qualcomm
  quora rails reddit redis renault reuters salesforce samsung scala scrum shopify siemens skype slack snapchat sony
  spotify starbucks stripe substack tableau terraform toyota trello twilio twitter uber ubuntu unix vercel verizon vim
  visa volkswagen volvo walmart wikipedia windows xbox xerox yahoo youtube zapier zendesk zoom
  ambev embraer globo itau nubank petrobras pix santander
  harvard stanford yale princeton berkeley oxford cambridge
  morgan_stanley goldman_sachs merrill_lynch wells_fargo charles_schwab jp_morgan j_p_morgan ernst_young
  andreessen_horowitz kleiner_perkins hewlett_packard lockheed_martin john_deere johns_hopkins carnegie_mellon
  dow_jones fannie_mae freddie_mac eli_lilly harley_davidson mercedes_benz rolls_royce aston_martin alfa_romeo
  louis_vuitton ralph_lauren calvin_klein coca_cola monte_carlo notre_dame

# Places beyond the countries, states and cities of words/.
places: >-
  africa america americas asia europa europe oceania england britain scotland wales holland korea russia iran syria
  vietnam taiwan palestine gaza siberia scandinavia inglaterra escocia holanda coreia
  amsterdam athens auckland baghdad bangalore bangkok barcelona beijing beirut belfast berlin bogota bombay brisbane
  brussels bucharest budapest cairo calgary copenhagen damascus delhi dubai dublin edinburgh frankfurt geneva glasgow
  hamburg havana helsinki hollywood istanbul jakarta jerusalem kabul kiev kyiv lagos lisbon liverpool london madrid
  manchester manhattan manila melbourne montreal moscow mumbai munich nairobi ontario osaka oslo ottawa prague quebec
  rome santiago seoul shanghai stockholm tehran tokyo toronto vancouver vegas venice vienna warsaw zurich
  nova_york nova_iorque hong_kong tel_aviv buenos_aires kuala_lumpur abu_dhabi palo_alto sri_lanka
  acores alentejo algarve amazonia atenas aveiro berlim bruxelas cascais coimbra evora faro funchal genebra lisboa
  londres madri milao moscou moscovo munique pequim roma setubal sintra toquio varsovia veneza viena viseu

# A full stop after one of these does not end the sentence.
abbreviations: mr mrs ms dr dra sr sra srta prof profa rev capt sgt st jr

# A speaker label that holds one of these, and starts with no given name, is a role or a group.
role_nouns: >-
  manager director officer executive engineer developer designer analyst specialist lead head chief rep representative
  recruiter founder ceo cfo cto coo vp team staff support sales marketing speaker participant guest host bot notetaker
  gerente diretor diretora analista vendedor vendedora equipe time suporte vendas participante

# A speaker label that holds one of these says which part the speaker has.
host_labels: >-
  host cohost interviewer moderator apresentador apresentadora entrevistador entrevistadora moderador moderadora
  presenter operator operador operadora mediador mediadora anfitriao anfitria
guest_labels: guest interviewee convidado convidada entrevistado entrevistada

# With these, a speaker gives their own name.
introductions: i'm i_am name_is this_is sou sou_o sou_a nome_e aqui_e chamo

# Words before a question mark that ask nothing. These keep their accents.
tag_questions: right you_know okay ok né tá certo entendeu sabe beleza viu não_é tá_bom

# These ask for an answer with no question mark, and keep their accents too.
requests: >-
  tell_us tell_me_about tell_me_more walk_us walk_me take_us take_me_back talk_about talk_to_us talk_to_me i'm_curious
  i'd_love_to_hear give_us_a help_us_understand help_me_understand
  conta_pra conta_para conte_para me_conta nos_conte conta_um_pouco fala_um_pouco fale_um_pouco explica_pra
  queria_saber queria_entender gostaria_de_saber gostaria_de_entender

# In the first or last turns, these show the speaker's part.
host_greetings: >-
  welcome_to welcome_back my_guest our_guest our_guests today_s_guest joined_by here_with we_re_talking_with
  for_joining_us for_joining_me for_coming_on for_being_here to_have_you for_listening
  bem_vindo bem_vinda bem_vindos bem_vindas nosso_convidado nossa_convidada meu_convidado minha_convidada
  nossos_convidados te_receber receber_voce aceitar_o_convite aceitado_o_convite aceito_o_convite
guest_greetings: >-
  for_having_me for_having_us for_inviting_me for_the_invite for_the_invitation
  pelo_convite agradeco_o_convite agradecer_o_convite por_me_receber por_me_receberem por_me_convidar
