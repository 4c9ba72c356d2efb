tarn:
  target: local
  outputs:
    local:
      type: snowflake
      host: 127.0.0.1
      port: "{{ env_var('TARN_PORT', '8000') | as_number }}"
      protocol: http
      account: any
      user: any
      password: any
      database: shop
      schema: analytics
      threads: 4
      insecure_mode: true
      platform_detection_timeout_seconds: 0
