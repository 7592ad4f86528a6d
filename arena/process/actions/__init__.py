"""The one write path. Pages, the scheduler and scripts all call these functions."""
