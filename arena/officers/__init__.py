"""The work of clerks and conflict officers, in the admin and the API."""
