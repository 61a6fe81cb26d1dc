# @package _global_
# Minutes on real text that installs as a package.
defaults: [rebuilt, _self_]
profile_name: demo
