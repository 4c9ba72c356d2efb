name: shop
profile: tarn

flags:
  send_anonymous_usage_stats: false
