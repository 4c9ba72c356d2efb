{{ config(materialized='table', zorder='later', post_hook='analyze table {{ this }} compute statistics for all columns') }}

select
    {{ dbt.dateadd('month', 1, "timestamp'2024-01-31 10:00:00'") }} as later,
    {{ dbt.datediff("date'2023-12-31'", "date'2024-01-01'", 'year') }} as years,
    {{ dbt.last_day("date'2024-02-10'", 'quarter') }} as quarter_end,
    {{ dbt.split_part("'a|b|c'", "'|'", -1) }} as last_part,
    {{ dbt.listagg('year(updated_at)', "'+'", limit_num=2) }} as two_years,
    {{ dbt.safe_cast("'7'", dbt.type_int()) }} as seven,
    {{ dbt.hash("'tea'") }} as hashed,
    {{ dbt.bool_or('amount > 5') }} as any_large
from {{ ref('orders') }}
