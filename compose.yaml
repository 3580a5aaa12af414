# Untried: see docs/deploying.md, which also lists what goes in .env.
name: tutormark

x-tutormark: &tutormark
  build: .
  image: tutormark
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://tutormark:${POSTGRES_PASSWORD:?Set it in .env}@database/tutormark
    BROKER_URL: redis://broker/0
    TUTORMARK_SECRET_KEY: ${TUTORMARK_SECRET_KEY:?Set it in .env}
    # Docker hides the proxy's address. Only this host and the services below can reach the site's port.
    TUTORMARK_PROXY: "*"

services:
  site:
    <<: *tutormark
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data", "models:/models"]
    depends_on:
      database: { condition: service_healthy }
      broker: { condition: service_started }
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 2m

  # More of them: docker compose up --detach --scale marker=3
  marker:
    <<: *tutormark
    command: ["worker", "--queue=marking"]
    volumes: ["models:/models"]
    depends_on:
      site: { condition: service_healthy }

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tutormark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=tutormark"]
      interval: 5s

  broker:
    image: redis:7
    restart: unless-stopped
    # It need keep nothing: the database has every job.
    command: ["redis-server", "--save", ""]

volumes:
  data:
  models:
  database:
