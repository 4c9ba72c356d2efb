sources:
  - name: raw
    schema: analytics
    config:
      freshness:
        error_after: { count: 1, period: day }
    tables:
      - name: by_column
        identifier: orders
        config: { loaded_at_field: updated_at }
      - name: by_metadata
        identifier: orders
