"""Double-entry books in whole thousandths: of non-cash tokens, dividends and skill credit."""
