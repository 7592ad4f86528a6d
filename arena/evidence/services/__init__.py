"""How to call PubMed, Europe PMC, Crossref and DataCite, and how to read their replies."""
