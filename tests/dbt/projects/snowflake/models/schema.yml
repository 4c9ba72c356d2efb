models:
  - name: priced
    columns:
      - name: id
        description: The order's number
        data_tests: [unique]
      - name: item
        data_tests:
          - not_null
          - relationships:
              arguments: { to: ref('totals'), field: item }
  - name: totals
    description: Sales by item
    columns:
      - name: item
        description: What was sold
        data_tests:
          - accepted_values:
              arguments: { values: [tea, oats, "baker''s rye"] }
