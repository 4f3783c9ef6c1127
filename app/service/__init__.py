"""The service behind the HTTP API: durable runs, data sets and saved analyses."""
