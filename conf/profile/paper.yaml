# @package _global_
# The official files and the papers' settings, as dataset/ and model/ give them.
profile_name: paper
