# @package _global_
# Training questions rebuilt from public text, and schedules that a CPU can afford.
profile_name: rebuilt
training: {schedule: linear, patience: null, lazy_embedding: true}
glove:
  large: &spacy {spacy: en_core_web_lg, size: 300}
  small: *spacy

for_dataset:
  pd:
    # One month of news is little to learn words from, so the readers get frozen pretrained vectors.
    model:
      embedding: {vectors: {spacy: zh_core_web_md}, rescale: 0.25, frozen: true}
    dataset:
      shortlist: null
      cas: {embedding: 300, hidden: 64, dropout: 0.0}
      splits:
        train:
          <<: &corpus
            source: pd1998
            member: 199801.txt
            encoding: gbk
            questions: null
            differs: questions rebuilt from People's Daily, January 1998
          # News repeats a noun within a sentence far more often than stories do.
          build: {recipe: chinese, days: [1, 27], echoes: 0.25}
          expected: {questions: 110000, tokens: 354, longest: 800, words: 53000}
        valid:
          <<: *corpus
          build: {recipe: chinese, days: [28, 29], per_sentence: 2}
        test:
          <<: *corpus
          build: {recipe: chinese, days: [30, 31], per_sentence: 2}
    training: {epochs: 1, learning_rate: 0.003, validations_per_epoch: 2}

  cbt_ne:
    dataset:
      splits:
        train: &books
          source: books
          member: cbt-train-books
          questions: null
          expected: {questions: 140000}
          differs: questions rebuilt from 96 of CBT's 98 training books
          build: &from_books
            recipe: english
            kinds: [NE]
            # Each holds much of an evaluation book.
            exclude:
              - Nathaniel Hawthorne - Twice Told Tales
              - Lewis Carroll - Alice's Adventures Under Ground
            compare_with: [CBTest/data/cbt_valid.txt, CBTest/data/cbt_test.txt]
        all_blanks: &all_blanks
          source: cbt
          member: CBTest/data/cbt_valid.txt
          followed_by: [CBTest/data/cbt_test.txt]
          differs: every blank of the official validation and test books
          build: &usual_words
            recipe: english
            kinds: [NE]
            usage: {source: books, member: cbt-train-books}
    training: &one_epoch
      epochs: 1
      learning_rate: 0.0015
      warmup: 100
      disguise: 0.2
      among_candidates: true
      precision: auto

  cbt_cn:
    dataset:
      splits:
        train:
          <<: *books
          build: {<<: *from_books, kinds: [CN], sample: 120769}  # as many as the official file has
        valid:
          member: CBTest/data/cbt_valid.txt
          questions: null
          differs: questions rebuilt from the official validation books
          build: {<<: *usual_words, kinds: [CN], sample: 2000}
        test:
          member: CBTest/data/cbt_test.txt
          questions: null
          differs: questions rebuilt from the official test books
          build: {<<: *usual_words, kinds: [CN], sample: 2500}
        all_blanks:
          <<: *all_blanks
          build: {<<: *usual_words, kinds: [CN]}
    training: *one_epoch

for_family:
  aoa:  # the same layers as the AS and CAS Readers, so that only the head differs
    model:
      embedding: {size: "${dataset.cas.embedding}", dropout: 0.0, l2: 0.0}
      encoder: {hidden: "${dataset.cas.hidden}", dropout: "${dataset.cas.dropout}"}
  glove:
    dataset: {glove_dropout: 0.1}
    training: {learning_rate: 0.002, disguise: 0.1, among_candidates: true}
  baseline:  # their own sizes, with this profile's schedule, which is made for Adam
    optimizer: adam
  bert:  # frozen. The cached states take about 0.7 MB a question.
    model:
      encoder: {fine_tune: false}
      head: {dropout: 0.5}  # without it, the head learns so few questions by heart
    training:
      learning_rate: 0.003
      questions: 5000
      holdout: 400
      epochs: 15
      validations_per_epoch: 1
      disguise: null
      warmup: null
      among_candidates: null
      micro_batch: null
      precision: null
