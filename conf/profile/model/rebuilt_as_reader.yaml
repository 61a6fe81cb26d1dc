# @package _global_
# On CBT validation this reader does better with its paper's loss, over the whole document.
training: {among_candidates: null}
