"""Reads, each as far as its viewer may see."""
