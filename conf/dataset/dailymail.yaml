# Daily Mail (Hermann et al. 2015). Neither paper uses it; the sizes are CNN's.
defaults: [cnn, _self_]
name: dailymail
splits:
  train: {source: dailymail, member: dailymail/questions/training, questions: null}
  valid: {source: dailymail, member: dailymail/questions/validation, questions: null}
  test: {source: dailymail, member: dailymail/questions/test, questions: null}
