packages:
  - packages/*
  - services/*
  - clients/*
  - launcher
  - test
  - bench

# One version of each library that several packages share.
catalog:
  "@bufbuild/protobuf": 2.17.0
  "@duckdb/node-api": 1.5.5-r.5
  "@grpc/grpc-js": 1.14.7
  pg: 8.23.1
  zod: 4.6.7
# Node refuses a ping on a connection that is closing, and grpc-js then drops the calls that were to finish on it.
patchedDependencies:
  "@grpc/grpc-js@1.14.7": patches/@grpc__grpc-js@1.14.7.patch

# What scripts/ and every package's tests import. npm reads package.json when it installs from git, and knows neither
# `workspace:` nor `catalog:`, so they can't be listed there.
publicHoistPattern:
  - "@bufbuild/protobuf"
  - "@lakehouse/cli"
  - "@lakehouse/postgres"
  - "@lakehouse/rest"
  - "@lakehouse/runtime"
  - "@lakehouse/sql"
  - "@lakehouse/testing"
  - zod
# `prepare` builds the npm package, which a checkout doesn't need.
ignoreScripts: true
