# The parts of a personal name. Each value is a list of lower-case words without accents, separated by spaces.

# Dropped from the front of a name.
honorifics: >-
  mr mrs ms miss mx mister dr doctor prof professor sir dame madam rev reverend rabbi imam sheikh hon
  capt col lt sgt gen sen senator gov governor president
  sr sra srta senhor senhora dra doutor doutora profa professora dona eng engenheiro engenheira
  padre frei pastor pastora general deputado deputada senador senadora presidente delegado delegada coronel capitao
  sargento

# Dropped from the end of a name.
credentials: phd md mba msc bsc cpa cfa pmp esq dds obe mbe

# Written in lower case inside a name.
particles: da das de del della der den di do dos du e la le van von ter ten bin ibn al el zu

# Each generation, with the ways to write it.
suffixes:
  junior: jr junior filho
  senior: sr senior
  second: ii
  third: iii neto netto
  fourth: iv bisneto
  nephew: sobrinho

# Spellings of one sound, applied in this order. Names that then agree are variants: Luiz and Luis, Sara and Sarah.
spellings:
  - [ph, f]
  - [th, t]
  - [ck, k]
  - [ch, k]
  - [c, k]
  - [y, i]
  - [z, s]
  - [w, v]
  - [ou, u]
  - [oe, ue]
  - [h, ""]

# A speaker label made only of these words, numbers and single letters names nobody.
placeholders: >-
  speaker speakers spk spkr unknown unidentified unnamed anonymous inaudible crosstalk voice voices voiceover
  host cohost co guest guests interviewer interviewee moderator narrator announcer presenter panelist facilitator
  operator caller participant participants attendee audience member all everyone both others other group crowd
  man woman male female person people student teacher customer client prospect agent user assistant system bot human
  me you them question answer break intro outro music ad ads advertisement sponsor clip recording video audio
  translator interpreter representative company corporate conference room call channel mic microphone the a of and
  one two three four five six seven eight nine ten first second third none null na
  falante orador oradora locutor locutora interlocutor interlocutora palestrante desconhecido desconhecida nao
  identificado identificada anonimo voz apresentador apresentadora anfitriao anfitria convidado convidada
  entrevistador entrevistadora entrevistado entrevistada moderador moderadora mediador mediadora narrador narradora
  operador operadora participante plateia publico todos homem mulher pessoa aluno aluna cliente atendente usuario
  pergunta resposta intervalo vinheta musica tradutor tradutora interprete um dois tres

# Short forms that the nicknames package, which is English, lacks.
nicknames:
  alejandro: alex ale
  alexandre: alex xande xandao
  antonio: toninho tonho toni tom
  aparecida: cida
  beatriz: bia
  carlos: carlinhos carlao caca
  eduardo: edu dudu duda
  fernanda: nanda
  fernando: nando
  francisco: chico chiquinho paco pancho
  guillermo: memo
  gustavo: guga guto
  joao: joaozinho
  joaquim: quim quincas
  jose: ze zeca zezinho pepe
  luiz: luizinho luizao
  manuel: mane neco manolo
  manoel: mane neco
  paulo: paulinho paulao
  pedro: pedrinho
  roberto: beto betinho
  alberto: beto
  sebastiao: tiao
  aleksandr: sasha
  dmitry: dima
  mikhail: misha

# Surnames so frequent that a given name and one of them do not single out a person.
common_surnames: >-
  smith johnson williams brown jones miller davis wilson anderson thomas taylor moore jackson martin thompson white
  harris clark clarke lewis robinson walker young allen king wright scott hill green adams nelson baker hall campbell
  mitchell carter roberts phillips evans turner parker edwards collins stewart morris murphy cook rogers morgan cooper
  peterson bailey reed kelly howard cox ward richardson watson brooks wood james bennett gray hughes price myers long
  foster ross powell jenkins perry russell sullivan bell davies ryan walsh
  garcia rodriguez martinez hernandez lopez gonzalez perez sanchez ramirez torres flores rivera gomez diaz cruz reyes
  morales ortiz gutierrez fernandez ruiz alvarez jimenez
  silva santos oliveira souza sousa rodrigues ferreira alves pereira lima gomes costa ribeiro martins carvalho almeida
  lopes soares fernandes vieira barbosa rocha dias nascimento andrade moreira nunes marques machado mendes freitas
  cardoso ramos goncalves santana teixeira araujo melo castro campos pinto cavalcanti batista moraes monteiro
  wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo zheng liang xie song tang han
  feng deng cao peng zeng xiao tian dong yuan pan yu cai jiang lu wei shen chan wong cheung lau ng ho chang cheng
  kim lee park choi jung kang cho yoon nguyen tran le pham hoang
  singh kumar sharma patel shah gupta das reddy rao jain mehta joshi agarwal khan ali ahmed hussain hassan
  sato suzuki takahashi tanaka watanabe ito yamamoto nakamura kobayashi kato
  muller mueller schneider fischer meyer rossi russo ivanov smirnov kowalski nowak novak cohen levy yilmaz

# Given names that the packages lack, or hold only in other scripts.
given_names: >-
  aakash aarav aarti abhay abhijit abhinav abhishek aditi aditya ajay akash akhil akshay alok aman amit amita amol
  anand ananya aniket anil anirudh anish anjali ankit ankita ankur anoop anuj anup anupam anusha aparna aravind archana
  arjun arun aruna arvind ashish ashok ashwin atul avinash balaji bharat bhavya chetan deepa deepak deepika deepti
  devendra dhruv dinesh divya ganesh gaurav gautam girish gopal hari harish harsha hemant ishaan jaya jayant karan
  karthik kartik kavita kiran krishna kunal lakshmi madhav madhu mahesh manish manoj mayank meera mihir mohan mohit
  mukesh nandini narendra naveen navin neeraj neha nikhil nisha nishant nitin pallavi pankaj parag pooja prabhu pradeep
  prakash pranav prasad prashant prateek praveen preeti priyanka puneet radhika raghav rahul raj raja rajat rajeev
  rajesh rajiv rakesh ramesh rashmi ravi rishi ritu rohan rohit sahil sameer sandeep sanjay sanjeev santosh
  satish satya saurabh shashank shilpa shiv shivani shreya shruti shubham shweta siddharth smita sneha sridhar srinivas
  sriram sudhir sumit sundar sunil sunita suresh swati tanvi tarun tejas tushar uday vaibhav varun venkat vijay vikas
  vikram vinay vineet vinod vipul vishal vivek yash yogesh
  abdullah adnan ahmad aisha amir amira ayman aziz bilal faisal farah farid fatima habib hamid hamza hasan hassan
  hussein ibrahim imran ismail jamal karim khaled khalid layla mahmoud majid mariam mehdi mohamed mohammad muhammad
  mustafa nabil nasser omar osama rami rashid reza saad saeed salman samir tariq usman walid yasser yusuf zainab
  aleksandr aleksei alexei alexey anastasia anatoly andrei andrey artem dmitri dmitriy dmitry ekaterina evgeny fyodor
  grigory igor ilya kirill konstantin leonid maxim mikhail nikita nikolai oleg oleksandr pavel ruslan sasha sergei
  stanislav svetlana vadim valery vasily vitaly vladimir volodymyr yevgeny yulia yuri
  akira daisuke haruki hideo hiroshi hiroyuki ichiro kazuo kenji koji makoto masahiro naoki osamu satoshi shigeru
  shinji takashi takeshi taro yoshi yusuke
  hao hui jian jiang jie jing lei qiang tao wei xiao xiaoming xin yan ying yong zhen jiho jisoo minho minjun
  abebe adaeze adebayo amara ayodele babatunde chidi chinedu chioma emeka femi kofi kwame ngozi nnamdi olumide sipho
  temitope thabo tunde
  amichai avi eitan eyal gilad guy itai lior moshe noam ofer omer oren shai shlomo tomer uri yaron yoav yossi yuval
  aoife brayden cian eoin jaden kaitlyn niamh padraig saoirse siobhan
