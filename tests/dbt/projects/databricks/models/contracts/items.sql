{{ config(materialized='table') }}

select distinct item from {{ ref('orders') }}
