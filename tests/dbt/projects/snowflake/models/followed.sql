{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='compute_wh', cluster_by=['id', 'item']) }}

select * from {{ ref('orders') }}
