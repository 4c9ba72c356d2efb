cast(amount * 1.2 as decimal(8,2))
