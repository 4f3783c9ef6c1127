pool-endpoint = DSSTAR_SANDBOX=azure needs AZURE_SESSION_POOL_ENDPOINT: the pool's management endpoint, which begins with https://. `az containerapp sessionpool show` gives it.
pool-built-in = AZURE_SESSION_POOL_ENDPOINT names a pool of the built-in interpreter, which lacks dsstar's readers and checks. Create a pool of custom containers with dsstar's image, as docs/azure-sessions.md shows.
pool-not-signed-in = Nobody is signed in to Azure, so the session pool cannot be used. Run `az login`, or give this machine a managed identity.
pool-no-role = The session pool refused this identity ({ $status }). Give it the role Azure ContainerApps Session Executor on the pool, in the pool's tenant.
pool-unreachable = The session pool cannot be reached at { $host }. Check AZURE_SESSION_POOL_ENDPOINT and the network.
pool-full = The session pool gave no session ({ $status }). It may be full: try again later, or raise its maximum of sessions. If it never works, check AZURE_SESSION_POOL_ENDPOINT and the pool's image.
pool-not-ours = The session pool's reply ({ $status }) is not from dsstar's image. Check that the pool runs the Dockerfile's target `session`, with the target port 8000, and see the pool's logs.
pool-other-edition = The session pool runs another version of dsstar than this one. Build the image from this version, and update the pool.
pool-bad-reply = A session gave a reply that cannot be right, and it was not used. Try again once the session has been idle for the pool's cooldown period.
pool-session-failed = The session could not run this ({ $cause }). If its disk is full, give the pool's containers more cores and memory, with which the disk grows.
pool-session-lost = The session ended under this job { $tries } times, or an input kept changing. If the data is large, give the pool's containers more memory than DSSTAR_SCRIPT_MEMORY_MB.
