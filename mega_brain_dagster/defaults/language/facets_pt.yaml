cues:
  hire: contratar, contrate
words:
  determiner: o, a, os, as, um, uma, nosso, nossa, cada
patterns:
  leaning: ['(?:isso|ele|ela|eles|elas)\b']
frames:
  - {facet: owns, score: 0.6, subject: true, after: ' (?:conduz|cuida|e responsavel)'}
