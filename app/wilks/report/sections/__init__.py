"""The report's tables, a module for each section. A section yields tables, and plots by name."""
