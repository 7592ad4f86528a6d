"""Double-entry books of non-cash tokens, in whole thousandths."""
