"""How to call the services, and how to read the records of PubMed, Crossref and DataCite."""
