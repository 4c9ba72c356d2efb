models:
  - name: items
    constraints:
      - { type: primary_key, columns: [item], warn_unenforced: false }
    columns:
      - { name: item, data_type: string, constraints: [type: not_null] }
  - name: sales
    constraints:
      - { type: primary_key, name: sales_key, columns: [id], warn_unenforced: false }
      - { type: check, name: positive, expression: amount > 0 }
      - { type: foreign_key, name: sold_item, columns: [item], to: ref('items'), to_columns: [item], warn_unenforced: false }
    columns:
      - { name: id, data_type: bigint, constraints: [type: not_null] }
      - { name: item, data_type: string }
      - { name: amount, data_type: "decimal(6,2)" }
