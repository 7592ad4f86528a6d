"""Whether a skill does its job: held-out tasks, blind juries, and the credit that follows."""
