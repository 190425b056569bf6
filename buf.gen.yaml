version: v2
plugins:
  - local: [node, node_modules/@bufbuild/protoc-gen-es/bin/protoc-gen-es]
    out: packages/proto/src
    opt:
      - target=ts
      - import_extension=ts
      - erasable_syntax=true
