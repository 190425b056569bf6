# What each service calls and holds. Its variables, volumes and network policy all follow from this.
gateway: { calls: [catalog, query, ingest, maintenance], holds: [], http: 7300 }
catalog: { calls: [], holds: [database, ducklake-read, nats, plan-keys] }
query: { calls: [], holds: [ducklake, storage, plan-keys] }
ingest: { calls: [catalog, query], holds: [database, storage] }
maintenance: { calls: [catalog], holds: [database, ducklake, storage, nats, plan-keys] }
sharing: { calls: [catalog, query], holds: [database, storage, nats], http: 7303 }
