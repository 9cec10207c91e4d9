"""The jobs: fit, classify, evaluate and the rest. They are synchronous and know nothing of HTTP."""
