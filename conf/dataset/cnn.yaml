# CNN news (Hermann et al. 2015).
name: cnn
language: en
lowercase: true
candidates: true
cas: {embedding: 384, hidden: 256, dropout: 0.0}
splits:
  train: {source: cnn, member: cnn/questions/training, questions: 380298}
  valid: {source: cnn, member: cnn/questions/validation, questions: 3924}
  test: {source: cnn, member: cnn/questions/test, questions: 3198}
