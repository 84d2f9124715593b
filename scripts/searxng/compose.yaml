# A private SearXNG for web_search.py, at the address that it tries by default.
name: web-skill
services:
  searxng:
    image: searxng/searxng:latest
    restart: unless-stopped
    ports:
      - "${SEARXNG_BIND:-127.0.0.1}:8888:8080"
    volumes:
      - ./settings.yml:/etc/searxng/settings.yml:ro
      - ./start.sh:/start.sh:ro
      - secret:/secret
    entrypoint: ["/bin/sh", "/start.sh"]
volumes:
  secret:
