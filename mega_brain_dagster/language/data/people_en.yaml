# English cues around a name. Each value is a list of lower-case words, separated by spaces.

# What follows one of these is a person, whatever the word.
honorifics: mr mrs ms mister dr prof sir rev capt sgt

# Given names that are everyday words in this language, beyond `ambiguous_given_names` in people.yaml.
everyday_given_names: ""

# A word counted this often in the dictionary is an ordinary word. A given name needs the higher count.
word_count: 300
given_word_count: 2500

# A rarer word of the dictionary is an ordinary word too when it ends like one.
word_endings: >-
  tion tions sion ment ments ness ity ities ing ings ed ly able ible ive ize izes ism ous ful less ance ence ency al ic
  ics ers ors ory ure

# Points for a capitalised word that no list knows, alone and as the second word of a name.
unknown_alone: 2
unknown_last: 3

# Points for an ordinary word that closes a name. Above 0, it may also close a name of three words or more.
word_last: 0

# A word with one of these endings after a name is most likely what the person did.
verb_endings: ed

# Points by the word just before the name, and by the word just after it.
before:
  4: >-
    said says asked asks told tells wrote writes replied explained commented dear hi hey hello thanks thank_you named
    friend buddy colleague coworker cofounder founder ceo cto boss wife husband son daughter brother sister uncle aunt
    cousin father mother dad mom guest author writer teacher coach minister president senator governor mayor secretary
    chairman leader cleric spokesman judge attorney professor director actor actress singer artist poet economist
    philosopher officer commander general king queen prince pope doctor miss captain rabbi sheikh good_morning
    good_afternoon
    regards sincerely cheers name_is i'm
  2: >-
    by ask tell met meet contact call email interviewed hired invited joined talked_to talk_to spoke_to talking_to
    according_to sorry welcome congrats cc ping manager engineer developer owner member executive you yeah well
  1: with from to and
  -2: at into via on using use uses used from_the called like_a install run running
  -4: the a an our your their its my this these those in near each every any
after:
  4: >-
    said says asked asks told tells wrote writes replied explained mentioned talked talks spoke thinks thought believes
    argues argued commented noted added himself herself who whom who's he she he's she's and_i and_his and_her died
    joined founded
  2: his her knows knew wants wanted loves likes gave took came went did had will was
  -4: >-
    api app apps account accounts server servers cluster plugin integration instance dashboard version release code
    library framework repo repository database platform users community ecosystem language developer developers
    project package module file files page channel inc corp university street which itself
