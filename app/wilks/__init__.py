"""Discriminant analysis as a REST service."""
