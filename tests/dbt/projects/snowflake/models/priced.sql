select id, item, amount::number(10, 2) as amount, updated_at
from {{ ref('orders') }}
