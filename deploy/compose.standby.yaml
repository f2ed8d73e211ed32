# Mosquitto, MongoDB, and two hosts of which one is active:
#   docker compose -f deploy/compose.standby.yaml up -d
# Put LISTEN=0.0.0.0 before that to let other machines in.
name: tablecast-standby

x-build: &build {context: .., dockerfile: deploy/Dockerfile}

x-environment: &environment
  TABLECAST_CONFIG: /data/tablecast.toml # the broker's URL, with the hosts' password
  TABLECAST_STORE: mongodb://mongo:27017/tablecast?replicaSet=rs0
  TABLECAST_BROKER_WS_URL: ws://{host}:9001/mqtt

x-host: &host
  build: *build
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]
  volumes:
    - broker:/data:ro
  networks:
    default: {aliases: [tablecast-hosts]}
    store: {}
  depends_on:
    mongo: {condition: service_healthy}
    mosquitto: {condition: service_started}
  healthcheck: # a standby answers 503 on /healthz, and is well
    test:
      - CMD
      - python
      - -c
      - import urllib.request as r; r.urlopen('http://127.0.0.1:8080/api/config', timeout=3)

services:
  host-a:
    <<: *host
    environment: {<<: *environment, TABLECAST_NAME: host-a}

  host-b:
    <<: *host
    environment: {<<: *environment, TABLECAST_NAME: host-b}

  pages:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - ${LISTEN:-127.0.0.1}:8080:8080
    volumes:
      - ./compose.nginx.conf:/etc/nginx/conf.d/default.conf:ro

  mosquitto-config:
    build: *build
    command:
      - mosquitto-config
      - /data
      - --force
      - --bind=0.0.0.0
      - --host=mosquitto
      - --plugin=/usr/lib/mosquitto_dynamic_security.so
    volumes:
      - broker:/data
    logging: {driver: none} # it prints the hosts' password

  mosquitto:
    image: eclipse-mosquitto:2.0
    restart: unless-stopped
    user: "10001:10001" # the owner of the files
    command: [mosquitto, -c, /data/mosquitto.conf]
    ports:
      - ${LISTEN:-127.0.0.1}:1883:1883
      - ${LISTEN:-127.0.0.1}:9001:9001
    volumes:
      - broker:/data
    ulimits: {nofile: 65536}
    depends_on:
      mosquitto-config: {condition: service_completed_successfully}

  # It has no password, so it is on a network that only the hosts share.
  mongo:
    image: mongo:8
    restart: unless-stopped
    command: [mongod, --replSet, rs0, --bind_ip_all]
    networks: [store]
    volumes:
      - mongo:/data/db
    healthcheck: # the first run makes it a one-node replica set
      test:
        - CMD
        - mongosh
        - --quiet
        - --eval
        - >-
          if (!db.hello().setName) rs.initiate({_id: "rs0", members: [{_id: 0, host: "mongo:27017"}]});
          quit(db.hello().isWritablePrimary ? 0 : 1)
      interval: 5s
      start_period: 60s

networks:
  store: {internal: true}

volumes:
  broker:
  mongo:
