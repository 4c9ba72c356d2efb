{{ config(materialized='streaming_table', liquid_clustered_by='id') }}

select id, item, amount from stream {{ ref('appended') }}
