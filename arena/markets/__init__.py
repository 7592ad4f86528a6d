"""Prediction markets, and the gap between the value that was promised and what came."""
