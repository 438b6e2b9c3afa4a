# `floe relay` alone. From the repository's root: docker build -f relay/Dockerfile -t floe-relay .
# CI does not build this image. See docs/deployment.md.
FROM node:22-slim AS build
WORKDIR /floe
COPY .npmrc package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
RUN NODE_ENV=production npx vite build --mode node
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-slim
WORKDIR /floe
COPY --from=build /floe/package.json ./
COPY --from=build /floe/node_modules node_modules
COPY --from=build /floe/dist-node dist-node
RUN install -d -o node -g node /data
ENV FLOE_HOME=/data PORT=7364
VOLUME /data
USER node
EXPOSE 7364
HEALTHCHECK CMD node -e "fetch('http://127.0.0.1:' + process.env.PORT + '/health').then((answer) => process.exit(answer.ok ? 0 : 1))"
ENTRYPOINT ["node", "dist-node/floe.js", "relay", "--host", "0.0.0.0"]
