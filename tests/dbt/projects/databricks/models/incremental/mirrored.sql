{{ config(unique_key='id', merge_exclude_columns=['updated_at'], not_matched_by_source_action='delete', auto_liquid_cluster=true) }}

select * from {{ ref('orders') }}
