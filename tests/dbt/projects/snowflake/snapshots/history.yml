snapshots:
  - name: history
    relation: ref('priced')
    config:
      unique_key: id
      strategy: timestamp
      updated_at: updated_at
      hard_deletes: invalidate
