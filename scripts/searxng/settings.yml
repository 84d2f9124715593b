use_default_settings: true
search:
  formats: [html, json]
server:
  # The limiter allows four JSON searches an hour. The secret key comes from start.sh.
  limiter: false
  public_instance: false
