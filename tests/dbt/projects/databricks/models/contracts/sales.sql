{{ config(materialized='incremental', unique_key='id', on_schema_change='fail') }}

select cast(id as bigint) as id, item, amount from {{ ref('orders') }} join {{ ref('items') }} using (item)
