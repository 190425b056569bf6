# With an S3-compatible store and static keys, and backups on a shared volume.
postgres: { existingSecret: lakehouse-postgres }
storage: { bucket: lake, endpoint: "https://s3.example.com", existingSecret: lakehouse-s3, caSecret: company-ca }
nats: { url: "nats://nats.messaging:4222" }
backup: { existingClaim: lakehouse-backups, everyHours: 24 }
autoscaling: { kind: hpa }
gateway: { serviceType: LoadBalancer }
catalog:
  env: { LAKEHOUSE_OPENLINEAGE_URL: "https://lineage.example.com/api/v1/lineage" }
  secretEnv: { LAKEHOUSE_OPENLINEAGE_API_KEY: { name: lineage, key: token } }
maintenance:
  env: { LAKEHOUSE_LISTING_LIMIT: 50000000 }
sharing: { storageSecret: lakehouse-s3-exports }
