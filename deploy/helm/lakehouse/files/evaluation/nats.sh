set -eu
touch /tmp/prepared
exec nats-server --jetstream --store_dir /data --auth "$NATS_TOKEN"
