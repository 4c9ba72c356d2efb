{{ config(incremental_strategy='replace_where', incremental_predicates='id >= 3') }}

select * from {{ ref('orders') }}
{% if is_incremental() %}
where id >= 3
{% endif %}
