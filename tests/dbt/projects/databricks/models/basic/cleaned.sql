{{ config(materialized='ephemeral') }}

select id, trim(item) as item, amount, updated_at from {{ ref('orders') }}
