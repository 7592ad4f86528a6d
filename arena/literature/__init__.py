"""Finding papers, reading them, checking what is quoted from them, and appraising them."""
