"""What assessors are given, and what is made of their marks."""
