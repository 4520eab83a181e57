# Two replicas of the team server, PostgreSQL, and nginx for TLS. docs/hosting.md has the steps.
services:
  upshot:
    build: { context: .., dockerfile: deploy/Dockerfile }
    deploy: { replicas: 2 }
    init: true
    restart: unless-stopped
    # Longer than drain_seconds, so that live runs can finish.
    stop_grace_period: 40s
    environment:
      DATABASE_URL: postgres://upshot:${POSTGRES_PASSWORD:?Set it in deploy/.env}@postgres/upshot
      OIDC_SECRET: ${OIDC_SECRET:?Set it in deploy/.env}
    # The folder is mounted, and not the file, so that the server sees an edit of `allow`.
    volumes: [./config:/etc/upshot:ro]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: upshot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=upshot]
      interval: 2s

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports: ["443:443"]
    volumes:
      - ./nginx-team.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/nginx/upshot:ro
    depends_on: [upshot]

volumes:
  database:
