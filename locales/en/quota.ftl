quota-title = Usage limits
quota-hint = The values that each agent last reported. Longrun does not query the provider.
quota-none = No usage limit is known yet. An agent that is signed in to a subscription reports its limits while it works.
quota-name-hours = { $agent }, { $count ->
        [one] 1 hour
       *[other] { $count } hours
    }
quota-name-days = { $agent }, { $count ->
        [one] 1 day
       *[other] { $count } days
    }
quota-name-with-id = { $name } ({ $id })
quota-used = { $percent }% used
quota-used-until = { $percent }% used, resets { $time }
quota-has-reset = was reset { $time }
quota-reported = Reported { $time }
