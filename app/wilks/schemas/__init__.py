"""The pydantic models of requests, replies and stored documents."""
