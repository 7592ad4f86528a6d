"""Every change to the panel, a run or an incident."""
