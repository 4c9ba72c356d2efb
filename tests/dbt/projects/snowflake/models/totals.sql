{{ config(materialized='table', cluster_by=['item', 'total'], query_tag='totals') }}

select item, sum(amount) as total
from {{ ref('priced') }}
group by item
