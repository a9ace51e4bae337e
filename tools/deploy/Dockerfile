# From the project's top folder: docker build -f tools/deploy/Dockerfile -t foliot:1.0.0 .
FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    gcc libc6-dev cmake ninja-build pkgconf libuv1-dev libmsgpack-dev libyaml-dev libjansson-dev \
    libxxhash-dev libzstd-dev libwslay-dev libhttp-parser-dev libsodium-dev
COPY . /source
RUN cmake -S /source -B /build -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    && cmake --build /build --target foliot

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
    libuv1 libmsgpackc2 libyaml-0-2 libjansson4 libxxhash0 libzstd1 libwslay1 libhttp-parser2.9 \
    libsodium23 \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /recordings
COPY --from=build /build/foliot /usr/local/bin/foliot
USER 10001:10001

# This is beyond loopback, so the server starts only if it is also given FOLIOT_SECRET,
# FOLIOT_TICKET_KEY or FOLIOT_PUBLIC=1.
ENV FOLIOT_HOST=0.0.0.0
ENV FOLIOT_RECORD_DIR=/recordings
ENV FOLIOT_LOG=json
EXPOSE 7777
ENTRYPOINT ["foliot"]
CMD ["serve"]
