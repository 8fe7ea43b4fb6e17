# The portal. Any base will do that has Node 20.19 or later, npm, a shell and glibc.
ARG BASE=docker.io/library/node:22-bookworm-slim

FROM ${BASE} AS build
WORKDIR /opt/assay
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts --loglevel=error
COPY . .
RUN node scripts/build.mjs \
  && npm prune --omit=dev --ignore-scripts --loglevel=error \
  && rm -rf .next/cache \
  && chmod -R a+rX .

FROM ${BASE}
COPY --from=build /opt/assay /opt/assay
RUN mkdir -p /data /usr/local/bin \
  && chown 10001:10001 /data \
  && ln -s /opt/assay/bin/assay.mjs /usr/local/bin/assay
# A container cannot make sandboxes, so the runners are elsewhere.
ENV NODE_ENV=production NEXT_TELEMETRY_DISABLED=1 HOST=0.0.0.0 PORT=3000 \
  ASSAY_DATA_DIR=/data ASSAY_LOCAL_RUNNER=false ASSAY_LOG_LEVEL=info
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=10s --start-period=2m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["assay"]
CMD ["serve"]
