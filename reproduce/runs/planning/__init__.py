"""From overrides to the runs that are left to do, and what they should cost."""
