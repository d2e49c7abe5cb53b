# How English names a concept. Cues use the notation of the taxonomy's terms.

# A name follows, and the speaker gives it.
coining:
  - i|we call it|this|that|them|these|those
  - i|we just|also|actually|often|sometimes|usually|always|affectionately call it|this|that|them|these|those
  - i|we like to call it|this|that|them|these|those
  - i've|we've been calling it|this|that|them
  - i'm|we're calling it|this|that|them
  - what|something|which i|we call|term
  - what|something|which i|we like to call
  - what i'm|we're calling
  - concept|idea|thing|framework|method|technique|principle|rule|process|practice|approach i|we call
  - concept|idea|thing|framework|method|technique|principle|rule|process|practice|approach that i|we call
  - i|we refer to it|this|that|them as
  - what i|we refer to as
  - i|we coined the term|phrase
# A name follows, which someone else gave.
citing:
  - concept|idea|method|methodology|technique|principle|rule|practice|approach|phenomenon|theory|strategy|philosophy called
  - concept|idea|method|methodology|technique|principle|rule|practice|approach|phenomenon|theory|strategy|philosophy known as
  - framework|exercise|heuristic|formula called
  - mental model called
  - what he|she calls
  - he|she calls it|this|that
  - he|she|they|who coined the term|phrase

# A name follows, and the person who gave it stands before.
crediting:
  - calls it|this|that|them
  - called it|this
  - coined the term|phrase
# A phrase in lower case follows. It is a name if the source brings it in here and then keeps using it.
glossing:
  - this|whole concept|notion|idea of
  - the term|phrase
  - so-called
  - known as
  - something|what's|thing called
  - what is called
# Before a cue, these make it a question or a doubt.
doubting: [can, could, do, if, shall, should, though, whether, would]

# Nouns that end a name whose other words have capitals.
heads: [
  framework, method, methodology, principle, law, effect, paradox, razor, theorem, fallacy, syndrome, dilemma, manifesto,
  doctrine, technique, theory, pyramid, quadrant, flywheel, formula,
]
# These end many everyday phrases too. They need a capital of their own and a second use, or a figure: "the 70/30 rule".
capital_heads: [model, matrix, rule, system, playbook, blueprint, canvas, ladder, curve, loop, triangle]
# These start a name: "Law of Large Numbers".
leading_heads: [law of, rule of, principle of, theory of, paradox of, pyramid of]

# A noun and one of these make a name in lower case, if the source says it again: "the hero trap".
figurative_heads: [
  mode, loop, flywheel, debt, trap, fallacy, paradox, dilemma, mindset, mentality, syndrome, effect, bias, spiral, chasm,
  moat, fatigue, paralysis, creep, treadmill, pyramid,
]
figurative_leading_heads: []
# With these such a head has its literal sense, or is only graded.
literal: >-
  adverse agent airplane bank beta card compact consumer control corporate dark debug default demo desired dev development direct
  edit event expert external failure federal filter financial full-screen game government household huge immediate incognito
  infinite inner intended knock-on light lock low-power main maintenance massive medical mortgage national negative
  normal offline online opposite order outer personal portrait positive potential practical preview private production public
  read-only reader reduce remove render reverse run safe sandbox secondary side significant silent similar sleep sound sovereign
  special strict strong student tax test text tight unintended user view visual voice wrong
# A word with such an ending says what a thing is like, or is a verb.
describing_endings: [able, ate, ed, ful, ible, ive, ly]

articles: [the, a, an]
# These end a name as a comma would.
conjunctions: [because, but, since, where, which]
fillers: [like, just, basically, simply, uh, um, our, my]
# Words in lower case inside a name.
links: [of, the, and, to, for, in, "on", a, an, by, as, at, or, with, vs]
# Words that neither start nor continue a name.
stops: >-
  a about above after again all already also although always am an and another any anything anyway are around as at back
  be because been before being below between both but by can cannot could did do does doing don't down during each either
  else even ever every few for from get gets go goes had has have having he her here hers him his how however i if in
  inside instead internally into is isn't it it's its just kind let like many may maybe me means might more most much must
  my near neither never next no nor not nothing now of off often oh ok okay on once only onto or other our out over own
  per please quite rather really right said same says see several she should since so some something sometimes sort still
  such than that the their them then there these they thing things this those though through to today too under unless
  until up upon us use used uses using versus very via was we well were what whatever when whenever where whether which
  while who whom whose why will with within without would yeah yes yet you your
# A name made only of these says which one is meant, and names nothing.
plain: >-
  additional basic best better big common current day different easy example existing final first following general good
  great important key last main new official old one overall previous quits second simple specific standard third two
# A law of a place or a field is no concept.
jurisdictions: >-
  american australian brazilian british california canadian case civil contract copyright criminal dutch employment
  english eu european federal french german indian international irish labor labour local national patent privacy state
  leave protection tax trademark uk us
# Near these, a framework or a method is a piece of software.
software: >-
  android api apis app apps backend browser class compiler css frontend function functions html http ios java javascript
  database extension graphql rpc
  js libraries library microsoft net node open-source php plugin python rails react ruby runtime sdk server ui web
software_heads: [framework, method, model, system]
# Words for a method of any kind. With or without one, a name is the same.
generic_heads: [framework, method, methodology, model, technique, approach]
# Someone made it. The name of that person stands before, or after "by".
making: [created, coined, invented, defined, developed, devised, popularized, pioneered, formulated, came up with]
by: [by]
# Heads that a person's name alone makes a concept of: "Roe's law".
eponym_heads: [law, principle, rule, paradox, razor, theorem, dilemma, pyramid]
# The links by which a name goes on in running text.
inner_links: [of]
# Those by which a name in capitals goes on: "Stop to Think Twice".
title_links: [of, for, to]
