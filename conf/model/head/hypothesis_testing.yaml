# NSE's loop.
_target_: reproduce.models.baselines.nse.hypothesis_testing
steps: 1
halting: gating
