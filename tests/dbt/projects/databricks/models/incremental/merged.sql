{{ config(unique_key='id', liquid_clustered_by='item' if var('second') else 'id', databricks_tags={'second': var('second') | string}) }}

select * from {{ ref('orders') }}
{% if is_incremental() %}
where updated_at > (select max(updated_at) from {{ this }})
{% endif %}
