"""The Open Inference Protocol, version 2."""

from fastapi import APIRouter

router = APIRouter()
