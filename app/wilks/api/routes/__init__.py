"""Thin routers over the service."""
