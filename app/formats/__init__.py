"""Reading recordings, tables and phrase lists."""
