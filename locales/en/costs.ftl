costs-bad-file = The prices in { $path } cannot be read: { $cause }
    .remedy = Correct that file or delete it. It maps each model to its US dollars per million tokens, as in {"{"}"my-model": {"{"}"input": 1.25, "output": 10{"}}"}.
costs-negative-rate = The price of { $model } in { $path } has a negative rate.
    .remedy = Give US dollars per million tokens, or 0 for a free model.
costs-unpaired-field = The price of { $model } in { $path } has only one of `{ $first }` and `{ $second }`.
    .remedy = Give both fields or neither.
costs-no-runs = Costs are not grouped by run: { $cause }
costs-cap-unpriced = The cap of US$ { $usd } cannot be enforced, because the model { $model } has no price.
    .remedy = Add its price to { $path }, or choose another model with --model, then resume the run.
costs-cap-unnamed-model = The cap of US$ { $usd } cannot be enforced, because the agent does not report which model it uses.
    .remedy = Name the model with --model, then resume the run.
costs-equivalent = { $usd } (API equivalent)
costs-partly-equivalent = { $usd } ({ $equivalent } of it API equivalent)
costs-unpriced-tokens = { $tokens } unpriced tokens

## The window

costs-title = Costs
costs-subtitle = What your agents' sessions would cost at API prices. If you use a subscription, you are not billed these amounts.
costs-chart = US dollars per day
costs-total = Cost at API prices
costs-api-equivalent = API equivalent
costs-unpriced = No known price
costs-unpriced-count = Unpriced tokens
costs-at-least = at least { $usd }
costs-group-by = Group by
costs-day = Day
costs-model = Model
costs-run = Run
costs-unknown = Unknown
costs-none = No model calls in this period
costs-no-run-sessions = No session in this period belongs to a run
costs-unpriced-models = These models have no price, so their cost is not included: { $models }
costs-source = Price table of { $date }. To add or change a price, edit { $path }.
