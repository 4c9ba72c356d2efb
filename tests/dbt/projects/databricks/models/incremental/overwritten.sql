{{ config(incremental_strategy='insert_overwrite', partition_by='item') }}

select * from {{ ref('orders') }}
{% if is_incremental() %}
where updated_at > (select max(updated_at) from {{ this }})
{% endif %}
