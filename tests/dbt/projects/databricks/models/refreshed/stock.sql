{{ config(
    materialized='materialized_view',
    partition_by='item',
    tblproperties={'team': 'stores'},
    schedule={'cron': '0 0 3 1 1 ? 2099', 'time_zone_value': 'Europe/Paris'} if var('second') else none,
) }}

select id, item, amount from {{ ref('orders') }}
