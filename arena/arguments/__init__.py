"""Points, the replies to them, the map that they make, and the cruxes of a disagreement."""
