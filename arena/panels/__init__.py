"""Work over many items: assignments, batches of answers, letters and draws."""
