use_default_settings: true
search:
  formats: [html, json]
server:
  # The limiter allows four JSON searches an hour. The secret key comes from start.sh.
  limiter: false
  public_instance: false
# The four stock web engines often all block one address. Bing has been reported to answer then,
# and each further engine blocks by rules of its own.
engines:
  - {name: bing, disabled: false}
  - {name: mojeek, disabled: false}
  - {name: yahoo, disabled: false}
# This list replaces the stock one. Those that are off answer a query themselves, and would take
# "sha256 checksum verify" for words to hash.
plugins:
  searx.plugins.calculator.SXNGPlugin: {active: false}
  searx.plugins.hash_plugin.SXNGPlugin: {active: false}
  searx.plugins.self_info.SXNGPlugin: {active: false}
  searx.plugins.time_zone.SXNGPlugin: {active: false}
  searx.plugins.unit_converter.SXNGPlugin: {active: false}
  searx.plugins.hostnames.SXNGPlugin: {active: true}
  searx.plugins.tracker_url_remover.SXNGPlugin: {active: true}
