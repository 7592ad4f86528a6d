#!/usr/bin/env python
"""`manage.py X` is the same command as `crux X`."""

from arena.config.cli import main

if __name__ == "__main__":
    main()
