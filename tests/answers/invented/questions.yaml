# Invented questions on the invented sources in inbox/. No person or company in them is real.
# Each gives words that a right quote holds. They were written once, in other words than the passages, and not adjusted.
answerable:
  At what point is it time to bring on someone to sell?: twenty deals
  Is it a bad idea to just knock money off for a buyer?: ask for nothing back
  How can I tell that we are too cheap?: charging too little
  What is the compensation of a sales development rep?: $48,000
  How do I get more responses to outbound emails?: phone screen
  How many pricing tiers should we offer?: Three plans
  Why do clients leave, and how do we retain them?: first two weeks
  What is the right way to dismiss an employee?: never be a surprise
  When should we begin fundraising?: twelve months
  Is there an alternative to daily standups?: written note
  How long is maternity leave at Orbita?: 14 weeks
  Does Orbita pay for home office furniture?: $600
  What is the deadline for submitting travel expenses?: within 30 days
  How fast must the on-call engineer respond to an alert?: 15 minutes
  What does Lumen do after the service goes down?: postmortem
  How big should a pull request be?: 400 lines
  Em quanto tempo devo retornar o contato de um lead?: cinco minutos
  Quanto ganha um closer?: 8%
  Qual é o melhor momento para pedir indicações?: primeiro resultado
  Como reduzir o cancelamento de clientes?: first two weeks
  How do I handle the objection that it is expensive?: está caro
unanswerable:
  - How long is parental leave at Lumen?
  - What is the salary of an engineering manager?
  - What commission does a closer earn at Tesla?
  - What does Rui Matos say about cold emails?
  - Does Orbita offer dental insurance?
  - How do I register a trademark?
  - Qual é o salário de um gerente de produto?
  - Which database should we use for analytics?
