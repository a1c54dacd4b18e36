# Playhall on PostgreSQL and Redis, for a proxy on the same machine. See docs/hosting.md.

x-playhall: &playhall
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 90s # a worker may play on for a minute while others take its rooms
  env_file: .env # for any other PLAYHALL_ setting
  environment:
    PLAYHALL_URL: ${PLAYHALL_URL:?put the public address in .env, like https://play.example.org}
    PLAYHALL_SECRET_KEY: ${PLAYHALL_SECRET_KEY:?put a key in .env, from openssl rand -hex 32}
    PLAYHALL_DATABASE_URL: postgresql://playhall@postgres:5432/playhall
    # Apart from the URL, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a password in .env, from openssl rand -hex 32}
    PLAYHALL_REDIS_URL: redis://redis:6379
    # What comes through the published port comes from this network's gateway.
    PLAYHALL_PROXIES: &subnet ${SUBNET:-172.29.87.0/24}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-checks: &checks
  interval: 10s
  timeout: 8s
  start_period: 60s

services:
  web:
    <<: *playhall
    command: [serve, --no-worker, --host, 0.0.0.0, --port, "8000",
              --metrics-host, 0.0.0.0, --metrics-port, "9100"]
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *playhall
    command: [worker, --metrics-host, 0.0.0.0, --metrics-port, "9100"]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9100/metrics')"]

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it only passes messages on
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, ping]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: playhall
      POSTGRES_DB: playhall
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      # By TCP, which is closed while the image is still setting up the database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, playhall]

networks:
  default:
    ipam:
      config:
        - subnet: *subnet

volumes:
  database:
