# @package _global_
# McR² with BERT in place of the fusion encoder (section 6.8). The paper gives no settings for it;
# these are BERT's usual ones for fine-tuning.
defaults: [/family: bert, part/relational, _self_]
model: {name: mcr2_bert}
