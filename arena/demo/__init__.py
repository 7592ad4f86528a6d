"""Example data and the account switch. Only `crux demo` loads this app."""
