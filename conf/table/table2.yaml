kind: settings
title: "CAS paper, Table 2: layer sizes and dropout"
columns:
  embedding: {label: Embedding, setting: model.embedding.size}
  hidden: {label: Hidden, setting: model.encoder.hidden}
  dropout: {label: Dropout, setting: model.encoder.dropout}
rows:
  cnn: {label: CNN, overrides: [model=cas_avg, dataset=cnn], paper: [384, 256, 0]}
  cbt_ne: {label: CBT-NE, overrides: [model=cas_avg, dataset=cbt_ne], paper: [384, 384, 0]}
  cbt_cn: {label: CBT-CN, overrides: [model=cas_avg, dataset=cbt_cn], paper: [384, 384, 0]}
  pd: {label: PD and CFT, overrides: [model=cas_avg, dataset=pd], paper: [256, 256, 0.1]}
