# The service on PostgreSQL. Set POSTGRES_PASSWORD, then run: docker compose up --build
services:
  wilks:
    build: .
    command: ["--workers", "2"]
    environment:
      WILKS_DATABASE_URL: postgresql://wilks@database/wilks
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password of your choice}
      # Without keys it makes one. To see it: docker compose exec wilks cat /data/api-key
      WILKS_API_KEYS: ${WILKS_API_KEYS:-}
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 2m
    restart: unless-stopped

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: wilks
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password of your choice}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "wilks"]
      interval: 5s
      start_period: 30s
    restart: unless-stopped

volumes:
  data:
  database:
