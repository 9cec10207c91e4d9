"""Bytes to typed blocks of rows, and back. docs/tables.md gives the rules of reading."""
