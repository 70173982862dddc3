# JupyterLab with the causalnb kernel. docs/install.md has the commands.
# BASE is any Debian or Ubuntu image whose golang-go is 1.21 or later.
ARG BASE=docker.io/library/debian:trixie-slim
FROM ${BASE} AS installed

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates gcc golang-go libc6-dev make python3-venv tini \
    && rm -rf /var/lib/apt/lists/*

ENV CAUSALNB_SHARED=/opt/causalnb PATH=/opt/causalnb/bin:$PATH LANG=C.UTF-8
COPY . /tmp/causalnb
RUN make -C /tmp/causalnb setup && rm -rf /tmp/causalnb /root/.cache /root/go

# The user may add to the module cache, so that a cell can import another module.
RUN useradd --create-home --uid 1000 student && find $CAUSALNB_SHARED/modules -type d -perm -u+w -exec chown student {} +
USER student
WORKDIR /home/student
RUN causalnb init .

EXPOSE 8888
ENTRYPOINT ["tini", "--"]
# A port can be published only from the container's own address. JupyterLab prints its token.
CMD ["causalnb", "lab", "--ip=0.0.0.0", "--no-browser"]

FROM installed AS cuda
USER root
RUN $CAUSALNB_SHARED/jupyter/bin/pip install --no-cache-dir 'jax[cuda13]==0.10.2' \
    && ln -s $CAUSALNB_SHARED/jupyter/lib/python3*/site-packages/jax_plugins/xla_cuda13/xla_cuda_plugin.so \
        $CAUSALNB_SHARED/pjrt/pjrt_c_api_cuda_plugin.so
USER student

FROM installed
