# `docker compose up` starts Tarn and runs the pipeline once. Tarn goes on serving until Ctrl-C.
name: tarn-medallion

services:
  tarn:
    image: ${TARN_IMAGE:-tarn:local}
    pull_policy: build
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
    ports: ["127.0.0.1:${TARN_PORT:-8000}:8000"]
    volumes: ["data:/data"]
    environment:
      TARN_LOG_LEVEL: warn
    healthcheck:
      test: [CMD, tarn, health]
      interval: 3s
      start_period: 60s

  pipeline:
    pull_policy: build
    build: .
    environment:
      TARN_URL: http://tarn:8000
      WORKSPACE_URL: http://localhost:${TARN_PORT:-8000}
    depends_on:
      tarn:
        condition: service_healthy

volumes:
  data:
