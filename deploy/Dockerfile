# One image for every service. From the repository's root: docker build -f deploy/Dockerfile -t lakehouse:0.1.0 .
ARG BASE=docker.io/library/node:24-bookworm-slim

FROM ${BASE} AS console
WORKDIR /app
COPY package.json ./
RUN npm install --global --no-audit --no-fund "$(node --print 'require("./package.json").packageManager')"
COPY . .
RUN pnpm install --frozen-lockfile --filter '@lakehouse/console...' \
  && pnpm --filter @lakehouse/console exec vite build

FROM ${BASE} AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates
WORKDIR /app
COPY scripts/setup scripts/setup
COPY packages/engine/src/version.json packages/engine/src/
COPY package.json ./
ARG LAKEHOUSE_EXTENSION_REPOSITORY
ARG PIP_INDEX_URL
RUN node scripts/setup/main.js extensions \
  && npm install --global --no-audit --no-fund "$(node --print 'require("./package.json").packageManager')"
COPY . .
COPY --from=console /app/clients/console/dist clients/console/dist
RUN pnpm install --frozen-lockfile --prod --filter '@lakehouse/cli...' \
  && find node_modules -type f \( -name '*.map' -o -name '*.d.ts' -o -name '*.d.[cm]ts' \) -delete \
  && rm -r scripts \
  && chmod -R a+rX . \
  && printf '#!/bin/sh\nexec node /app/clients/cli/src/main.ts "$@"\n' > /usr/local/bin/lakehouse \
  && chmod 755 /usr/local/bin/lakehouse

FROM ${BASE}
# Node has authorities of its own, but DuckDB reads these.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/bin/lakehouse /usr/local/bin/
COPY --from=build /app /app
ENV LAKEHOUSE_HOST=0.0.0.0
USER 1000:1000
WORKDIR /tmp
ENTRYPOINT ["lakehouse"]
CMD ["--help"]
