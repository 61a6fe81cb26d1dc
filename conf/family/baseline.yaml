# @package _global_
# The readers that the papers only quote. Each one's file has its published settings, and
# docs/readers.md says which are our choice.
model: {family: baseline}
