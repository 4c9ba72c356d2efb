{{ config(materialized='materialized_view', schedule={'cron': '0 0 3 1 1 ? 2099'}) }}

select max(amount) as amount from {{ ref('orders') }}
