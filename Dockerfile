# Builds for amd64 and arm64. docs/running.md shows how to run it.
FROM python:3.13-slim-trixie AS build
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends build-essential cmake && rm -rf /var/lib/apt/lists/*
RUN python -m venv /opt/dsstar
# llama.cpp is otherwise tuned to the processor that builds it, and stops with an illegal instruction on another.
# This needs AVX2 on amd64, and nothing beyond the baseline on arm64.
ENV CMAKE_ARGS="-DGGML_NATIVE=OFF" \
    PIP_NO_CACHE_DIR=1 \
    PATH=/opt/dsstar/bin:$PATH
WORKDIR /source
# The dependencies first, so that a change to the source does not compile llama.cpp again.
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; p = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
print(*p['dependencies'], *(d for e in ('local', 's3', 'mysql') for d in p['optional-dependencies'][e]), sep='\n')" > requirements.txt \
    && pip install -r requirements.txt -c constraints.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.13-slim-trixie AS installed
# libseccomp2 is for the sandbox, libgomp1 for llama.cpp and LightGBM. tini reaps processes and passes signals on.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 libgomp1 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home dsstar \
    && install -d -o dsstar -g dsstar -m 700 /var/lib/dsstar
COPY --from=build /opt/dsstar /opt/dsstar
ENV PATH=/opt/dsstar/bin:$PATH \
    DSSTAR_HOME=/var/lib/dsstar \
    HF_HOME=/var/lib/dsstar/models
USER 10001
WORKDIR /home/dsstar
EXPOSE 8000

# For a pool of Azure's sessions: docker build --target session. docs/azure-sessions.md shows the rest.
FROM installed AS session
ENTRYPOINT ["tini", "--", "python", "-P", "-c", "from dsstar.carried import become; become('workbench.runner.azure.session')"]
CMD ["--host", "0.0.0.0"]

FROM installed
VOLUME /var/lib/dsstar
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-I", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["tini", "--", "dsstar"]
# It refuses to start without DSSTAR_API_KEYS.
CMD ["serve", "--host", "0.0.0.0"]
