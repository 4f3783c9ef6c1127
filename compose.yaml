# A server, two workers and PostgreSQL. Put the model's settings and these two in .env, then: docker compose up
#   DSSTAR_API_KEYS=name:secret
#   POSTGRES_PASSWORD=letters-and-digits
name: dsstar

x-dsstar: &dsstar
  build: .
  env_file: .env
  environment:
    DSSTAR_HOME: /var/lib/dsstar
    DSSTAR_API_KEYS: ${DSSTAR_API_KEYS:?Set DSSTAR_API_KEYS=name:secret in .env}
    DSSTAR_DATABASE_URL: postgresql://dsstar:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database/dsstar
  volumes:
    - files:/var/lib/dsstar
  depends_on:
    database:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 20s

services:
  server:
    <<: *dsstar
    command: [serve, --host, 0.0.0.0, --api-only]
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *dsstar
    command: [worker]
    healthcheck:
      disable: true # a worker has no port; the others take over its runs if it goes silent
    deploy:
      replicas: 2

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: dsstar
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, dsstar]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  files:
  database:
