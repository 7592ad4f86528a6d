"""The fields in which cruxes are nominated and rated, and scores are linked to points."""
