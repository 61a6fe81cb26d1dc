# IAA's: it looks at query and document in turn.
_target_: reproduce.models.baselines.iaa.alternating
steps: 8
dropout: ${model.embedding.dropout}
