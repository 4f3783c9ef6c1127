"""Azure Container Apps' dynamic sessions as a sandbox: `sandbox.py` on the host, `session.py` in the pool's image."""
