# How Mega Brain works on this machine. Nothing here is policy.
version: 1

inbox:
  follow_links: false # follow links that leave the inbox

execution:
  workers: null # local processes; null means one for each core
  dask_scheduler: null # such as tcp://127.0.0.1:8786; needs the dask extra

documents:
  language: # of the headings: en or pt; by default that of most of the shared text

recall:
  reranker: auto # the model that ranks answers: auto, off, a hub name or a folder
  embedding_model: null # a hub name or a folder; needs the semantic extra

distill:
  task_words: 8000 # the most words of a source in one reading task
  at_once: 3 # how many tasks the delegate works on at a time
  timeout_seconds: 900 # for one try of one task
  model: null # the label that is stored with its insights; null means the delegate's name
  unasked: false # after each run, send the shared sources that are not read yet to the delegate

transcription:
  model: small # a Whisper model such as base, medium or turbo, a hub name or a folder; needs the audio extra

delegate: null # a command as a list of arguments: the prompt goes to its stdin, the answer comes from its stdout
