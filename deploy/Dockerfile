# The team server. Build it from the repository's root: docker build -f deploy/Dockerfile -t upshot .
FROM node:22-slim AS build
WORKDIR /upshot
COPY . .
RUN npm ci

FROM node:22-slim
WORKDIR /upshot
# The build is bundled whole, so the image needs no packages.
COPY --from=build /upshot/package.json ./
COPY --from=build /upshot/dist/launcher dist/launcher
COPY --from=build /upshot/dist/page dist/page
RUN install -d -o node -g node -m 700 /data
USER node
EXPOSE 4870
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4870/readyz').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/upshot/dist/launcher/upshot.js"]
CMD ["serve", "--config", "/etc/upshot/config.toml", "--host", "0.0.0.0", "--data-dir", "/data"]
