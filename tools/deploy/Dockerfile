# From the project's top folder: docker build -f tools/deploy/Dockerfile -t foliot:2.0.0 .
FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    gcc libc6-dev cmake ninja-build pkgconf libuv1-dev libmsgpack-dev libyaml-dev libjansson-dev \
    libxxhash-dev libzstd-dev libwslay-dev libhttp-parser-dev libsodium-dev libcsv-dev \
    clang lld wasi-libc libclang-rt-dev-wasm32 dpkg-dev file
COPY . /source
RUN cmake -S /source -B /build -G Ninja -DBUILD_TESTING=OFF && cmake --build /build --target package

FROM debian:bookworm-slim
COPY --from=build /build/foliot_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/foliot_*.deb \
    && rm -rf /var/lib/apt/lists/* /tmp/foliot_*.deb \
    && install -d -o 10001 -g 10001 /recordings
USER 10001:10001

# This is beyond loopback, so the server starts only if it is also given FOLIOT_SECRET,
# FOLIOT_TICKET_KEY or FOLIOT_PUBLIC=1.
ENV FOLIOT_HOST=0.0.0.0
ENV FOLIOT_RECORD_DIR=/recordings
ENV FOLIOT_LOG=json
EXPOSE 7777
ENTRYPOINT ["foliot"]
CMD ["serve"]
