"""Azure Blob, ADLS and S3 as folders: a prefix is copied into the cache, and read from there."""
