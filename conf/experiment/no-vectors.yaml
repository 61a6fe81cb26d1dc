# @package _global_
# AS or CAS on rebuilt PD, with learned embeddings in place of pretrained vectors.
model:
  embedding: {vectors: {spacy: null}, frozen: false}
dataset: {cas: {embedding: 64}, shortlist: 20000}
training: {learning_rate: 0.005}
