cues:
  pointer: click, see below, see above, see here, see the, this link, this page, this document
  hedge: i guess, i don't know, kind of, sort of, maybe
  reference: above, below, this section, as mentioned
  procedure: button, checkbox, dropdown, tab
  mistake: biggest mistake*, common mistake*, a mistake, pitfall*
  rule: rule of thumb, rules of thumb, as a rule, golden rule
  step: first step, next step is, step one, start by
  principle: we believe, i believe, principle, philosophy
  hire: hire, hiring, recruit, recruiting
  pay: salary, salaries, commission*, bonus*, compensation, ote, equity
words:
  determiner: the, a, an, our, your, my, each, every, all
patterns:
  filler: ['(?:(?:and|but|so|yeah|well|now|okay|oh|like|i mean|you know),? )+']
  leaning: ['(?:it|that|this|they|these|those|he|she|which|because|then|otherwise|also|however)\b']
  continuing: ['(?:they|this|it|that)\b']
  subject_lead: ['(?:<filler>)?(?:<determiner> )?']
  figure: ['\d ?%|\$ ?\d']
  explaining: ['"?,? (?:is|means|says|states)\b']
  naming: ['\bcall(?:ed|s)? (?:it |this |that )?(?:the |a )?"?$']
frames:
  - {facet: owns, score: 0.9, subject: true, after: '(?: team)? (?:(?:is|are) responsible for|owns?)'}
  - {facet: owns, score: 0.6, subject: true, after: '(?: team)? (?:handles?|manages?|leads?|runs?|books?)'}
  - {facet: hiring, score: 0.7, needs: [hire], before: '(?:hire|hiring) <determiner> (?:first )?'}
  - {facet: pay, score: 0.8, subject: true, needs: [pay], after: ' (?:earns?|gets?|receives?)'}
  - {facet: reporting, score: 0.9, subject: true, after: ' reports? to (?:<determiner> )?<role>'}
  - {facet: general, score: 0.3, subject: true, after: '(?: team)? (?:is|are|should|must|will|\w+s) '}
