functions:
  - name: with_tax
    arguments:
      - { name: amount, data_type: "decimal(6,2)" }
    returns: { data_type: "decimal(8,2)" }
