# The images of docker-compose.yml. Targets: database, gateway, node-renode and node-qemu.
# Layers go from what changes least to what changes most.

ARG BASE_IMAGE=debian:12-slim
# An image whose /cache holds finished builds from a Fulmine cache, which are then not made again.
ARG PREBUILT_IMAGE=nothing-prebuilt

FROM ${BASE_IMAGE} AS base
ENV DEBIAN_FRONTEND=noninteractive LANG=C.UTF-8
COPY docker/apt-install /usr/local/sbin/
COPY docker/dpkg-unused /etc/dpkg/dpkg.cfg.d/
# A new volume takes its owner and mode from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home fulmine \
    && install -d -o fulmine -g fulmine -m 700 /state /node /nodes /database /run/database /run/enrol


FROM base AS database
# LLVM is half of PostgreSQL's size, and only compiles long queries.
RUN mkdir /etc/postgresql-common \
    && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
    && apt-install postgresql \
    && rm -r /usr/lib/postgresql/*/lib/llvmjit* /usr/lib/postgresql/*/lib/bitcode \
        /usr/lib/*/libLLVM* /usr/lib/*/libz3* \
    && ln -s /usr/lib/postgresql/*/bin /opt/postgresql
ENV PATH=/opt/postgresql:$PATH PGDATA=/database/data PGHOST=/run/database
COPY docker/database /usr/local/bin/
USER 10001
# To PostgreSQL, SIGTERM means waiting for every client to leave.
STOPSIGNAL SIGINT
CMD ["database"]


FROM base AS python
RUN apt-install ca-certificates python3-venv && python3 -m venv /opt/fulmine/venv
ENV PATH=/opt/fulmine/venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1 \
    FULMINE_CACHE=/opt/fulmine/cache FULMINE_STATE=/state

# Lists of dependencies alone: an edit elsewhere in their files installs nothing again.
FROM python AS lists
COPY pyproject.toml /src/
COPY gateway/pyproject.toml /src/gateway/
COPY scripts/system-packages /src/scripts/
COPY src/fulmine/tools/system-packages.tsv /src/src/fulmine/tools/
COPY docker/requirements.py /
RUN python /requirements.py /src/gateway/pyproject.toml postgres >/gateway.txt \
    && python /requirements.py /src/pyproject.toml >/kit.txt \
    && /src/scripts/system-packages --list run >/toolchain.txt

FROM python AS gateway-libraries
COPY constraints.txt /opt/fulmine/
ENV PIP_CONSTRAINT=/opt/fulmine/constraints.txt
COPY --from=lists /gateway.txt /opt/fulmine/
# The model of 68 landmarks takes 100 MB, is not for commercial use, and is not needed.
RUN --mount=type=cache,target=/root/.cache pip install -r /opt/fulmine/gateway.txt \
    && rm /opt/fulmine/venv/lib/*/site-packages/face_recognition_models/models/*_68_*


FROM gateway-libraries AS gateway
# A host's AppArmor profile goes by the program's path, also in a rootless container.
RUN apt-install mosquitto socat && mv /usr/sbin/mosquitto /opt/fulmine/
ENV FULMINE_MOSQUITTO=/opt/fulmine/mosquitto
RUN --mount=source=gateway,target=/src --mount=type=cache,target=/root/.cache \
    pip install --no-deps /src
COPY docker/enrol.py src/fulmine/face/astronaut.jpg /opt/fulmine/
USER 10001
CMD ["fulmine-gateway", "serve"]


FROM gateway-libraries AS kit-libraries
RUN apt-install libglib2.0-0 libslirp0 libfdt1
COPY --from=lists /kit.txt /opt/fulmine/
RUN --mount=type=cache,target=/root/.cache pip install -r /opt/fulmine/kit.txt

FROM python AS toolchain
COPY --from=lists /toolchain.txt /
RUN xargs apt-install ccache </toolchain.txt

FROM base AS nothing-prebuilt
RUN mkdir /cache

FROM ${PREBUILT_IMAGE} AS prebuilt

FROM toolchain AS kit
COPY --from=kit-libraries /opt/fulmine/venv /opt/fulmine/venv
COPY --from=gateway-libraries /opt/fulmine/constraints.txt /
RUN --mount=type=cache,target=/root/.cache pip install --constraint /constraints.txt py-rattler
COPY docker/collect /usr/local/bin/
RUN --mount=target=/src --mount=type=cache,target=/root/.cache \
    CMAKE_C_COMPILER_LAUNCHER=ccache pip wheel --no-deps --wheel-dir /wheel /src \
    && pip install --no-deps /wheel/*.whl

FROM kit AS for-renode
# A node runs Renode. It builds nothing with .NET, and runs none of Renode's tests.
RUN --mount=type=cache,target=/opt/fulmine/cache,sharing=locked \
    --mount=type=cache,target=/root/.cache \
    collect renode eeg && mv /collected/conda / \
    && cd /conda/renode/*/ && rm -r etc/conda/test-files include libexec/renode-cli/*.pdb \
    && cd lib/dotnet && rm -rf sdk packs templates shared/Microsoft.AspNetCore.App

FROM kit AS for-qemu
RUN --mount=type=cache,target=/opt/fulmine/cache,sharing=locked \
    --mount=type=cache,target=/root/.cache \
    --mount=from=prebuilt,source=/cache,target=/prebuilt \
    cp -a /prebuilt/. "$FULMINE_CACHE" && collect qemu eeg face


FROM kit-libraries AS node-renode
COPY --from=for-renode /conda /opt/fulmine/cache/conda
COPY --from=for-renode /collected /opt/fulmine/cache
RUN --mount=from=kit,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
COPY docker/node.py /opt/fulmine/
USER 10001
ENTRYPOINT ["python", "/opt/fulmine/node.py"]

FROM kit-libraries AS node-qemu
COPY --from=for-qemu /collected /opt/fulmine/cache
RUN --mount=from=kit,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
COPY docker/node.py /opt/fulmine/
USER 10001
ENTRYPOINT ["python", "/opt/fulmine/node.py"]
