# cp .env.example .env, set its secrets, then: docker compose up --build --scale worker=3
name: gistree

x-gistree: &gistree # No image name: each service then has a tag of its own, and two builds at once do not collide.
  build: { context: ., dockerfile: infra/Dockerfile }
  pull_policy: build
  init: true
  restart: unless-stopped
  # Longer than GISTREE_DRAIN_MS, so that the jobs in hand can end.
  stop_grace_period: 30s
  depends_on:
    redis: { condition: service_healthy }
    minio: { condition: service_healthy }
  # Any other setting, such as GISTREE_ENGINE or OPENAI_API_KEY, can go in .env too.
  env_file: [{ path: .env, required: false }]
  environment:
    GISTREE_STORE: s3://gistree/archive
    GISTREE_SOURCE_ROOTS: s3://gistree/raw
    GISTREE_API_KEYS: ${GISTREE_API_KEYS:?copy .env.example to .env, and set it there}
    REDIS_URL: redis://redis:6379
    AWS_ENDPOINT_URL: http://minio:9000
    AWS_REGION: us-east-1
    AWS_ACCESS_KEY_ID: ${MINIO_ROOT_USER:-gistree}
    AWS_SECRET_ACCESS_KEY: ${MINIO_ROOT_PASSWORD:?copy .env.example to .env, and set it there}
    AWS_EC2_METADATA_DISABLED: "true"

services:
  api:
    <<: *gistree
    command: [serve, --host, 0.0.0.0, --port, "8080", --no-worker]
    ports: ["127.0.0.1:${API_PORT:-8080}:8080"]
    volumes: ["search:/home/node"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      interval: 10s
      start_period: 20s

  worker:
    <<: *gistree
    command: [worker]

  redis:
    image: redis:8-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    restart: unless-stopped
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  minio:
    image: ${MINIO_IMAGE:-pgsty/silo:RELEASE.2026-11-12T00-00-00Z}
    # A folder at the top of the drive is a bucket. The image's own entry point then starts the server.
    entrypoint: [sh, -c, 'mkdir -p /data/gistree && exec docker-entrypoint.sh "$$@"', sh]
    command: [server, /data, --address, ":9000"]
    restart: unless-stopped
    environment:
      MINIO_ROOT_USER: ${MINIO_ROOT_USER:-gistree}
      MINIO_ROOT_PASSWORD: ${MINIO_ROOT_PASSWORD:?copy .env.example to .env, and set it there}
      MINIO_UPDATE: "off"
      MINIO_BROWSER: "off"
    ports: ["127.0.0.1:${MINIO_PORT:-9000}:9000"]
    volumes: ["minio:/data"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9000/minio/health/cluster"]
      interval: 5s

volumes:
  redis:
  minio:
  search:
