# A portal with PostgreSQL and an S3 store, for one machine. docs/deploying.md says what goes in the .env beside it.
name: assay

x-kept-running: &kept-running
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 50m, max-file: "5" }

services:
  portal:
    <<: *kept-running
    build: ..
    image: localhost/assay-portal
    init: true
    read_only: true
    cap_drop: [ALL]
    tmpfs: [/tmp]
    volumes: ["portal:/data"]
    # For the proxy on this machine, which speaks TLS.
    ports: ["127.0.0.1:3000:3000"]
    stop_grace_period: 45s
    depends_on:
      database: { condition: service_healthy }
      store: { condition: service_healthy }
    # Any other setting of the portal's goes there too.
    env_file: [.env]
    environment:
      ASSAY_PUBLIC_URL: ${ASSAY_PUBLIC_URL:?Set it in .env}
      ASSAY_SECRET: ${ASSAY_SECRET:?Set it in .env}
      # That proxy's requests arrive from the network's gateway.
      ASSAY_TRUSTED_PROXIES: 172.29.77.1
      ASSAY_REQUESTS_PER_MINUTE: ${ASSAY_REQUESTS_PER_MINUTE:-1200}
      DATABASE_URL: postgres://assay:${POSTGRES_PASSWORD:?Set it in .env}@database/assay
      ASSAY_S3_ENDPOINT: http://store:8333
      ASSAY_S3_BUCKET: assay
      ASSAY_S3_ACCESS_KEY_ID: assay
      ASSAY_S3_SECRET_ACCESS_KEY: ${STORE_PASSWORD:?Set it in .env}

  database:
    <<: *kept-running
    image: docker.io/library/postgres:15-bookworm
    shm_size: 256m
    volumes: ["database:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: assay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    healthcheck:
      # Over TCP, as the image first runs a server for its own set-up, on a socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, assay]
      interval: 5s
      retries: 24

  store:
    <<: *kept-running
    image: docker.io/chrislusf/seaweedfs:4.18
    # The master, the volume server and the filer ask for no key, so they stay on the container's loopback.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
      -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=1024 -volume.max=0
    volumes: ["store:/data"]
    environment:
      AWS_ACCESS_KEY_ID: assay
      AWS_SECRET_ACCESS_KEY: ${STORE_PASSWORD:?Set it in .env}
    healthcheck:
      # It makes the bucket the first time.
      test:
        - CMD-SHELL
        - >-
          ask() { echo "$$1" | weed shell -master=127.0.0.1:9333; };
          ask s3.bucket.list | grep -qw assay || { ask "s3.bucket.create -name assay"; exit 1; }
      interval: 10s
      timeout: 20s
      retries: 12

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.77.0/24, gateway: 172.29.77.1 }]

volumes:
  portal:
  database:
  store:
