# Mosquitto, MongoDB, three active hosts and a standby:
#   docker compose -f deploy/compose.shards.yaml up -d
# Put LISTEN=0.0.0.0 before that to let other machines in, and SHARDS=6 HOSTS=7 for other numbers.
# Before changing SHARDS: docker compose -f deploy/compose.shards.yaml stop host
name: tablecast-shards

services:
  host:
    extends: {file: compose.standby.yaml, service: host-a}
    scale: ${HOSTS:-4}
    environment:
      TABLECAST_NAME: host # an active one adds its shard's number
      TABLECAST_SHARDS: ${SHARDS:-3}

  pages:
    extends: {file: compose.standby.yaml, service: pages}

  mosquitto-config:
    extends: {file: compose.standby.yaml, service: mosquitto-config}

  mosquitto:
    extends: {file: compose.standby.yaml, service: mosquitto}

  mongo:
    extends: {file: compose.standby.yaml, service: mongo}

networks:
  store: {internal: true}

volumes:
  broker:
  mongo:
