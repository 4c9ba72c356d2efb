{{ config(merge_with_schema_evolution=true) }}

select id, item{{ ', amount' if var('second') }} from {{ ref('orders') }}
