number-usd = US$ { $amount }
number-thousands = { $amount }k
number-millions = { $amount }M
number-billions = { $amount }B
