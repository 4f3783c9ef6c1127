"""Tests that train in this process get the sandbox's settings, without which threads spin beside other tests."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
