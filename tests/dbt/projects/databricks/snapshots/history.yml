snapshots:
  - name: history
    relation: ref('orders')
    config: { unique_key: id, strategy: timestamp, updated_at: updated_at, hard_deletes: invalidate }
  - name: checked
    relation: ref('orders')
    config: { unique_key: id, strategy: check, check_cols: [amount], hard_deletes: new_record }
