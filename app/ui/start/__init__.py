"""The start page: who, from which source, decoded how."""
