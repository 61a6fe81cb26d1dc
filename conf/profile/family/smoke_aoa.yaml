# @package _global_
defaults: [rebuilt_aoa]
