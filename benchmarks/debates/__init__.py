"""How well agents' debates answer claims whose answers are known."""
