# Any images with Node 24 on the PATH will do; the first also needs npm and a shell.
ARG BUILD_IMAGE=docker.io/library/node:24-slim
ARG RUNTIME_IMAGE=docker.io/library/node:24-slim

# The result is plain JavaScript, so an image for another processor needs no emulation.
FROM --platform=$BUILDPLATFORM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
# No dependency needs its install script, and ours would run before the sources are here.
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
# The bundle holds its dependencies. Scanners find them in dist/libraries, or in the lock file if given a folder.
# Any user id may read it, whatever the checkout's umask was.
RUN node scripts/build.js \
  && mkdir /release \
  && cp -R dist package.json package-lock.json LICENSE /release \
  && chmod -R a+rX /release

FROM ${RUNTIME_IMAGE}
LABEL org.opencontainers.image.title="stagedoor" org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /release /opt/stagedoor
# Outside a container the default is loopback, which no published port reaches.
ENV NODE_ENV=production STAGEDOOR_HOST=::
WORKDIR /data
# A number, since the kubelet cannot check `runAsNonRoot` against a name.
USER 65532:65532
EXPOSE 8443 8080
# No shell in between, so that SIGTERM reaches the server.
# docs/performance.md explains V8's flags.
ENTRYPOINT ["node", "--max-semi-space-size=8", "--heap-growing-percent=50", "--no-maglev", "/opt/stagedoor/dist/stagedoor.js"]
CMD ["serve"]
