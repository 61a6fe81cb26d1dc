# reproduce/config/schema.py describes every key. The dataset's file goes under this one, and the
# profile's over it.
defaults:
  - _self_
  - optimizer: adam
  - model: cas_avg

offline: ${oc.decode:${oc.env:REPRODUCE_OFFLINE,false}}
model:
  embedding: {match_scale: true, fold_case: true}
training: {patience: 2}

# The vectors behind the McR² paper's two variants.
glove:
  large: {source: glove, member: glove.6B.300d.txt, size: 300}
  small: {source: glove, member: glove.6B.100d.txt, size: 100}
