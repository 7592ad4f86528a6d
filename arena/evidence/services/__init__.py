"""PubMed, Crossref and DataCite: how to call each, and how to read its replies."""
