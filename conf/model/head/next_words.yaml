# The language model's softmax over words.
_target_: reproduce.models.baselines.language_model.next_words
words: 30000
others: 50
