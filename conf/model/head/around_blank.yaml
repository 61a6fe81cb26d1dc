# AttSum-Feat's, with the forecasts that its two further losses need.
_target_: reproduce.models.baselines.attsum_feat.around_blank
repeats: false
order: false
