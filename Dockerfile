FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package umpire-api

FROM debian:bookworm-slim
# curl is for the health check. Debian keeps only a package's newest version, so it cannot be pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home umpire \
    && install --directory --owner umpire --mode 700 /data
COPY --from=build /source/target/release/umpire /usr/local/bin/umpire

USER 10001
ENV UMPIRE_LISTEN=0.0.0.0:8080 UMPIRE_DATA=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["umpire"]
CMD ["serve"]
