# The cluster is built under another name first, so that it is either whole or absent.
set -eu
if [ ! -d /data/postgres ]; then
  rm -rf /data/draft
  echo "$PASSWORD_SUPERUSER" >/tmp/password
  initdb --pgdata=/data/draft --username=postgres --pwfile=/tmp/password --auth=scram-sha-256 --encoding=UTF8 --locale=C
  rm /tmp/password
  echo "host all all all scram-sha-256" >>/data/draft/pg_hba.conf
  pg_ctl start --pgdata=/data/draft --options="-k /tmp -h ''"
  PGPASSWORD=$PASSWORD_SUPERUSER psql --host=/tmp --username=postgres --file=/scripts/databases.sql \
    -v owner="$PASSWORD_OWNER" -v catalog="$PASSWORD_CATALOG" -v ingest="$PASSWORD_INGEST" \
    -v maintenance="$PASSWORD_MAINTENANCE" -v sharing="$PASSWORD_SHARING" \
    -v ducklake="$PASSWORD_DUCKLAKE" -v reader="$PASSWORD_READER"
  pg_ctl stop --pgdata=/data/draft
  mv /data/draft /data/postgres
fi
chmod 0700 /data/postgres
touch /tmp/prepared
exec postgres -D /data/postgres -k /tmp -h '*' -c max_connections=300
