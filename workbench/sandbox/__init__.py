"""Runs untrusted work confined by the kernel."""
