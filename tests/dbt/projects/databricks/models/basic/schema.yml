models:
  - name: priced
    description: Orders with tax
    columns:
      - name: id
        description: The order's number
        data_tests: [unique, not_null]
      - name: item
        data_tests:
          - accepted_values:
              arguments: { values: [tea, oats, "baker\\'s rye"] }
              config: { store_failures: true }
          - relationships:
              arguments: { to: ref('orders'), field: item }
  - name: totals
    description: Sales by item
    columns:
      - name: item
        description: What was sold
        databricks_tags: { kind: product }

unit_tests:
  - name: totals_add_up
    model: totals
    given:
      - input: ref('priced')
        rows:
          - { item: tea, amount: 1.25 }
          - { item: tea, amount: 2 }
          - { item: null, amount: 4 }
    expect:
      rows:
        - { item: tea, total: 3.25 }
        - { item: null, total: 4 }
