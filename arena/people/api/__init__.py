"""The API's foundations: who is calling, scopes, idempotency, paging and errors."""
