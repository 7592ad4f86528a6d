from django.db import models


class Pulse(models.Model):
    """When a worker last finished a round of periodic jobs. There is one row."""

    at = models.DateTimeField()
