goal-env-value = loop.env gives { $key } the value “{ $value }”, which cannot be read.
    .remedy = Use a whole number above 0, or a size such as 8G for MEM.
goal-env-quote = In loop.env, the value of { $key } on line { $line } never ends.
    .remedy = Close its quotation marks, and keep it under 64 KB.
goal-env-line = Line { $line } of loop.env is not an assignment: { $text }
    .remedy = Longrun reads this file and never runs it. Write KEY="value", with quotation marks around a value that has spaces.
