-- Gold: one row for each room and day.
{{ config(unique_key=['room', 'day']) }}

with days as (
    select
        room,
        date(measured_at) as day,
        count(*) as readings,
        count_if(delivered_on > date(measured_at)) as late,
        min(celsius) as lowest,
        round(avg(celsius), 2) as mean,
        max(celsius) as highest,
        max(loaded_at) as loaded_at
    from {{ ref('readings') }}
    group by all
)

select *
from days
{% if is_incremental() %}
-- A day is replaced whole whenever it has gained a reading, however old the day is.
where loaded_at > (select coalesce(max(loaded_at), timestamp '1970-01-01') from {{ this }})
{% endif %}
