{{ config(on_schema_change='ignore') }}

select id, item{{ ', amount' if var('second') }} from {{ ref('orders') }}
