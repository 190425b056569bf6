# SeaweedFS. Only its S3 port checks who is calling, so the others stay on loopback.
set -eu
cat >/tmp/s3.json <<JSON
{"identities": [{"name": "lakehouse", "actions": ["Admin"],
  "credentials": [{"accessKey": "$ACCESS_KEY_ID", "secretKey": "$SECRET_ACCESS_KEY"}]}]}
JSON
(
  ask() { echo "$1" | weed shell -master=127.0.0.1:9333 -filer=127.0.0.1:8888 2>&1; }
  for bucket in lake backups; do
    until ask s3.bucket.list | grep -qw "$bucket"; do
      ask "s3.bucket.create -name $bucket" || sleep 1
    done
  done
  touch /tmp/prepared
) &
export WEED_MASTER_VOLUME_GROWTH_COPY_1=1
exec weed server -dir=/data -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=256 -volume.max=2000 \
  -volume.minFreeSpace=100MiB -s3 -s3.config=/tmp/s3.json -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
