"""Alembic runs this with a connection that `app.store.database` has opened."""

from alembic import context

from app.store.tables import Base

context.configure(
    context.config.attributes["connection"], target_metadata=Base.metadata, render_as_batch=True
)
context.run_migrations()
