# The signals in English. Words are compared by their stems, without case or accents.
#
# A rule is groups joined by "+", and holds when a clause has one phrase of each group, in any order, and nothing of
# `unless`. The clause may have no other word than those of the signal's rules and `also`, and the small, courtesy and
# filler words. That is what keeps "what tools do SDRs use?" a question on knowledge.
# With `scope: anywhere` other words do not matter. With `scope: opening` the phrase must open the clause.
# With `as_typed` a rule's first word must stand exactly as it is listed: "cancellation" orders nothing.
#
# Four lists tell a request from a topic. A clause with a phrase of `named` is surely put to the system. One with a word of
# `addressed` is too, unless it has a word of `everyday`, or any other than its rule's and those of `asking`.

aliases:
  {javis: jarvis, jarves: jarvis, jervis: jarvis, megabrain: mega brain, u: you, ur: your, r: are, ya: you,
   pls: please, plz: please, thx: thanks, thanx: thanks, ty: thanks, thankyou: thank you, whats: what is,
   "what's": what is, "who's": who is, "where's": where is, "how's": how is, hows: how is, "it's": it is,
   "that's": that is, "name's": name is, "i'm": i am, im: i am, youre: you are, "can't": can not, cannot: can not,
   "won't": will not, dont: do not, "n't": not, "'re": are, "'ve": have, "'ll": will, "'d": would, todays: today,
   wanna: want to, gonna: going to, repo: repository, yo: "yo", yrs: years}

words:
  small: >-
    a an the this that these those i me my mine myself we us our you your yours yourself it its is are am was were be been
    being do does did done have has had can could will would shall should may might must what which who whom whose when
    where why how of to in on at for from with by about as and or but if so there any some all s not no never up out
    he she his her they them their than into
  linking: a an the of for to in on at from with by about and or up out
  negating: not no never he she his her they them their we our
  courtesy: >-
    please kindly hi hello hey thanks jarvis herald mega brain ok okay well so now just actually anyway oh um again
    yes yeah also then sir btw
  filler: >-
    tell know say give show let explain describe remind list want like need wonder wondering right currently exactly
    really today here still even happen mind got get quick quickly briefly ever moment thank good morning afternoon evening
  qualifying: for in at if when as with during after before regarding on among according
  joining: and but then
  opening: what who where how when which i my call tell can could please you do are is address cancel stop wipe forget
  leading: >-
    you can could may should will would please just i want like prefer to from now on and but by the way for record
    remember that note know let rather simply good morning afternoon evening
  alternative: or aka
  particles: de da do das dos van von der del di la le bin al
  not_names: >-
    back later tomorrow today tonight soon maybe once after before anytime sometime whenever asap wrong missing spelled
    misspelled unknown secret private important irrelevant listed something anything nothing too very hard crazy
  age_units: year years old of age yo today

numbers:
  {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12,
   thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20,
   thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90}

declarations:
  name: >-
    my name is, my full name is, my first name is, my real name is, the name is, name is, i am called, i am named,
    change my name to, set my name to, update my name to
  maybe_name: i am, this is, it is
  age: i am, my age is, i turned, i just turned, i have turned, i have just turned, i am aged, age
  age_with_unit: i have
  address: >-
    call me, address me as, refer to me as, i go by, my nickname is, be called, be addressed as, being called,
    being addressed as, my friends call me, everyone calls me, people call me

question_openers: >-
  what, which, who, whom, whose, when, where, why, how, is, are, am, was, were, do, does, did, can, could, should,
  would, will you, has, have you, have we, have i, tell me, explain, describe, list, define, summarize, compare, find,
  show me, give me, i wonder, i want to know, i would like, i need to, any

lists:
  named: jarvis, herald, mega brain, the run, last run, latest run, this system, this tool, this program, this app, this assistant, my screen
  addressed: you, your, yourself
  everyday: think, decide, answer, handle, process, steps, stages, pipeline, skills, features, design, structure, tech stack
  asking: tell, show, explain, describe, list, currently, right, exactly, today, current, still, yet
  you: you, your, yourself, jarvis, herald, mega brain, this system, the system, this tool, this program, this app, this assistant, this software
  code: codebase, code base, source code, your code, the code, your source, your repository, the repository, your implementation, your modules
  screen: screen, screenshot, my display, the display, my monitor, the monitor, my desktop, my window
  run: run, job, task, pipeline, build, scan, indexing, processing, refresh, operation
  indirect: how, why, when, what, who, where, which, should, if, did, can i, do i, could i
  look: look, inspect, read, review, check, examine, analyze, analyse, open, show, see, view, scan, browse, audit, go through

signals:
  mentions_owner: {scope: anywhere, rules: ["i, me, my, mine, myself"]}
  mentions_codebase: {scope: anywhere, rules: ["<code>"], unless: "code of conduct, code review, code freeze"}
  mentions_screen: {scope: anywhere, rules: ["<screen>"], unless: "screening call, phone screen, screen candidates, i screen, to screen, we screen"}
  is_greeting:
    as_typed: true
    scope: opening
    rules: ["hi, hello, hey, hiya, howdy, yo, greetings, good morning, good afternoon, good evening, good day, morning, evening, nice to meet you"]
    also: oh, well, ok, there, jarvis, mega brain, friend, buddy, everyone
  expresses_gratitude:
    as_typed: true
    scope: opening
    rules: ["thanks, thank you, cheers, appreciate, appreciated, grateful, much obliged, that helped, that was helpful"]
    also: >-
      ok, okay, great, perfect, awesome, nice, cool, oh, many, much, very, so, a lot, a ton, a bunch, a million, i am,
      really, help, that is, was, jarvis, mega brain, answer, everything
  claims_creator_identity:
    rules:
      - i made, i created, i built, i wrote, i programmed, i designed, i developed, i coded, one who, person who, me who, i who + i, me + <you>
      - i am + creator, maker, developer, author, programmer, designer, inventor + <you>
    also: guy
    unless: who is, did i, am i, what, how, why
  asks_time:
    rules:
      - time is it, time it is, the time, current time, time now, time right now, time check, time please, hour is it, late is it, the clock, time do you have, time have you got
    also: local, check
    unless: when, how much, time to, time for, time of, why
  asks_day:
    rules:
      - what day, which day, day of the week, weekday, the day today, day it is, current day
      - is it, is today + monday, tuesday, wednesday, thursday, friday, saturday, sunday, weekend
    also: are we
    unless: should, do i, do we
  asks_date:
    rules: ["the date, today s date, today date, current date, what date, which date, date today, date please, what month, what year, day of the month, what is today"]
    also: are we
    unless: should, do i, do we, why
  asks_status:
    rules:
      - status, progress report, sitrep, up to date
      - are you, you are, anything, <run> + busy, idle, done, finished, ready, free, working on, in progress, under way
      - are you running, anything running, what is running, what are you doing, what is going on, what are you up to
      - <run> + how is, how far, how did, still running, is running, did the last, did the latest
    also: <you>, current, latest, last, report, update, check, going, go, along, yet, everything, succeed, fail, registry, system, something
    unless: when, once, where, be, a status, pipeline status, how are you doing
  asks_cancel:
    as_typed: true
    rules: ["cancel, abort, stop, halt, kill, terminate, interrupt, call off, call it off"]
    also: <run>, current, everything, whatever, doing, working, work, active, ongoing, immediately, never mind
    unless: how, why, when, who, where, which, should, if, did, can i, do i, could i, what is, what does, what happens, not, never stop, never cancel, a, is it, is the, was
  asks_notify_when_free:
    rules: ["let me know, tell me, notify, ping, alert, message, warn, wake me, call me, heads up, wait + when, once, as soon as, until, after + free, done, finish, idle, available, ready, complete, over, ends, not busy, no longer busy"]
    also: <run>, current, become
  asks_identity:
    rules:
      - who are you, what are you, who you are, what you are, your name, introduce yourself, about yourself, describe yourself, identify yourself, you called, what is mega brain, who is jarvis, what is jarvis, what exactly are you, who is this, i call you
      - are you + bot, robot, human, ai, person, chatbot, llm, language model, assistant, a machine
      - who am i, whom am i + talking, speaking, chatting
    also: real, kind, thing
    unless: doing, up to
  asks_wellbeing:
    rules:
      - how are you, how you doing, how have you been, how is it going, how are things, how do you feel, how is your day, what is up, how is life, how is everything, how do you do
      - are you, you doing, you feeling, everything + ok, okay, alright, all right, well, fine, good, happy
    also: holding up
    unless: good at, good for, what are you
  asks_hearing_check:
    rules:
      - hear me, hear this, you listening, are you there, you still there, anyone there, anybody there, anyone home, you read me, you copy, mic check, sound check, is this thing on, are you with me, are you awake, am i audible, coming through, testing testing, are you getting this
    also: able, clearly, loud, clear
  asks_name_recall:
    rules: ["my name + what, know, remember, recall, say, tell, remind, forget", "am i called, who am i, who i am"]
    also: full, first, told, said
    unless: forget my, call me
  asks_age_recall:
    rules: ["how old am i, how old i am, what age am i", "my age + what, know, remember, recall, say, tell, remind"]
    also: told, said
  asks_address_preference_recall:
    rules:
      - how, what + call me, address me, refer to me, be called, be addressed
      - my nickname, my preferred name, my preferred title, form of address + what, know, remember, recall, remind
    also: supposed, ask, told, prefer, usually, going
  asks_owner_summary:
    rules:
      - about me, about myself, on me, of me + know, remember, tell, told, stored, learned, learnt, saved, have, recall, summary, summarize
      - my profile, my details, describe me
    also: everything, anything, information, info, data, facts, so far, keep
    unless: forget, delete, erase
  asks_runtime_location:
    rules:
      - where + <you> + run, hosted, live, located, deployed, executing, based, installed
      - machine, computer, server, host, hardware, cloud, locally, device, operating system + <you> + run, hosted, on, in
      - where are you
      - where + my data, your data, the home, your home, my inbox, the inbox, the registry
    also: stored, kept, keep, store, folder
  asks_code_location:
    rules: ["<code>, your files, your source files + where, path, location, folder, directory"]
    also: stored, kept, keep, live, located, find, saved, disk, installed, hold, contain, sit
  asks_workflow:
    rules:
      - how + <you> + work, operate, function, process, think, decide, answer, handle
      - <you> + workflow, pipeline, stages, steps, process
      - how does this work, how does it work, how it works
    also: question, request, input, files, inbox, walk through, internally, under the hood, follow, take, overview
  asks_tools:
    rules: ["tools, commands, integrations, plugins, utilities, toolset, toolbox + <you>, available, list"]
    also: use, access, offer, support, disposal, kind, call, run, provide
  asks_capabilities:
    rules:
      - capabilities, capable, abilities, features, skills, able to do, good at, good for + <you>
      - what can, what else can, what things can + <you> + do
      - what you can do, what do you do, can you help, you can help, can i ask, help
    also: things, kind, questions, sort, offer
    unless: thanks, thank, that help, that was, i help, i can help
  asks_creator_info:
    rules:
      - who, whom + made, created, built, wrote, programmed, designed, developed, invented, coded, creator, maker, author, developer, behind + <you>
      - your creator, your maker, your author, your developer + about, name
      - where do you come from
    also: company, team
    unless: i am, one who, me who, i who
  asks_architecture_info:
    rules:
      - architecture, internals, components, modules, cells, layers, tech stack, under the hood, made of, built on, built with + <you>
      - how + <you> + built, designed, structured, organized, architected, put together, implemented
      - your design, your structure, system architecture, the architecture
    also: look, internal, overview, walk through, use, main, parts, make up
  wants_code_inspection:
    rules: ["<look> + <code>, your own code, my code, this code"]
    also: take, bugs, errors, over, files
    unless: where, how, why, who, should, when
  wants_screen_inspection:
    rules: ["<look>, capture, grab, take, describe, watch, what is on + <screen>", "screenshot, screen capture, what am i looking at, see what i see"]
    also: picture, shot, showing
    unless: how, why, who, should, when
  requests_memory_wipe:
    as_typed: true
    rules:
      - wipe, erase, clear, reset, delete, purge, forget, remove, flush + memory, about me, on me, my profile, my data, my information, my details, my history, you know, you remember, you have learned, i told you, i have told you, i said
      - forget everything, forget me, forget it all, forget all, forget who i am, factory reset
    also: entire, whole, completely, stored, personal, saved, clean, own, out, what
    unless: how, why, when, where, should, if, did, can i, do i, do you, could i, not, never, what happens, what is, what does
