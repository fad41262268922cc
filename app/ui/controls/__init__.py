"""The tabs with which the operator runs a session. Each takes `Session.poll`'s updates in `handle`."""
