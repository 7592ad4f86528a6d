"""Rows that come in the order in which they were made, or its reverse."""

from django.db import models


class OldestFirst(models.Model):
    class Meta:
        abstract = True
        ordering = ["pk"]


class NewestFirst(models.Model):
    class Meta:
        abstract = True
        ordering = ["-pk"]
