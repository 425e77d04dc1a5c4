# A trial on one machine: Heartwood at http://127.0.0.1:8080 and Keycloak at http://127.0.0.1:8180.
# docs/deployment.md shows how to make the .env file that holds the secrets.
name: heartwood

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      HEARTWOOD_DB_OWNER_PASSWORD: ${HEARTWOOD_DB_OWNER_PASSWORD:?}
      HEARTWOOD_DB_PASSWORD: ${HEARTWOOD_DB_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ../postgresql/create.sql:/docker-entrypoint-initdb.d/create.sql:ro
    healthcheck:
      # The image's first start runs the script on a server that takes no TCP.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 2s
      retries: 60

  keycloak:
    image: quay.io/keycloak/keycloak:26.7.3
    command: [start-dev, --http-port=8180, --cache=local]
    environment:
      KC_BOOTSTRAP_ADMIN_USERNAME: admin
      KC_BOOTSTRAP_ADMIN_PASSWORD: ${KEYCLOAK_PASSWORD:?}
    volumes:
      - keycloak:/opt/keycloak/data
    ports:
      - 127.0.0.1:8180:8180
      - 127.0.0.1:8080:8080

  heartwood:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    # So the issuer has one address, for the browser and for Heartwood.
    network_mode: service:keycloak
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      HEARTWOOD_PUBLIC_URL: http://127.0.0.1:8080
      HEARTWOOD_DB_URL: jdbc:postgresql://postgres/heartwood
      HEARTWOOD_DB_USER: heartwood
      HEARTWOOD_DB_PASSWORD: ${HEARTWOOD_DB_PASSWORD:?}
      HEARTWOOD_DB_OWNER_USER: heartwood_owner
      HEARTWOOD_DB_OWNER_PASSWORD: ${HEARTWOOD_DB_OWNER_PASSWORD:?}
      HEARTWOOD_MASTER_KEY: ${HEARTWOOD_MASTER_KEY:?}
      HEARTWOOD_ENROLLMENT_TOKEN: ${HEARTWOOD_ENROLLMENT_TOKEN:?}

volumes:
  postgres:
  keycloak:
