"""Every change that the Senate, its panels and the site's officers make."""
