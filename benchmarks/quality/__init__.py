"""The quality of a finished debate, as assessors who took no part in it find it."""
