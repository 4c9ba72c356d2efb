{{ config(incremental_strategy='delete+insert', unique_key=['id', 'item']) }}

select * from {{ ref('orders') }}
{% if is_incremental() %}
where updated_at > (select max(updated_at) from {{ this }})
{% endif %}
