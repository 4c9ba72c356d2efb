name: shop
profile: tarn

flags:
  send_anonymous_usage_stats: false

models:
  shop:
    +persist_docs: { relation: true, columns: true }
    +grants: { select: [public] }
