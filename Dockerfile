# One image for every Playhall command. See docs/hosting.md.

FROM python:3.11-slim AS build
RUN pip install --no-cache-dir "uv>=0.14,<0.15"
ENV UV_PROJECT_ENVIRONMENT=/opt/playhall UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# The dependencies first, so that a change to Playhall does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra postgres --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra postgres --no-editable

FROM python:3.11-slim
RUN useradd --uid 10001 playhall && install -d -o playhall -g playhall -m 700 /data
COPY --from=build /opt/playhall /opt/playhall
ENV PATH=/opt/playhall/bin:$PATH PLAYHALL_DATA_DIR=/data PLAYHALL_IN_CONTAINER=yes
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
# No shell in between, so that SIGTERM reaches Playhall and it stores its rooms.
ENTRYPOINT ["playhall"]
CMD ["serve", "--host", "0.0.0.0"]
