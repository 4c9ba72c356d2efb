name: coldstore
profile: tarn

flags:
  send_anonymous_usage_stats: false

models:
  coldstore:
    +materialized: incremental
    +incremental_strategy: merge
    silver:
      +schema: silver
      +location_root: s3://coldstore/silver
    gold:
      +schema: gold
      +location_root: s3://coldstore/gold
