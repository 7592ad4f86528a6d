"""Pure arithmetic, in exact fractions. Nothing here knows Django."""
