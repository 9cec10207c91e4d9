FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/wilks && /opt/wilks/bin/pip install --no-cache-dir ".[postgres,spss]"

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home wilks && install -d -o wilks -g wilks -m 700 /data
COPY --from=build /opt/wilks /opt/wilks
ENV PATH=/opt/wilks/bin:$PATH WILKS_DATA_DIR=/data
USER 10001
WORKDIR /home/wilks
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["wilks", "serve", "--host", "0.0.0.0"]
