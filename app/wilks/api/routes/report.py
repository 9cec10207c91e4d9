"""The report and its plots."""

from fastapi import APIRouter

router = APIRouter()
