# A private SearXNG for web_search.py, at the address that it tries by default.
name: web-skill
services:
  searxng:
    image: searxng/searxng:latest
    pull_policy: always # so that `up` updates it: an old image's engines stop finding anything
    restart: unless-stopped
    ports:
      - "${SEARXNG_BIND:-127.0.0.1}:8888:8080"
    environment:
      GRANIAN_HOST: 0.0.0.0 # the image's own choice, ::, crashes on a host without IPv6
    volumes:
      # Z labels a file for SELinux, and does nothing elsewhere.
      - ./settings.yml:/etc/searxng/settings.yml:ro,Z
      - ./start.sh:/start.sh:ro,Z
      - secret:/secret
    entrypoint: ["/bin/sh", "/start.sh"]
    healthcheck: # what `up --wait` waits for
      test: http_proxy= wget -q -O /dev/null http://127.0.0.1:8080/healthz
      interval: 10s
      timeout: 5s
      start_period: 120s
volumes:
  secret:
