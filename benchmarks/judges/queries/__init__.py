"""How the panel and the runs stand."""
