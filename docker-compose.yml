# A broker, a database, a gateway and emulated nodes. docs/how-to/compose.md lists the variables.
name: fulmine

x-build: &build
  context: .
  dockerfile: docker/Dockerfile
  network: ${FULMINE_BUILD_NETWORK:-default}
  args:
    BASE_IMAGE: ${FULMINE_BASE_IMAGE:-debian:12-slim}
    PREBUILT_IMAGE: ${FULMINE_PREBUILT_IMAGE:-nothing-prebuilt}

x-service: &service
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    options: {max-size: 10m}

x-health: &health
  interval: 3s
  timeout: 30s
  retries: 10
  start_period: 2m

x-node: &node
  <<: *service
  # A long recording is converted into /tmp, which should not take memory.
  read_only: false
  tmpfs: []
  stop_grace_period: 40s
  networks: [default, enrolment]
  # Not on the gateway: until that acknowledges, a node keeps its frames and sends them again.
  depends_on:
    broker: {condition: service_healthy, restart: true}
    enrol: {condition: service_healthy}
  healthcheck:
    <<: *health
    # An established TCP connection (state 01) to the broker's port 8883 (22B3).
    test: [CMD, grep, -q, ":22B3 01 ", /proc/net/tcp]

services:
  database:
    <<: *service
    build: {<<: *build, target: database}
    network_mode: none
    volumes:
      - database:/database
      - database-socket:/run/database
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --quiet]

  broker:
    <<: *service
    build: {<<: *build, target: gateway}
    command: fulmine-gateway serve --role broker --listen 0.0.0.0 --mqtt-port 8883 --gateway-port 8884
    volumes:
      - state:/state
    ports:
      - 127.0.0.1:${FULMINE_MQTT_PORT:-8883}:8883
    healthcheck:
      <<: *health
      # Listening (state 0A) on the gateways' port 8884 (22B4), which is opened last.
      test: [CMD, grep, -q, ":22B4 00000000:0000 0A ", /proc/net/tcp]

  gateway:
    <<: *service
    build: {<<: *build, target: gateway}
    command: fulmine-gateway serve --role gateway --listen 0.0.0.0 --http-port 8080 --broker-host broker --gateway-port 8884
    environment:
      FULMINE_DATABASE: postgresql:///fulmine?host=/run/database
      FULMINE_PUBLIC_URL: http://127.0.0.1:${FULMINE_HTTP_PORT:-8080}
      FULMINE_RETENTION: ${FULMINE_RETENTION:-}
      FULMINE_SEIZURE_LENGTH: ${FULMINE_SEIZURE_LENGTH:-}
      FULMINE_SEIZURE_THRESHOLD: ${FULMINE_SEIZURE_THRESHOLD:-}
      FULMINE_WEBHOOK: ${FULMINE_WEBHOOK:-}
    volumes:
      - state:/state
      - database-socket:/run/database
    depends_on:
      broker: {condition: service_healthy}
      database: {condition: service_healthy}
    healthcheck: &http-health
      <<: *health
      test:
        - CMD-SHELL
        - printf 'GET /healthz HTTP/1.0\r\n\r\n' | socat -t 20 - TCP:127.0.0.1:8080,shut-none | grep -q '^HTTP/1.. 200'

  # One published port for any number of gateways: each connection looks the name up afresh.
  web:
    <<: *service
    build: {<<: *build, target: gateway}
    command: socat TCP-LISTEN:8080,fork,reuseaddr,nodelay,backlog=128 TCP:gateway:8080,nodelay
    ports:
      - 127.0.0.1:${FULMINE_HTTP_PORT:-8080}:8080
    depends_on:
      gateway: {condition: service_healthy}
    healthcheck: *http-health

  # The nodes get their identities here, and see neither the state nor each other's memories.
  enrol:
    <<: *service
    build: {<<: *build, target: gateway}
    command: python /opt/fulmine/enrol.py /opt/fulmine/astronaut.jpg
    networks: [enrolment]
    volumes:
      - state:/state
      - nodes:/nodes
      - enrol-ticket:/run/enrol
    healthcheck:
      <<: *health
      # Listening on port 8000 (1F40).
      test: [CMD, grep, -q, ":1F40 00000000:0000 0A ", /proc/net/tcp]

  eeg:
    <<: *node
    build: {<<: *build, target: node-renode}
    # The only processor for which this Renode is tested.
    platform: linux/amd64
    command: eeg --emulator renode --broker broker:8883
    volumes:
      - /node
      - enrol-ticket:/run/enrol:ro
      - ${FULMINE_RECORDING:-/dev/null}:/input/input:ro
      - ${FULMINE_EEG_MODEL:-/dev/null}:/input/model:ro
      - ${FULMINE_EEG_FIRMWARE:-/dev/null}:/input/firmware:ro

  face:
    <<: *node
    build: {<<: *build, target: node-qemu}
    command: face --emulator qemu --broker broker:8883
    volumes:
      - /node
      - enrol-ticket:/run/enrol:ro
      - ${FULMINE_PHOTOS:-/dev/null}:/input/input:ro
      - ${FULMINE_FACE_MODEL:-/dev/null}:/input/model:ro
      - ${FULMINE_FACE_FIRMWARE:-/dev/null}:/input/firmware:ro

networks:
  # With no way out, only Docker's own name server can say who a caller is.
  enrolment: {internal: true}

volumes:
  database:
  database-socket:
  enrol-ticket:
  nodes:
  state:
